"""Traces: OpenTelemetry's, Tempo's, Jaeger's, Langfuse's and Claude Code's.

As requests, a file's spans are stored, and the warehouse derives the calls. Only the attributes that a dialect names
are read, so prompts and answers are never stored.
"""

import hashlib
from collections.abc import Iterator

from ingest.files.batches import digest_of
from ingest.files.input_file import InputFile
from ingest.files.options import ReadOptions
from ingest.files.reading import ReadResult
from ingest.sources.traces.documents import lines_of, title_of
from ingest.sources.traces.rows import hold_records, read_spans
from models.core.errors import Refused
from models.core.settings import Settings

KINDS = ("requests", "holds")
TITLE = "traces"
_CUT = "the last line is cut off, as it is still being written. It was left out."


def recognises(file: InputFile) -> bool:
    return title_of(file) is not None


def read_file(file: InputFile, options: ReadOptions, settings: Settings) -> ReadResult:
    lines = lines_of(file, settings)
    digest = _with_settings(digest_of(file.path, options, settings), settings)
    reading = read_spans(lines.files, file.name, digest, settings, options)
    if not (reading.rows or reading.bad):
        raise Refused(f"{file.name} is from {title_of(file)}, but holds no spans. Check what is exported.")
    reading.notes.insert(0, f"recognised as traces from {title_of(file)}. Each row is a span.")
    reading.warnings = [*reading.warnings, *[_CUT] * lines.is_cut]
    return reading


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    """Holds. Requests come from `read_file`."""
    found = list(hold_records(lines_of(file, settings).files, file.name, settings))
    if not found:
        raise Refused(
            f"{file.name} holds traces, but no hold: a span with the attribute goodspend.kind, or vLLM's "
            "Overall Loading. Check which spans are exported."
        )
    return iter(found)


def _with_settings(digest: str, settings: Settings) -> str:
    """A file that is loaded again after these settings changed is no repeat."""
    read = settings.model_dump_json(include={"dialects", "hosts", "models"}, exclude_defaults=True)
    return hashlib.sha256(f"spans {digest} {read}".encode()).hexdigest()
