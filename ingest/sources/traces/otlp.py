"""The spans of OTLP's JSON, and of Tempo's, which differs in the names around them."""

from collections.abc import Iterator
from typing import Any

from ingest.sources.traces.span import Span, hex_id, time_of

_SCALARS = ("stringValue", "intValue", "doubleValue", "boolValue")


def spans_in(document: dict[str, Any]) -> Iterator[Span]:
    """None, if it is a batch of metrics or logs."""
    batch = document.get("trace") or document.get("result") or document  # Tempo's API v2, and Jaeger's v3
    for group in batch.get("resourceSpans") or batch.get("batches") or ():
        resource = _attributes(group.get("resource") or {})
        for scope in group.get("scopeSpans") or group.get("instrumentationLibrarySpans") or ():
            library = (scope.get("scope") or scope.get("instrumentationLibrary") or {}).get("name", "")
            yield from (_span(span, library, resource) for span in scope.get("spans") or ())


def _span(span: dict[str, Any], scope: str, resource: dict[str, Any]) -> Span:
    trace = hex_id(span.get("traceId"))
    return Span(
        id=(trace, hex_id(span.get("spanId"))),
        parent=(trace, hex_id(span.get("parentSpanId"))),
        name=str(span.get("name", "")),
        scope=scope,
        is_client=span.get("kind") in (3, "SPAN_KIND_CLIENT"),
        has_failed=(span.get("status") or {}).get("code") in (2, "STATUS_CODE_ERROR"),
        start=time_of(int(span.get("startTimeUnixNano") or 0) // 1000),
        end=time_of(int(span.get("endTimeUnixNano") or 0) // 1000),
        attributes=_attributes(span),
        resource=resource,
    )


def _attributes(holder: dict[str, Any]) -> dict[str, Any]:
    return {
        pair["key"]: value
        for pair in holder.get("attributes") or ()
        for kind, value in (pair.get("value") or {}).items()
        if kind in _SCALARS and value != ""
    }
