"""Unowned cost and unmatched requests, with links to the settings that fix them."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.viewer import Viewer
from models.reports.loose_ends import loose_ends


def show(viewer: Viewer) -> None:
    if not viewer.is_admin or (found := kit.cached(loose_ends, viewer.snapshot)) == (0, 0):
        return
    with st.container(horizontal=True):
        if (cost := found.unowned_cost) != 0:
            kit.link("owners", f"{kit.money(cost) if cost else 'Some cost'} has no owner")
        if found.unmatched_requests:
            kit.link("models", f"{kit.count(found.unmatched_requests)} requests match no workload")
