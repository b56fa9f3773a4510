"""The spans of an OTLP JSON file, with their attributes as plain values."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from ingest.files import documents
from ingest.files.delimited import lines_of
from ingest.files.opened import Opened
from models.core.errors import Refused

SpanId = tuple[str, str]
"""The trace's id and the span's, in lower case."""
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SCALARS = ("stringValue", "intValue", "doubleValue", "boolValue")
log = logging.getLogger("goodspend")


@dataclass(frozen=True)
class Span:
    id: SpanId
    parent: SpanId
    name: str
    is_client: bool
    has_failed: bool
    start: datetime | None
    end: datetime | None
    attributes: dict[str, Any]
    resource: dict[str, Any]

    def first(self, *names: str) -> Any:
        """The first of these attributes that the span has, else that its resource has."""
        places = (self.attributes, self.resource)
        return next((place[name] for place in places for name in names if place.get(name) is not None), None)


def spans_of(file: Opened) -> Iterator[Span]:
    for number, batch in _batches(file):
        try:
            for group in batch.get("resourceSpans") or ():
                resource = _attributes(group.get("resource") or {})
                for scope in group.get("scopeSpans") or group.get("instrumentationLibrarySpans") or ():
                    yield from (_span(span, resource) for span in scope.get("spans") or ())
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
            raise Refused(
                f"{file.name}, line {number}: a span is not laid out as OTLP JSON has it. "
                "Write the file with the OpenTelemetry Collector's file exporter, in its json format."
            ) from None


def _batches(file: Opened) -> Iterator[tuple[int, Any]]:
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
                log.warning("%s: the last line is cut off, as it is still being written. It was left out.", file.name)


def _span(span: dict[str, Any], resource: dict[str, Any]) -> Span:
    trace = (span.get("traceId") or "").lower()
    return Span(
        id=(trace, (span.get("spanId") or "").lower()),
        parent=(trace, (span.get("parentSpanId") or "").lower()),
        name=str(span.get("name", "")),
        is_client=span.get("kind") in (3, "SPAN_KIND_CLIENT"),
        has_failed=(span.get("status") or {}).get("code") in (2, "STATUS_CODE_ERROR"),
        start=_time(span.get("startTimeUnixNano")),
        end=_time(span.get("endTimeUnixNano")),
        attributes=_attributes(span),
        resource=resource,
    )


def _time(nanoseconds: int | str | None) -> datetime | None:
    micros = int(nanoseconds or 0) // 1000
    return _EPOCH + timedelta(microseconds=micros) if micros else None


def _attributes(holder: dict[str, Any]) -> dict[str, Any]:
    return {
        pair["key"]: value
        for pair in holder.get("attributes") or ()
        for kind, value in (pair.get("value") or {}).items()
        if kind in _SCALARS and value != ""
    }
