"""The statement by team and family. Clicking a cell picks the team and the column to explain."""

from collections.abc import Sequence
from typing import cast

import pandas as pd
import streamlit as st

from app.dashboard import kit
from models.statements.headings import HEADINGS
from models.statements.statement import Statement

PAYER, HEADING = "payer", "statement_column"
"""The keys of the two choices that a click sets."""
EVERYTHING = "total"
LABELS = {name: term.label for name, term in HEADINGS.items()} | {EVERYTHING: "Total"}
_LONG_NAME = 32


def shown_headings(statement: Statement) -> list[str]:
    """Hosted APIs get a column only where some were called."""
    used = {line.heading for line in statement.lines}
    return [heading for heading in statement.terms.headings if heading != "hosted_api" or heading in used]


def show(statement: Statement, unmeasured: Sequence[str]) -> None:
    teams = statement.by_team()
    total = {"team": "Total", "cost_center": "", **statement.by_heading(), EVERYTHING: statement.total}
    amounts = [EVERYTHING, *shown_headings(statement)]
    frame = pd.DataFrame([*teams, total]).fillna(kit.formats.UNKNOWN).astype(dict.fromkeys(amounts, float))
    frame[list(unmeasured)] = float("nan")
    is_wide = any(len(row["team"]) > _LONG_NAME for row in teams)
    row_height = 62 if is_wide else 32

    def pick() -> None:
        for row, column in st.session_state["statement"].selection.cells:
            if row < len(teams):
                st.session_state[PAYER] = teams[row]["team"]
                st.session_state[HEADING] = column if column in LABELS else EVERYTHING

    st.dataframe(
        frame.style.format(lambda amount: kit.money(cast(float, amount), 2), [*amounts], kit.formats.UNKNOWN),
        column_config={
            "team": st.column_config.TextColumn("Team", width=270 if is_wide else None),
            "cost_center": "Cost centre",
            **{
                name: st.column_config.NumberColumn(term.label, help=term.definition) for name, term in HEADINGS.items()
            },
            EVERYTHING: st.column_config.NumberColumn(LABELS[EVERYTHING]),
        },
        column_order=["team", *amounts, "cost_center"],  # a narrow window hides the last ones
        hide_index=True,
        placeholder=kit.formats.UNKNOWN,
        row_height=row_height,
        height="content" if len(frame) * row_height <= 640 else 690,
        key="statement",
        on_select=pick,
        selection_mode="single-cell",
    )
