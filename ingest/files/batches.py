import hashlib
from pathlib import Path
from typing import Any

from ingest.files.options import ReadOptions
from models.core.days import DAY, start_of
from models.core.settings import Settings
from models.warehouse.batch import Batch


def digest_of(content: Path, options: ReadOptions, settings: Settings, headers: object = (), blanks: int = 0) -> str:
    """`blanks` is how many cells at the end of a CSV row are passed over, if all are empty."""
    unsaid = {"skip_bad_rows"} if options.leave_out else {"skip_bad_rows", "leave_out"}  # stored digests must hold
    how = f"{options.as_import().model_dump_json(exclude=unsaid)}{options.zone(settings)}{headers}"
    with content.open("rb") as file:
        digest = hashlib.sha256(how.encode())
        if not blanks:
            return hashlib.file_digest(file, lambda: digest).hexdigest()
        while lines := file.readlines(1 << 20):
            digest.update(b"".join(lines).replace(b"," * blanks + b"\r\n", b"\r\n"))
        return digest.hexdigest()


def batch_of(kind: str, rows: Any, name: str, digest: str, options: ReadOptions, settings: Settings) -> Batch:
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
