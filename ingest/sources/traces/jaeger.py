"""Jaeger's JSON, as its UI downloads it and `/api/traces` answers."""

from collections.abc import Iterator
from typing import Any

from ingest.sources.traces import otlp


def documents(document: dict[str, Any]) -> Iterator[otlp.Document]:
    for trace in document.get("data") or [document]:
        processes = trace.get("processes") or {}
        for span in trace.get("spans") or ():
            tags, resource = _tags(span), _tags(processes.get(span.get("processID")) or span.get("process") or {})
            scope = tags.get("otel.scope.name") or tags.get("otel.library.name") or ""
            yield from otlp.documents([_span(span, tags)], resource, scope)


def _span(span: dict[str, Any], tags: dict[str, Any]) -> otlp.Span:
    parents = [one["spanID"] for one in span.get("references") or () if one.get("refType") == "CHILD_OF"]
    # Jaeger drops the empty upper half of a trace's id.
    ids = (span["traceID"].zfill(32), span["spanID"], parents[0] if parents else span.get("parentSpanID"))
    start = int(span["startTime"])
    failed = tags.get("error") in (True, "true") or tags.get("otel.status_code") == "ERROR"
    converted = otlp.span(ids, span.get("operationName", ""), (start, start + int(span["duration"])), tags, failed)
    return converted | {"traceState": tags.get("w3c.tracestate")}


def _tags(holder: dict[str, Any]) -> dict[str, Any]:
    return {tag["key"]: tag.get("value") for tag in holder.get("tags") or ()}
