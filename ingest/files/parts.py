"""A cloud exports a large bill as several files, which add up and must not replace one another."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from ingest.files.reading import rows_of
from models.warehouse.batch import Batch


def with_parts_joined(batches: Sequence[Batch]) -> list[Batch]:
    """A part that is given twice counts once."""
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
