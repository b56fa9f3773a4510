"""GPUs that no pod reserved, from OpenCost's assets.

Nodes belong to no team, so only the period and the clusters narrow these. They are empty without assets,
and for a team member.
"""

from typing import TypedDict

from models.core.filters import EVERYTHING, Filters
from models.published.snapshot import Snapshot


class IdleNode(TypedDict):
    cluster: str
    node: str
    node_type: str | None
    gpu_model: str | None
    gpu_count: float
    gpu_hours: float
    gpu_cost: float
    cost_per_gpu_hour: float | None
    allocated_gpu_hours: float | None
    idle_gpu_hours: float | None
    idle_gpu_cost: float | None
    idle_share: float | None


def idle_nodes(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[IdleNode]:
    return snapshot.read(IdleNode, "reports/idle_nodes", filters)
