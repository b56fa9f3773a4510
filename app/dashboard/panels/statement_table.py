"""The statement by team and family. Clicking a cell picks the team and the column to explain."""

from typing import cast

import pandas as pd
import streamlit as st

from app.dashboard import kit
from models.statements.statement import HEADINGS, Statement

PAYER, HEADING = "payer", "statement_column"
"""The keys of the two choices that a click sets."""
EVERYTHING = "total"
LABELS = {name: term.label for name, term in HEADINGS.items()} | {EVERYTHING: "Total"}


def show(statement: Statement) -> None:
    teams = statement.by_team()
    total = {"team": "Total", "cost_center": "", **statement.by_heading(), EVERYTHING: statement.total}
    frame = pd.DataFrame([*teams, total]).fillna(kit.formats.UNKNOWN).astype(dict.fromkeys(LABELS, float))

    def pick() -> None:
        for row, column in st.session_state["statement"].selection.cells:
            if row < len(teams):
                st.session_state[PAYER] = teams[row]["team"]
                st.session_state[HEADING] = column if column in LABELS else EVERYTHING

    st.dataframe(
        frame.style.format(lambda amount: kit.money(cast(float, amount), 2), subset=list(LABELS)),
        column_config={
            "team": "Team",
            "cost_center": "Cost centre",
            **{
                name: st.column_config.NumberColumn(label, help=HEADINGS[name].definition if name in HEADINGS else None)
                for name, label in LABELS.items()
            },
        },
        hide_index=True,
        row_height=32,
        height="content" if len(frame) <= 20 else 690,
        key="statement",
        on_select=pick,
        selection_mode="single-cell",
    )
