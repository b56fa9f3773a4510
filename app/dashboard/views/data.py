"""What is loaded, what is doubtful, and where to add more."""

from app.dashboard import kit
from app.dashboard.panels import findings, inputs, loads

viewer, filters = kit.page(
    "Data",
    "What is loaded, what is missing, and what looks doubtful?",
    hide=kit.ALL_FILTERS,
    needs_bill=False,
)
if viewer.is_admin and kit.is_measured(viewer.snapshot, "allocations"):
    findings.show(viewer, filters)
inputs.show(viewer)
if viewer.is_admin:
    loads.show(viewer)
