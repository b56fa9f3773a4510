"""Takes OTLP over HTTP on the port given, and appends each batch to spans.jsonl as JSON."""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def do_POST(self):
        batch = ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["Content-Length"])))
        with Path("spans.jsonl").open("a") as file:
            file.write(json.dumps(MessageToDict(batch)) + "\n")
        self.do_GET()


HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
