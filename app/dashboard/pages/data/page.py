"""What is loaded, what is doubtful, and where to add more."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.pages.data import findings, inputs, loads, sources, upload
from sample_data.demo import TO_UPLOAD

viewer, filters = kit.page(
    "What is loaded, what is missing, and what looks doubtful?",
    hide=kit.ALL_FILTERS,
    needs_bill=False,
)
if viewer.is_admin and viewer.is_demo and (sample := viewer.home.path / TO_UPLOAD).is_file():
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**Try it.** The support agent's last five days of tickets are pending. "
            "Upload their synthetic reviews as outcomes, and its cost per verified outcome falls."
        )
        kit.download("Sample reviews", sample.read_bytes, sample.name, "text/csv")
upload.show(viewer)
if viewer.is_admin:
    if any(kit.is_measured(viewer.snapshot, kind) for kind in ("allocations", "requests")):
        findings.show(viewer, filters)
    sources.show(viewer)
inputs.show(viewer)
if viewer.is_admin:
    loads.show(viewer)
