"""Whatever is doubtful in the data. For admins."""

from collections import Counter

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Row
from app.dashboard.viewer import Viewer
from models.core.filters import Filters
from models.reports.findings import findings

MOST_OF_A_KIND = 3
_BADGES = {
    "error": kit.Badge("Error", "red"),
    "warning": kit.Badge("Warning", "orange"),
    "info": kit.Badge("Note"),
}
_COLUMNS = (
    kit.Column("badge", "Severity"),
    kit.Column("message", "What was found"),
    kit.Column("fix", "What to do"),
    kit.Column("cost", "At stake", "money"),
)


def show(viewer: Viewer, filters: Filters) -> None:
    found = kit.cached(findings, viewer.snapshot, filters)
    with kit.card("Findings", "What is doubtful in the data, the gravest first. Only errors fail `goodspend check`."):
        if not found:
            st.success("The ledger adds up to the bill, and nothing looks doubtful.", icon=":material/check:")
            return
        shown = _first_of_each_kind(found)
        kit.short_table([row | {"badge": _BADGES[row["severity"]]} for row in shown], _COLUMNS)
        if len(shown) < len(found):
            st.caption(f"The download has {len(found) - len(shown):,} more of the same kinds.")
        kit.download_csv(found, "findings")


def _first_of_each_kind(found: list[Row]) -> list[Row]:
    seen: Counter[str] = Counter()
    shown = []
    for row in found:
        seen[row["code"]] += 1
        if seen[row["code"]] <= MOST_OF_A_KIND:
            shown.append(row)
    return shown
