"""Pods that came and went without serving, though no pre-warm was declared for them."""

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.viewer import Viewer
from models.core.filters import Filters
from models.reports.suspected import suspected_prewarms

_COLUMNS = ("start", "cost", "gpu_hours", Column("team", "Owner", "team"), "pod")


def show(viewer: Viewer, filters: Filters) -> None:
    if rows := kit.cached(suspected_prewarms, viewer.snapshot, filters):
        definition = (
            "Pods that started and stopped without a request on record. Their engine's counters were not read, "
            "so their cost stays in standby and cold starts."
        )
        with kit.card("Loaded, never used", definition):
            kit.table(rows, _COLUMNS, download="never-used-pods", max_rows=8)
