"""Where each source stopped. It is read from the surviving loads, so an undo rewinds it."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypedDict

from models.published.snapshot import Snapshot
from models.warehouse.batch import Batch


class FolderMark(TypedDict):
    cursor: str
    is_undone: bool


class StoredRange(TypedDict):
    start: datetime
    end: datetime
    is_own: bool


def stored_ranges(snapshot: Snapshot, source: str, build_failed: str) -> list[StoredRange]:
    return snapshot.read(StoredRange, "reports/pulls/stored_ranges", source=source, build_failed=build_failed)


def position(snapshot: Snapshot, source: str) -> datetime | None:
    return snapshot.column(datetime, "reports/pulls/position", source=source)[0]


def last_cursor(snapshot: Snapshot, source: str) -> str | None:
    return snapshot.column(str, "reports/pulls/last_cursor", source=source)[0]


def folder_marks(snapshot: Snapshot, source: str, build_failed: str) -> list[FolderMark]:
    return snapshot.read(FolderMark, "reports/pulls/folder_marks", source=source, build_failed=build_failed)


def changed(snapshot: Snapshot, batches: Sequence[Batch]) -> list[Batch]:
    """Those of one source's batches that differ from what it last stored for their stretch."""
    if not batches:
        return []
    since = min((batch.covers_from for batch in batches if batch.covers_from), default=None)
    stored = snapshot.lookup(tuple[object, ...], str, "reports/pulls/in_force", source=batches[0].source, since=since)
    return [
        batch
        for batch in batches
        if not batch.digest or batch.digest != stored.get((batch.kind, batch.covers_from, batch.covers_to))
    ]
