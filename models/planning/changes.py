"""The log of configuration changes."""

from models.core.filters import EVERYTHING, Filters
from models.core.sql import Row
from models.published.snapshot import Snapshot


def changes(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Row]:
    """Time (UTC), service, what, from, to and note, oldest first."""
    return snapshot.rows("planning/changes", filters, is_narrowed=bool(filters.clusters or filters.teams))


def describe(change: Row) -> str:
    """An entry in a few words, as a chart marks it: `replicas: 4 → 3`."""
    values = " → ".join(value for value in (change["from"], change["to"]) if value)
    return f"{change['what']}: {values}" if values else str(change["what"])
