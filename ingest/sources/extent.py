"""A log that is known to be incomplete, or known to be empty. It covers only the period that was read."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from ingest.files.reading import ReadResult, rows_of
from models.core.rows import grouped
from models.warehouse.batch import Batch


@dataclass(frozen=True)
class Extent:
    """A format yields one among its records. Such a file may have no records at all."""

    warning: str | None = None
    """What is missing, and how to get it. None if nothing is."""
    whole: tuple[datetime, datetime] | None = None
    """The stretch (UTC) in which nothing is missing, if there is one."""
    listing: Hashable = None
    """The same for the pages of one listing."""
    pages: frozenset[int] = frozenset()
    last_page: int | None = None


@dataclass
class PartialReadResult(ReadResult):
    extent: Extent = field(default_factory=Extent)

    @staticmethod
    def of(reading: ReadResult, extent: Extent) -> "PartialReadResult":
        warnings = [extent.warning] if extent.warning else reading.warnings
        return replace(PartialReadResult(**vars(reading), extent=extent), warnings=warnings)

    def accepted(self, skip_bad_rows: bool) -> Batch:
        batch = super().accepted(skip_bad_rows)
        if not self.extent.warning:
            return batch
        if not self.rows:
            return replace(batch, covers_from=None, covers_to=None)
        start, end = self.extent.whole or (rows_of(batch, 1)[0]["start"],) * 2
        start = max(start, batch.covers_from or start)
        return replace(batch, covers_from=start, covers_to=max(start, min(end, batch.covers_to or end)))


def with_pages_joined(readings: Sequence[ReadResult]) -> list[ReadResult]:
    """The files of one load. Pages that make up a whole listing between them lack nothing."""
    paged = (one.extent for one in readings if isinstance(one, PartialReadResult) and one.extent.pages)
    listings = grouped(paged, lambda extent: extent.listing)
    whole = {extent for extents in listings.values() if are_all_pages(extents) for extent in extents}
    return [
        replace(one, extent=Extent(), warnings=[text for text in one.warnings if text != one.extent.warning])
        if isinstance(one, PartialReadResult) and one.extent in whole
        else one
        for one in readings
    ]


def are_all_pages(extents: Sequence[Extent]) -> bool:
    last = min((one.last_page for one in extents if one.last_page), default=0)
    return 0 < last == len({page for one in extents for page in one.pages if 1 <= page <= last})
