"""How far each source's data reaches, and where it has gaps."""

from datetime import datetime, timedelta
from itertools import groupby
from typing import TypedDict

from models.core.rows import part_of
from models.published.snapshot import Snapshot

CONTINUOUS_KINDS = ("allocations", "assets", "requests", "metrics")
_HOUR = timedelta(hours=1)


class _Origin(TypedDict):
    kind: str
    lane: str
    source: str
    loaded_at: datetime


class _Span(_Origin):
    start: datetime
    end: datetime
    gap_start: datetime | None


class Lane(_Origin):
    first_at: datetime
    last_at: datetime
    gap_hours: float | None
    spans: list[tuple[datetime, datetime]]
    gaps: list[tuple[datetime, datetime]]


def source_lanes(snapshot: Snapshot) -> list[Lane]:
    """A row for each cluster's bill, and for each other source and kind, with its spans and gaps."""
    lanes: list[Lane] = []
    for _, group in groupby(snapshot.read(_Span, "reports/source_spans"), lambda row: (row["kind"], row["lane"])):
        spans = list(group)
        gaps = [(span["gap_start"], span["start"]) for span in spans if span["gap_start"]]
        gap_hours = sum((end - start) / _HOUR for start, end in gaps)
        lanes.append(
            {
                **part_of(spans[0], _Origin),
                "first_at": spans[0]["start"],
                "last_at": spans[-1]["end"],
                "gap_hours": gap_hours if spans[0]["kind"] in CONTINUOUS_KINDS else None,
                "spans": [(span["start"], span["end"]) for span in spans],
                "gaps": gaps,
            }
        )
    return lanes
