"""The script that Streamlit runs: who is looking, the navigation, and then the chosen page."""

from pathlib import Path

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit.filter_bar import filter_bar
from app.dashboard.navigation import View, views_for
from app.dashboard.panels import account
from app.dashboard.viewer import current

KIT = Path(kit.__file__).parent


def _page(view: View) -> st.Page:
    icon = f":material/{view.icon}:"
    path = "home" if view.path == "overview" else view.path
    return st.Page(f"views/{view.path}.py", title=view.title, icon=icon, url_path=path)


def _to_first_page() -> None:
    """Streamlit serves the first page only at `/`, so `/overview` leads there."""
    st.switch_page("views/overview.py")


st.set_page_config("Goodspend", str(KIT / "icon.svg"), layout="wide", initial_sidebar_state=232)
st.logo(str(KIT / "logo.svg"))
st.html(KIT / "style.css")

with kit.refusals():
    viewer = current()
    kit.formats.use_settings(viewer.snapshot.settings)
    sections = {name: list(map(_page, views)) for name, views in views_for(viewer.is_admin).items()}
    sections[next(iter(sections))].append(st.Page(_to_first_page, url_path="overview", visibility="hidden"))
    chosen = st.navigation(sections, expanded=True)
    st.set_page_config(f"{chosen.title} · Goodspend")
    with st.sidebar:
        account.show(viewer)
    # The demo is too short to compare 30 days with the 30 before.
    filter_bar(viewer.snapshot, default_days=21 if viewer.is_demo else 30)
    chosen.run()
