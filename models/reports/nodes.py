"""GPUs that no pod reserved, from OpenCost's assets.

Nodes belong to no team, so only the period and the clusters narrow these. They are empty without assets,
and for a team member.
"""

from models.filters import EVERYTHING, Filters
from models.published.snapshot import Snapshot
from models.sql import Row


def idle_nodes(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Row]:
    return snapshot.rows("reports/idle_nodes", filters)
