"""What is loaded, what is doubtful, and where to add more."""

from app.dashboard import kit
from app.dashboard.pages.data import demo_upload, findings, inputs, loads, sources, upload

viewer, filters = kit.page(
    "What is loaded, what is missing, and what looks doubtful?",
    hide=kit.ALL_FILTERS,
    needs_bill=False,
)
demo_upload.show(viewer)
upload.show(viewer)
if viewer.is_admin and any(kit.is_measured(viewer.snapshot, kind) for kind in ("allocations", "requests")):
    findings.show(viewer, filters)
sources.show(viewer, filters)
inputs.show(viewer)
if viewer.is_admin:
    loads.show(viewer)
