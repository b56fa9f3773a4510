"""A database's records as typed rows, checked like those of a file."""

import pyarrow as pa
import pyarrow.parquet as pq

from ingest.files.options import ReadOptions
from ingest.files.records import Records, validate_records
from models.core.errors import Refused
from models.core.settings import Settings

_IDENTITY = ("request_id", "hold_id", "task_id", "job_id", "service", "pod", "month")


def typed_rows(
    kind: str, records: Records, name: str, settings: Settings, options: ReadOptions, warnings: list[str]
) -> pa.Table:
    reading = validate_records(kind, records, name, settings, options)
    reading.warnings = ()  # they are about the days that a file covers, and a pull has its own range
    if reading.bad and not reading.questions:
        if options.skip_bad_rows and not reading.rows:  # a small increment may hold nothing else
            warnings.append(f"{name}: bad rows skipped: {reading.bad}.")
            return pq.read_table(reading.batch.rows)
        if not options.skip_bad_rows:
            [bad] = reading.bad_rows(1)
            cells = ", ".join(f"{column} {bad[column]}" for column in _IDENTITY if bad.get(column))
            raise Refused(
                f"{name} has bad rows ({reading.bad:,}). The first ({cells or 'unnamed'}): {bad['reason']}. "
                "Fix them, leave them out in the query, or set skip_bad_rows in a mapping."
            )
    batch = reading.accepted(options.skip_bad_rows)
    warnings += batch.warnings
    return pq.read_table(batch.rows)
