"""Whatever is doubtful in the data, grouped by what is wrong. For admins."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.viewer import Viewer
from models.filters import Filters
from models.findings import findings
from models.sql import Row

MOST = 8
_BADGES = {"error": ":red-badge[Error]", "warning": ":orange-badge[Warning]", "info": ":gray-badge[Note]"}
_SPELLINGS = {"gpu": "GPU", "min": "minimum"}
_COLUMNS = (
    kit.Column("message", "What was found"),
    kit.Column("fix", "What to do"),
    kit.Column("cost", "At stake", "money"),
)


def show(viewer: Viewer, filters: Filters) -> None:
    found = kit.cached(findings, viewer.snapshot, filters)
    with kit.card(
        "Findings", "What is doubtful in the data, the gravest first. Only errors fail `goodspend check`."
    ):
        if not found:
            st.success("The ledger adds up to the bill, and nothing looks doubtful.", icon=":material/check:")
            return
        for code, severity in dict.fromkeys((row["code"], row["severity"]) for row in found):
            _group([row for row in found if (row["code"], row["severity"]) == (code, severity)])
        kit.download_csv(found, "findings")


def _group(rows: list[Row]) -> None:
    severity = rows[0]["severity"]
    name = " ".join(_SPELLINGS.get(word, word) for word in rows[0]["code"].split("_"))
    label = f"{_BADGES[severity]} {name[0].upper()}{name[1:]} ({len(rows):,})"
    with st.expander(label, expanded=severity == "error"):
        kit.short_table(rows[:MOST], _COLUMNS)
        if len(rows) > MOST:
            st.caption(f"The download has the other {len(rows) - MOST:,}.")
