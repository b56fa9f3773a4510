import hashlib
import json
from pathlib import Path
from typing import Any

from ingest.files.options import ReadOptions
from models.core.days import DAY, start_of
from models.core.settings import Settings
from models.warehouse.batch import Batch


def digest_of(content: Path, options: ReadOptions, settings: Settings) -> str:
    """`DATA:READING`. The first hash is of the file's bytes and the options that select from them, and the second
    of the options that interpret its values. See `models/warehouse/repeats.py`."""
    selection = [options.map, options.set, options.leave_out, options.sheet, options.score]
    reading = [options.values, options.zone(settings).key, options.dates, options.decimal, options.repeated_hour]
    data, how = (hashlib.sha256(json.dumps(one, sort_keys=True).encode()) for one in (selection, reading))
    with content.open("rb") as file:
        return f"{hashlib.file_digest(file, lambda: data).hexdigest()}:{how.hexdigest()[:16]}"


def batch_of(kind: str, rows: Any, name: str, digest: str | None, options: ReadOptions, settings: Settings) -> Batch:
    return Batch(
        kind,
        rows,
        name,
        options.source,
        digest,
        covers_from=start_of(options.first_day, settings.zone) if options.first_day else None,
        covers_to=start_of(options.last_day + DAY, settings.zone) if options.last_day else None,
        replace=options.replace,
        adds=options.add,
    )
