"""OTLP's protobuf messages in the shape of its JSON, with only the fields that are read."""

from typing import Any

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from ingest.sources.traces.otlp import Document

_SCALARS = {f"{kind}_value": f"{kind}Value" for kind in ("string", "int", "double", "bool")}


def traces(content: bytes) -> Document:
    groups = [
        {
            "resource": _attributes(group.resource),
            "scopeSpans": [
                {"scope": {"name": scope.scope.name}, "spans": [*map(_span, scope.spans)]}
                for scope in group.scope_spans
            ],
        }
        for group in ExportTraceServiceRequest.FromString(content).resource_spans
    ]
    return {"resourceSpans": groups}


def logs(content: bytes) -> Document:
    groups = [
        {
            "resource": _attributes(group.resource),
            "scopeLogs": [{"logRecords": [*map(_record, scope.log_records)]} for scope in group.scope_logs],
        }
        for group in ExportLogsServiceRequest.FromString(content).resource_logs
    ]
    return {"resourceLogs": groups}


def _span(span: Any) -> dict[str, Any]:
    return {
        **_ids(span),
        **_attributes(span),
        "parentSpanId": span.parent_span_id.hex(),
        "name": span.name,
        "traceState": span.trace_state,
        "startTimeUnixNano": span.start_time_unix_nano,
        "endTimeUnixNano": span.end_time_unix_nano,
        "status": {"code": span.status.code},
        "events": [_attributes(event) | {"timeUnixNano": event.time_unix_nano} for event in span.events],
        "links": [*map(_ids, span.links)],
    }


def _record(record: Any) -> dict[str, Any]:
    return {
        **_ids(record),
        **_attributes(record),
        "eventName": record.event_name,
        "body": _value(record.body),
        "timeUnixNano": record.time_unix_nano,
        "observedTimeUnixNano": record.observed_time_unix_nano,
    }


def _ids(message: Any) -> dict[str, Any]:
    return {"traceId": message.trace_id.hex(), "spanId": message.span_id.hex()}


def _attributes(message: Any) -> dict[str, Any]:
    return {"attributes": [{"key": pair.key, "value": _value(pair.value)} for pair in message.attributes]}


def _value(value: Any) -> dict[str, Any]:
    kind = value.WhichOneof("value")
    return {_SCALARS[kind]: getattr(value, kind)} if kind in _SCALARS else {}
