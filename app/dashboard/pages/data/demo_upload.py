"""In the demo, a file to try the upload with."""

import streamlit as st

from app.dashboard.viewer import Viewer
from sample_data.demo import TO_UPLOAD


def show(viewer: Viewer) -> None:
    file = viewer.home.path / TO_UPLOAD
    if viewer.is_admin and viewer.is_demo and file.is_file():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                "**Try it.** The support agent's last five days of tickets are pending. "
                "Upload their synthetic reviews as outcomes, and its cost per verified outcome falls."
            )
            st.download_button(
                "Sample reviews",
                file.read_bytes(),
                file.name,
                "text/csv",
                icon=":material/download:",
                on_click="ignore",
            )
