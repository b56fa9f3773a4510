"""The nodes whose GPUs went unreserved, where OpenCost's assets were loaded."""

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.viewer import Viewer
from models.core.filters import Filters
from models.reports.nodes import idle_nodes

_COLUMNS = (
    Column("node", "Node"),
    Column("cluster", "Cluster"),
    Column("gpu_model", "GPU model"),
    Column("gpu_count", "GPUs", "count"),
    Column("idle_gpu_cost", "Idle GPU cost", "money"),
    Column("idle_gpu_hours", "Idle GPU-hours", "number"),
    Column("idle_share", "Share idle", "percent"),
)


def show(viewer: Viewer, filters: Filters) -> None:
    if rows := kit.cached(idle_nodes, viewer.snapshot, filters):
        with kit.card("Unreserved GPUs by node", "Nodes belong to no team or service, so those filters do not apply."):
            kit.table(rows, _COLUMNS, download="idle-nodes", max_rows=8)
