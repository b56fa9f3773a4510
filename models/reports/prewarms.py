"""How often pre-warms guessed right, and what the wrong guesses cost."""

from models.core.filters import EVERYTHING, Filters
from models.core.sql import Row
from models.published.snapshot import Snapshot

COLUMNS = ("team", "prewarms", "hits", "misses", "open", "hit_rate", "miss_cost", "estimated_unbilled_cost")


def prewarms(snapshot: Snapshot, filters: Filters = EVERYTHING, by: str = "team") -> list[Row]:
    """A row a team, workload or day, the dearest first. The team is the one that asked, whoever pays."""
    return snapshot.rows("reports/prewarms", filters, by=[by])


def prewarm_totals(snapshot: Snapshot, filters: Filters | None = EVERYTHING) -> Row:
    """Empty without a period or a pre-warm."""
    return next(iter(snapshot.rows("reports/prewarms", filters, by=["scope"])), {}) if filters else {}


def payers_by_policy(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Row]:
    """Each policy's column adds up to the cost of the misses that the chosen teams asked for."""
    platform = snapshot.display_name("team", snapshot.settings.team_key(snapshot.settings.owners.platform_team))
    return snapshot.rows("reports/prewarm_payers", filters, platform=platform)


def dearest_misses(snapshot: Snapshot, filters: Filters = EVERYTHING, top: int = 100) -> list[Row]:
    return snapshot.rows("reports/prewarm_misses", filters, top=top)
