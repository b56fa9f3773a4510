"""The statement by team and family. Clicking a figure picks the team and the column to explain."""

from collections.abc import Sequence
from typing import cast

import pandas as pd
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import links
from app.dashboard.kit.tables import note_zeros
from models.statements.headings import HEADINGS
from models.statements.statement import Statement

EVERYTHING = "total"
LABELS = {name: term.label for name, term in HEADINGS.items()} | {EVERYTHING: "Total"}


def show(statement: Statement, unmeasured: Sequence[str]) -> None:
    """Columns without an amount are left out. The caller says why the `unmeasured` ones are."""
    teams = statement.by_team()
    headings = [heading for heading in statement.terms.headings if heading not in unmeasured]
    used = [heading for heading in headings if any(row.get(heading) for row in teams)]
    total = {"team": "Total", "cost_center": "", **statement.by_heading(), EVERYTHING: statement.total}
    amounts = [EVERYTHING, *used]
    frame = pd.DataFrame([*teams, total]).fillna(kit.formats.UNKNOWN).astype(dict.fromkeys(amounts, float))
    names = [row["team"] for row in teams]
    has_centres = any(row["cost_center"] for row in teams)

    def pick() -> None:
        for row, column in st.session_state["statement"].selection.cells:
            if row < len(teams) and column != "team":
                kit.url.update({"team": teams[row]["team"], "column": column if column in LABELS else None})

    st.dataframe(
        frame.style.format(lambda amount: kit.money(cast(float, amount), 2), [*amounts], kit.formats.UNKNOWN),
        column_config={
            "team": links.button_column("team", "Team", "statement", names),
            "cost_center": "Cost centre",
            **{
                name: st.column_config.NumberColumn(term.label, help=term.definition) for name, term in HEADINGS.items()
            },
            EVERYTHING: st.column_config.NumberColumn(LABELS[EVERYTHING]),
        },
        column_order=["team", *amounts, *["cost_center"] * has_centres],  # a narrow window hides the last ones
        hide_index=True,
        placeholder=kit.formats.UNKNOWN,
        row_height=32,
        height="content" if len(frame) <= 20 else 690,
        key="statement",
        on_select=pick,
        selection_mode="single-cell",
    )
    links.follow("team", "statement", names)
    note_zeros([LABELS[heading] for heading in headings if heading not in (*used, "hosted_api")])
