"""The OTLP/HTTP receiver: `POST /v1/traces` and `/v1/logs`."""

import gzip
import io
import logging
import zlib
from collections import Counter
from collections.abc import Mapping
from functools import partial

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, HTTPException, Request, Response
from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from app.api.batcher import Batcher
from app.api.callers import Caller, caller_of, writing_token
from app.api.push_handler import PushHandler
from app.api.pushes import read_body
from app.api.reports import for_route
from ingest.files.pushed import Unreadable
from ingest.sources.traces.exports import Export, Signal, Spans, decode, read_exports
from models.core.errors import Busy, Refused
from models.core.home import Home
from models.core.settings import Settings
from models.operations.access import Forbidden
from models.operations.api.inbox import Inbox, Push
from models.operations.api.spans import filter_spans

log = logging.getLogger("goodspend")
_JSON, _PROTOBUF = "application/json", "application/x-protobuf"
_RETRY_SOON = {"Retry-After": "2"}
"""An SDK gives up on an export after 10 seconds, so it would not wait for longer."""
_TOO_LARGE = "An export may be {:g} MB once unzipped (max_otlp_mb under [api]). Lower the exporter's batch size."


def router(home: Home) -> APIRouter:
    routes, receiver = APIRouter(include_in_schema=False), Receiver(home)
    for signal in ("traces", "logs"):
        routes.add_api_route(f"/v1/{signal}", partial(receiver.export, signal), methods=["POST"])
    return routes


class Receiver:
    def __init__(self, home: Home) -> None:
        self._pushes, self._inbox = PushHandler(home), Inbox(home)
        self._workers = CapacityLimiter(2)  # bounds the memory of unzipped bodies
        self._validate, self._store = Batcher(read_exports, max_sleep_s=0.2), Batcher(self._store_all)

    async def export(self, signal: Signal, request: Request) -> Response:
        media = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        try:
            return _response(media, 200, _result(signal, await self._receive(request, signal, media)))
        except HTTPException as error:
            headers = _RETRY_SOON if error.status_code == 503 else error.headers
            return _response(media, error.status_code, Status(message=error.detail), headers)
        except Unreadable as error:
            return _response(media, 400, Status(message=for_route(error)))
        except Busy as error:
            return _response(media, 503, Status(message=for_route(error)), _RETRY_SOON)
        except Exception as error:  # exporters retry a 503, but drop their data after a 500
            log.error("An OTLP export was not stored. %s", error, exc_info=not isinstance(error, Refused))
            return _response(media, 503, Status(message="Nothing was stored. The log says why."), _RETRY_SOON)

    async def _receive(self, request: Request, signal: Signal, media: str) -> list[Refused]:
        """Returns an error for each rejected span, once the others are on disk."""
        caller = await caller_of(request)
        token, settings = writing_token(caller), await self._pushes.settings(caller)
        self._pushes.rate_limit(token, settings.api.pushes_per_second)
        encoding = request.headers.get("content-encoding", "identity").lower()
        if media not in (_JSON, _PROTOBUF) or encoding not in ("identity", "gzip"):
            raise HTTPException(415, f"Send {_PROTOBUF} or {_JSON}, plain or with gzip. There is no gRPC.")
        body = await read_body(request, settings.api.max_otlp_mb, _TOO_LARGE)
        export = await to_thread.run_sync(_decode, body, encoding, signal, media, settings, limiter=self._workers)
        if not export.spans:
            return []
        rows = await self._validate(export)
        kept, errors = await self._screen(caller, rows)
        if any(isinstance(error, Forbidden) for error in errors):  # edited settings may allow them, once built
            await self._pushes.rebuild(caller)
            kept, errors = await self._screen(caller, rows)
        if kept:
            await self._store((Push(token.name, token.teams, "spans", kept), settings))
        if errors:
            log.warning("Rejected %d of the token %s's spans. %s", len(errors), token.name, errors[0])
        return errors

    async def _screen(self, caller: Caller, rows: Spans) -> tuple[Spans, list[Refused]]:
        return await to_thread.run_sync(lambda: filter_spans(caller.snapshot(wait=False), rows), limiter=self._workers)

    def _store_all(self, batch: list[tuple[Push, Settings]]) -> list[str | Refused]:
        return self._inbox.accept([(push, None) for push, _ in batch], batch[-1][1].api.max_waiting_mb)


def _decode(body: bytes, encoding: str, signal: Signal, media: str, settings: Settings) -> Export:
    if encoding == "gzip":
        limit = int(settings.api.max_otlp_mb * 1e6)
        try:
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(limit + 1)
        except (OSError, EOFError, zlib.error):
            raise Unreadable("The body is not gzip, as its Content-Encoding says, or it is cut off.") from None
        if len(body) > limit:
            raise HTTPException(413, _TOO_LARGE.format(settings.api.max_otlp_mb))
    return decode(body, signal, media == _JSON, settings)


def _result(signal: Signal, errors: list[Refused]) -> Message:
    response = ExportTraceServiceResponse() if signal == "traces" else ExportLogsServiceResponse()
    if errors:
        setattr(
            response.partial_success, "rejected_spans" if signal == "traces" else "rejected_log_records", len(errors)
        )
        causes = " ".join(cause for cause, _ in Counter(map(for_route, errors)).most_common(3))
        response.partial_success.error_message = causes.encode(errors="replace").decode()
    return response


def _response(media: str, status: int, message: Message, headers: Mapping[str, str] | None = None) -> Response:
    if media == _PROTOBUF:
        return Response(message.SerializeToString(), status, headers, _PROTOBUF)
    return Response(MessageToJson(message, indent=None), status, headers, _JSON)
