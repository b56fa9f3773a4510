"""How far each source's data reaches, and where it has gaps."""

from datetime import timedelta
from itertools import groupby

from models.core.sql import Row
from models.published.snapshot import Snapshot

CONTINUOUS_KINDS = ("allocations", "assets", "requests", "metrics")
_HOUR = timedelta(hours=1)


def source_lanes(snapshot: Snapshot) -> list[Row]:
    """A row for each cluster's bill, and for each other source and kind, with its spans and gaps."""
    lanes = []
    for _, group in groupby(snapshot.rows("reports/source_spans"), lambda row: (row["kind"], row["lane"])):
        spans = list(group)
        gaps = [(span["gap_start"], span["start"]) for span in spans[1:]]
        gap_hours = sum((end - start) / _HOUR for start, end in gaps)
        lanes.append(
            {name: spans[0][name] for name in ("kind", "lane", "source", "loaded_at")}
            | {
                "first_at": spans[0]["start"],
                "last_at": spans[-1]["end"],
                "gap_hours": gap_hours if spans[0]["kind"] in CONTINUOUS_KINDS else None,
                "spans": [(span["start"], span["end"]) for span in spans],
                "gaps": gaps,
            }
        )
    return lanes
