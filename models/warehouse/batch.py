"""What ingest hands to the warehouse, and what it gets back."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Batch:
    """The typed, checked rows of one file or one pull."""

    kind: str
    rows: "pa.Table | Path"
    """An Arrow table or a Parquet file, in the input's order, with any of the kind's columns."""
    name: str
    source: str = "files"
    digest: str | None = None
    """The same for the same content read in the same way, so that a repeat is not stored twice."""
    is_pull: bool = False
    covers_from: datetime | None = None
    covers_to: datetime | None = None
    """The stretch (UTC, end excluded) in which the source was listening, where that is known."""
    cursor: str | None = None
    """Where the next pull goes on from. Kept with the load, so an undo winds it back."""
    replace: bool = False
    """Accept cutting a stored window, losing its detail, or replacing a FOCUS bill or a day's counts."""
    is_part: bool = False
    """Invoices only: it may be one of the several files of one bill."""
    adds: bool = False
    """Invoices, and outcomes without a task_id, add to the stored ones. Allocations are no renamed cluster's."""
    other_sources: tuple[str, ...] = ()
    """For a pull, the other configured sources. Their clusters are never an earlier name of this one's."""
    is_partial: bool = False
    """Requests only: the source showed only some callers' rows, so its silence proves nothing."""
    holds_spans: bool = False
    """Requests only: the rows are spans, from which the requests are derived."""
    warnings: tuple[str, ...] = ()
    """What reading it found doubtful. They are passed on to its receipt."""


@dataclass(frozen=True)
class Receipt:
    id: int
    kind: str
    name: str
    rows: int
    replaced: int
    """How many of the rows take the place of stored ones; for allocations and counts, how many stored rows go."""
    is_repeat: bool = False
    """The same content is already load `id`, so nothing was stored."""
    lost_tasks: int = 0
    """The stored tasks without a task_id that go, because the load has counts for their service and day."""
    warnings: tuple[str, ...] = ()
    """The batch's, and what storing it found doubtful. Whoever asked for the load shows them."""

    @property
    def added(self) -> int:
        return 0 if self.is_repeat else max(self.rows - self.replaced, 0)

    def __str__(self) -> str:
        if self.is_repeat:
            return f"{self.name} is already load {self.id}: 0 rows added, 0 replaced."
        counts = f"{self.added:,} rows added, {self.replaced:,} replaced"
        return f"Load {self.id}: {self.name}, {self.kind}: {counts}."
