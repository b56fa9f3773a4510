"""OTLP's JSON as Python values. Every other format is turned into it, so that one reader serves them all."""

import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from ingest.sources.litellm.calls import nested
from models.core.days import naive_utc

Document = dict[str, Any]
"""An export request: `resourceSpans`, `resourceLogs`, or both."""
Span = dict[str, Any]
_SCALARS = ("stringValue", "intValue", "doubleValue", "boolValue")
_KEPT = ("traceId", "spanId", "parentSpanId", "name", "startTimeUnixNano", "endTimeUnixNano", "traceState")
_SPANS_PER_DOCUMENT = 1000


def span(
    ids: tuple[str, str, str | None], name: str, micros: tuple[int, int], attributes: Mapping[str, Any], failed: bool
) -> Span:
    """`ids` are the trace's, the span's and the parent's, and `micros` the start and the end since 1970."""
    return {
        **dict(zip(("traceId", "spanId", "parentSpanId"), ids, strict=True)),
        "name": name,
        "startTimeUnixNano": micros[0] * 1000,
        "endTimeUnixNano": micros[1] * 1000,
        "status": {"code": 2 if failed else 0},
        "attributes": listed(attributes),
    }


def micros_of(text: str) -> int:
    """An ISO 8601 time as microseconds since 1970. Tracing tools write UTC."""
    return (naive_utc(datetime.fromisoformat(text)) - datetime(1970, 1, 1)) // timedelta.resolution


def documents(spans: Iterable[Span], resource: Mapping[str, Any] | None = None, scope: str = "") -> Iterator[Document]:
    remaining, shared = iter(spans), {"attributes": listed(resource or {})}
    while some := list(islice(remaining, _SPANS_PER_DOCUMENT)):
        yield {"resourceSpans": [{"resource": shared, "scopeSpans": [{"scope": {"name": scope}, "spans": some}]}]}


def listed(attributes: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [
        {"key": key, "value": {"stringValue": str(value) if type(value) in (str, int) else json.dumps(value)}}
        for key, value in attributes.items()
        if value is not None
    ]


def attributes_of(holder: Mapping[str, Any] | None) -> dict[str, Any]:
    return {
        pair.get("key", ""): value
        for pair in (holder or {}).get("attributes") or ()
        for kind, value in (pair.get("value") or {}).items()
        if kind in _SCALARS and value != "" and not (kind == "doubleValue" and str(value).lower() == "nan")
    }


def stripped(document: Document, wanted: Mapping[str, set[str]]) -> Iterator[Document]:
    """Its spans with only what is read, and so with no prompt.

    `wanted` has the attributes, each with the keys to keep if it holds JSON.
    """

    def kept(holder: Mapping[str, Any] | None) -> dict[str, Any]:
        found = {name: value for name, value in attributes_of(holder).items() if name in wanted}
        for name in found:
            if wanted[name]:
                found[name] = {key: value for key, value in nested(found[name], dict).items() if key in wanted[name]}
        return found

    def bare(span: Span) -> Span:
        status = {"code": (span.get("status") or {}).get("code")}
        return {key: span.get(key) for key in _KEPT} | {"status": status, "attributes": listed(kept(span))}

    for resource, scope, spans in scopes(document):
        yield from documents(map(bare, spans), kept(resource), scope)


def scopes(document: Document) -> Iterator[tuple[Mapping[str, Any] | None, str, list[Span]]]:
    """Each scope's resource, name and spans, under OTLP's names for these parts or Tempo's."""
    batch = document.get("trace") or document.get("result") or document  # Tempo's API v2, and Jaeger's v3
    for group in batch.get("resourceSpans") or batch.get("batches") or ():
        for scope in group.get("scopeSpans") or group.get("instrumentationLibrarySpans") or ():
            library = scope.get("scope") or scope.get("instrumentationLibrary") or {}
            yield group.get("resource"), library.get("name") or "", scope.get("spans") or []
