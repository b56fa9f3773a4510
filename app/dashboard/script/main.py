"""The script that Streamlit runs: who is looking, the sidebar, and then the chosen page."""

from pathlib import Path

import streamlit as st

from app.dashboard import account, kit
from app.dashboard.kit import links
from app.dashboard.viewer import current

KIT = Path(kit.__file__).parent

st.set_page_config("Goodspend", str(KIT / "icon.svg"), layout="wide", initial_sidebar_state=208)
st.logo(str(KIT / "logo.svg"))
st.html(KIT / "style.css")

with kit.refusals():
    viewer = current()
    kit.formats.use_settings(viewer.snapshot.settings)
    script = links.route(viewer.is_admin)
    with st.sidebar:
        links.menu()
        account.show(viewer)
    if viewer.is_behind:
        st.warning(
            "The settings were edited, and the ledger is being rebuilt. These figures are from before the edit. "
            "Reload in a minute.",
            icon=":material/update:",
        )
    script.run()
