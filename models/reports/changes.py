"""The log of configuration changes."""

from datetime import datetime
from typing import TypedDict

from models.core.filters import EVERYTHING, Filters
from models.published.snapshot import Snapshot

Change = TypedDict(
    "Change", {"time": datetime, "service": str, "what": str, "from": str | None, "to": str | None, "note": str | None}
)


def changes(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Change]:
    """Oldest first, with times in UTC."""
    return snapshot.read(Change, "reports/changes", filters, is_narrowed=bool(filters.clusters or filters.teams))


def describe(change: Change) -> str:
    """An entry in a few words, as a chart marks it: `replicas: 4 → 3`."""
    values = " → ".join(value for value in (change["from"], change["to"]) if value)
    return f"{change['what']}: {values}" if values else change["what"]
