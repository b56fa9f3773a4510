"""The loads, and a way to undo one. For admins."""

from functools import partial

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.viewer import Viewer
from models.operations import writer
from models.operations.history import list_loads
from models.reports.loads import Load, loads

_COLUMNS = (
    Column("id", "Load", "count"),
    "kind",
    Column("name", "File or pull"),
    Column("rows", "Rows", "count"),
    Column("replaced", "Replaced", "count"),
    "loaded_at",
    "loaded_by",
)
_UNDONE = (Column("undone_at", "Undone", "time"), "undone_by")
_SHOWN = 200


def show(viewer: Viewer) -> None:
    snapshot = viewer.snapshot
    if not loads(snapshot, with_undone=True, last=1):
        return
    with kit.card("Loads", f"Up to {_SHOWN}, the newest first. Undoing one is the same as never having made it."):
        search = st.text_input("Find a load", placeholder="Its number, kind, file, source or author", width=480).strip()
        rows = loads(snapshot, with_undone=True, last=_SHOWN, search=search)[::-1]
        standing = {row["id"]: row for row in rows if not row["undone_at"]}
        kit.table(rows, _COLUMNS if len(standing) == len(rows) else _COLUMNS + _UNDONE, max_rows=8)
        # A session keeps this function, so it must not keep the snapshot.
        kit.download_csv(partial(list_loads, viewer.home, with_undone=True), "loads", "Download every load")
        kit.show_flashes("loads")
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
        key="load to undo",
        width=480,
    )
    if chosen not in standing:
        return
    load = standing[chosen]
    st.caption(f"This removes its {load['kind']} (rows: {load['rows']:,}) and restores what it replaced.")
    if st.button(f"Undo load {chosen}", type="primary", icon=":material/undo:"):
        with kit.saving("Undoing the load and rebuilding the ledger…"):
            receipt = writer.undo(viewer.home, chosen)
            kit.flash(f"Undid load {receipt.id}: {receipt.name}.", "loads")
