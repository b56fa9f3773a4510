"""The spans of Jaeger's JSON, as its UI downloads it and `/api/traces` answers."""

from collections.abc import Iterator
from typing import Any

from ingest.sources.traces.span import Span, hex_id, time_of


def spans_in(document: dict[str, Any]) -> Iterator[Span]:
    for trace in document.get("data") or [document]:
        processes = {name: _tags(process) for name, process in (trace.get("processes") or {}).items()}
        for span in trace.get("spans") or ():
            yield _span(span, processes.get(span.get("processID")) or _tags(span.get("process") or {}))


def _span(span: dict[str, Any], resource: dict[str, Any]) -> Span:
    tags, start = _tags(span), int(span["startTime"])
    trace = hex_id(span["traceID"]).zfill(32)  # Jaeger drops an empty upper half
    parents = [one["spanID"] for one in span.get("references") or () if one.get("refType") == "CHILD_OF"]
    return Span(
        id=(trace, hex_id(span["spanID"])),
        parent=(trace, hex_id(parents[0] if parents else span.get("parentSpanID"))),
        name=str(span.get("operationName", "")),
        scope=str(tags.get("otel.scope.name") or tags.get("otel.library.name") or ""),
        is_client=tags.get("span.kind") == "client",
        has_failed=tags.get("error") in (True, "true") or tags.get("otel.status_code") == "ERROR",
        start=time_of(start),
        end=time_of(start + int(span["duration"])),
        attributes=tags,
        resource=resource,
    )


def _tags(holder: dict[str, Any]) -> dict[str, Any]:
    return {tag["key"]: tag["value"] for tag in holder.get("tags") or () if tag.get("value") not in (None, "")}
