"""Sending spans to the receiver as an exporter does."""

import base64
import gzip
import json

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.traces.spans import request_of

JSON, PROTOBUF = "application/json", "application/x-protobuf"


def as_protobuf(document):
    def with_base64_ids(part):
        ids = part.keys() & {"traceId", "spanId", "parentSpanId"}
        return part | {key: base64.b64encode(bytes.fromhex(part[key])).decode() for key in ids}

    message = ExportLogsServiceRequest() if "resourceLogs" in document else ExportTraceServiceRequest()
    return ParseDict(json.loads(json.dumps(document), object_hook=with_base64_ids), message).SerializeToString()


def export(client, token, content, media=JSON, *, zipped=False):
    """`content` is a list of spans, or a whole export request."""
    document = content if isinstance(content, dict) else request_of(content)
    body = json.dumps(document).encode() if media == JSON else as_protobuf(document)
    headers = token | {"Content-Type": media} | ({"Content-Encoding": "gzip"} if zipped else {})
    path = "/v1/logs" if "resourceLogs" in document else "/v1/traces"
    return client.post(path, content=gzip.compress(body) if zipped else body, headers=headers)
