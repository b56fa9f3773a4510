"""Every load, and the way to take one back. For admins."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.viewer import Viewer
from models.operations import writer
from models.reports.loads import Load, loads

_COLUMNS = (
    Column("id", "Load", "count"),
    Column("kind", "Kind"),
    Column("name", "File or pull"),
    Column("rows", "Rows", "count"),
    Column("replaced", "Replaced", "count"),
    Column("loaded_at", "Loaded", "time"),
    Column("loaded_by", "By"),
)
_UNDONE = (Column("undone_at", "Undone", "time"), Column("undone_by", "Undone by"))
_CHOICE, _RECEIPT = "load to undo", "undo receipt"


def show(viewer: Viewer) -> None:
    rows = kit.cached(loads, viewer.snapshot, with_undone=True)[::-1]
    if not rows:
        return
    with kit.card("Loads", "The newest first. Undoing one is the same as never having made it."):
        standing = {row["id"]: row for row in rows if not row["undone_at"]}
        kit.table(rows, _COLUMNS if len(standing) == len(rows) else _COLUMNS + _UNDONE, download="loads", max_rows=8)
        if receipt := st.session_state.pop(_RECEIPT, None):
            st.success(kit.escape(receipt), icon=":material/undo:")
        if standing:
            _undo(viewer, standing)


def _undo(viewer: Viewer, standing: dict[int, Load]) -> None:
    names = {number: f"{number}: {row['name']}" for number, row in standing.items()}
    chosen = st.selectbox(
        "Undo a load",
        names,
        index=None,
        format_func=names.__getitem__,
        placeholder="Choose a load",
        key=_CHOICE,
        width=480,
    )
    if chosen not in standing:
        return
    load = standing[chosen]
    st.caption(f"This takes back its {load['kind']} (rows: {load['rows']:,}) and restores what it replaced.")
    if st.button(f"Undo load {chosen}", type="primary", icon=":material/undo:"):
        with kit.refusals(), st.spinner("Undoing the load and rebuilding the ledger…"):
            receipt = writer.undo(viewer.home, chosen)
            st.session_state[_RECEIPT] = f"Undid load {receipt.id}: {receipt.name}."
            st.rerun()
