"""How far each source's data reaches, and where it has gaps."""

from datetime import datetime
from typing import TypedDict

from models.published.snapshot import Snapshot

CONTINUOUS_KINDS = ("allocations", "assets", "requests", "metrics")


class Lane(TypedDict):
    """A cluster's bill, or another source's input of one kind."""

    kind: str
    lane: str
    source: str
    loaded_at: datetime
    first_at: datetime
    last_at: datetime
    gap_hours: float | None
    spans: list[tuple[datetime, datetime]]
    gaps: list[tuple[datetime, datetime]]


def source_lanes(snapshot: Snapshot) -> list[Lane]:
    return snapshot.read(Lane, "reports/source_spans", continuous=CONTINUOUS_KINDS)
