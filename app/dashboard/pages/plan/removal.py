"""Lists the entries that a form added, whatever the period, and removes one."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.viewer import Viewer
from models.operations import writer
from models.planning.typed_entries import typed_entries


def show(viewer: Viewer, load_name: str, place: str = "page") -> None:
    names = {
        row["load_id"]: f"{row['name']}, {kit.formats.local(row['time']):%Y-%m-%d %H:%M}"
        for row in kit.cached(typed_entries, viewer.snapshot, load_name)
    }
    if not names:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"remove {load_name} {max(names)} {len(names)}"
        chosen = st.selectbox("Added here", list(names), format_func=names.__getitem__, key=key, width=420)
        wants_removal = st.button("Remove", key=f"{key} {chosen}", icon=":material/delete:")
    if wants_removal:
        with kit.saving("Removing…"):
            writer.undo(viewer.home, chosen)
            kit.flash(f"Removed {names[chosen]}.", place)
