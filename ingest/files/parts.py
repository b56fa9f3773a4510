"""Files of one load that belong together: the parts of a cloud's bill, and the pages of an API's listing."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from ingest.files.reading import Extent, ReadResult, rows_of
from models.core.rows import grouped
from models.warehouse.batch import Batch


def with_parts_joined(batches: Sequence[Batch]) -> list[Batch]:
    """A bill's parts add up, and must not replace one another. One that is given twice counts once."""
    parts = {batch.digest or "": batch for batch in batches if batch.is_part}
    if len(parts) < 2:
        return list(batches)
    first, halves = next(iter(parts.values())), zip(*(digest.split(":") for digest in sorted(parts)), strict=True)
    logging.getLogger("goodspend").info(f"The {len(parts)} FOCUS files are added up, as parts of one bill.")
    whole = replace(
        first,
        rows=pa.Table.from_pylist([row for part in parts.values() for row in rows_of(part)]),
        name=f"{first.name} and {len(parts) - 1} more",
        digest=":".join(hashlib.sha256(" ".join(half).encode()).hexdigest() for half in halves),
        warnings=tuple(warning for part in parts.values() for warning in part.warnings),
    )
    return [whole, *(batch for batch in batches if not batch.is_part)]


def with_pages_joined(readings: Sequence[ReadResult]) -> list[ReadResult]:
    """Pages that make up a whole listing between them lack nothing."""
    paged = (one.extent for one in readings if one.extent and one.extent.pages)
    listings = grouped(paged, lambda extent: extent.listing)
    whole = {extent for extents in listings.values() if are_all_pages(extents) for extent in extents}
    return [
        replace(one, extent=Extent(), warnings=[text for text in one.warnings if text != one.extent.warning])
        if one.extent and one.extent in whole
        else one
        for one in readings
    ]


def are_all_pages(extents: Sequence[Extent]) -> bool:
    last = min((one.last_page for one in extents if one.last_page), default=0)
    return 0 < last == len({page for one in extents for page in one.pages if 1 <= page <= last})
