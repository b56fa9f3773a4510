"""The spans of a file, whichever tool wrote it."""

from collections.abc import Iterator
from typing import Any

from ingest.files import documents
from ingest.files.delimited import lines_of
from ingest.files.opened import Opened
from ingest.sources.traces import jaeger, otlp
from ingest.sources.traces.span import Span
from models.core.errors import Refused


def spans_of(file: Opened) -> Iterator[Span]:
    for number, value in _values(file):
        try:
            for document in value if isinstance(value, list) else [value]:
                yield from (jaeger if "data" in document or "spans" in document else otlp).spans_in(document)
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
            raise Refused(
                f"{file.name}, line {number}: a span is not laid out as OTLP's, Tempo's or Jaeger's JSON has it. "
                "Export it again, unedited; the OpenTelemetry Collector's file exporter needs its json format."
            ) from None


def _values(file: Opened) -> Iterator[tuple[int, Any]]:
    if not file.is_json_lines:
        yield 1, file.json()
        return
    with file.path.open(encoding="utf-8") as text:
        for number, line in enumerate(lines_of(text, file.name), 1):
            try:
                if line.strip():
                    yield number, documents.parse(line, file.name, number)
            except Refused:
                if line.endswith("\n"):
                    raise
                file.warnings.append("the last line is cut off, as it is still being written. It was left out.")
