"""The foot of the sidebar: who is signed in, and whether the data is the demo's."""

import streamlit as st

from app.dashboard import kit, sign_in
from app.dashboard.sign_in_page import sign_out_button
from app.dashboard.viewer import Viewer
from models.core.names import some_of


def show(viewer: Viewer) -> None:
    if viewer.is_demo:
        st.badge("Synthetic data", icon=":material/science:", color="violet")
    if sign_in.required:
        teams = sorted(viewer.snapshot.display_name("team", key) for key in viewer.snapshot.teams or ())
        with st.container(gap=None):
            st.text(viewer.name)
            st.caption("Admin" if viewer.is_admin else kit.escape(f"Sees {some_of(teams)}"))
            sign_out_button()
