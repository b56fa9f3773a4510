"""How often pre-warms guessed right, and what the wrong guesses cost."""

from typing import Literal

from models.filters import EVERYTHING, Filters
from models.published.snapshot import Snapshot
from models.sql import Row

COLUMNS = ("team", "prewarms", "hits", "misses", "open", "hit_rate", "miss_cost", "estimated_unbilled_cost")


def prewarms(
    snapshot: Snapshot, filters: Filters = EVERYTHING, by: Literal["team", "workload", "day"] = "team"
) -> list[Row]:
    """The dearest misses first. Here a team is the one that asked, whoever pays."""
    return snapshot.rows("reports/prewarms", filters, by=[by])


def prewarm_totals(snapshot: Snapshot, filters: Filters = EVERYTHING) -> Row | None:
    return next(iter(snapshot.rows("reports/prewarms", filters, by=["scope"])), None)
