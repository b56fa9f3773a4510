"""GPUs that no pod reserved, from OpenCost's assets.

Nodes belong to no team, so only the period and the clusters narrow these. They are empty without assets,
and for a team member.
"""

from models.core.filters import EVERYTHING, Filters
from models.core.sql import Row
from models.published.snapshot import Snapshot


def idle_nodes(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Row]:
    return snapshot.rows("reports/idle_nodes", filters)
