"""What is loaded, what is doubtful, and where to add more."""

from app.dashboard import kit

viewer, filters = kit.page(
    "Data", "What is loaded, and can it be trusted?", hide=kit.ALL_FILTERS, needs_bill=False
)
