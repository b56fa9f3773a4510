"""OTLP's protobuf messages in the shape of its JSON."""

from typing import Any

from google.protobuf.message import Message
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from ingest.sources.traces.otlp import Document


def parse(content: bytes, signal: str) -> Document:
    request = ExportTraceServiceRequest if signal == "traces" else ExportLogsServiceRequest
    return _as_json(request.FromString(content))


def _as_json(message: Any) -> dict[str, Any]:
    """Protobuf's own `MessageToDict` is slower, and writes ids in base 64 where OTLP has hex."""
    found = {}
    for field, value in message.ListFields():
        if field.message_type:
            value = _as_json(value) if isinstance(value, Message) else [*map(_as_json, value)]
        found[field.json_name] = value.hex() if isinstance(value, bytes) else value
    return found
