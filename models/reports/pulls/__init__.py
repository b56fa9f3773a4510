"""Where each source stopped. It is read from the surviving loads, so an undo winds it back."""

from collections.abc import Sequence
from datetime import datetime

from models.core.sql import Row
from models.published.snapshot import Snapshot
from models.warehouse.batch import Batch


def position(snapshot: Snapshot, source: str) -> datetime | None:
    found: datetime | None = snapshot.rows("reports/pulls/position", source=source)[0]["position"]
    return found


def predecessor(snapshot: Snapshot, source: str, configured: Sequence[str]) -> Row | None:
    return next(iter(snapshot.rows("reports/pulls/predecessor", source=source, configured=list(configured))), None)


def cursors(snapshot: Snapshot, source: str, most: int | None = None) -> list[Row]:
    return snapshot.rows("reports/pulls/cursors", source=source, most=most)


def changed(snapshot: Snapshot, batches: Sequence[Batch]) -> list[Batch]:
    """Those of one source's batches that differ from what it last stored for their stretch."""
    since = min((batch.covers_from for batch in batches if batch.covers_from), default=None)
    rows = snapshot.rows("reports/pulls/in_force", source=batches[0].source, since=since)
    stored = {(row["kind"], row["covers_from"], row["covers_to"], row["digest"]) for row in rows}
    return [
        batch
        for batch in batches
        if not batch.digest or (batch.kind, batch.covers_from, batch.covers_to, batch.digest) not in stored
    ]
