"""The common frame of the Settings tabs."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from app.dashboard import kit
from app.dashboard.pages.settings import review
from app.dashboard.viewer import Viewer
from models.core.settings.saving import is_writable


@contextmanager
def page(question: str, *, edits_file: bool = True) -> Iterator[Viewer]:
    viewer, _ = kit.page(question, hide=kit.ALL_FILTERS, needs_bill=False)
    if not viewer.is_admin:
        st.stop()
    if edits_file and not is_writable(viewer.home.settings_file):
        st.info("The settings file is read-only. A form still shows a change's effect, and the lines to paste.")
    yield viewer
    review.show()
