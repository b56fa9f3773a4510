"""Data quality findings, for admins."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.pages.data import loose_ends
from app.dashboard.viewer import Viewer
from app.reports import costs
from models.core.filters import Filters

_BADGES = {
    "error": kit.Badge("Error", "red"),
    "warning": kit.Badge("Warning", "orange"),
    "info": kit.Badge("Note"),
}
_COLUMNS = (
    kit.Column("badge", "Severity"),
    kit.Column("message", "What was found", "message"),
    kit.Column("fix", "What to do", "message"),
    kit.Column("cost", "At stake", "money"),
)


def show(viewer: Viewer, filters: Filters) -> None:
    found = costs.findings(viewer.snapshot, filters).rows  # not cached: the pushes change while a snapshot does not
    with kit.card("Findings", "What is doubtful in the data, the most severe first."):
        if not found:
            st.success("The ledger adds up to the bill, and nothing looks doubtful.", icon=":material/check:")
            return
        loose_ends.show(viewer)
        kit.short_table([{**row, "badge": _BADGES[row["severity"]]} for row in found], _COLUMNS)
        cases = costs.findings(viewer.snapshot, filters, each_case=True).rows
        kit.download_csv(cases, "findings", "Download every case")
