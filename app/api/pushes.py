"""`POST /loads/KIND`, and the list of unpublished pushes."""

from enum import StrEnum
from typing import Annotated, Any

from fastapi import APIRouter, Header, HTTPException, Request, Response

from app.api.callers import Reader, writing_token
from app.api.push_handler import Accepted, PushHandler
from app.exports.plain import as_json
from ingest.files.pushed import Body
from models.core.home import Home
from models.core.kinds import KINDS, Kind
from models.operations.api import batching
from models.operations.api.inbox import queued

PushedKind = StrEnum("PushedKind", batching.KINDS)  # type: ignore[misc]
_JSON_TYPES = {"number": "number", "money": "number", "integer": "integer", "boolean": "boolean"}
_TOO_LARGE = "A push may be {:g} MB (max_body_mb under [api]). Split it, or load it with `goodspend load`."


def router(home: Home) -> APIRouter:
    routes, handler = APIRouter(tags=["Pushes"]), PushHandler(home)

    @routes.post("/loads/{kind}", status_code=202, operation_id="push", openapi_extra=_body_schema())
    async def push(
        request: Request,
        caller: Reader,
        kind: PushedKind,
        key: Annotated[
            str | None, Header(alias="Idempotency-Key", max_length=255, description="Makes a repeat harmless.")
        ] = None,
    ) -> Accepted:
        """202 means that every row is checked and safe on disk. Rows are published in batches, within a minute.

        Counts of outcomes add up. Beyond the limits under `[api]` the answer is 413, 429 or 503.
        """
        token, settings = writing_token(caller), await handler.settings(caller)
        handler.rate_limit(token, settings.api.pushes_per_second)
        if request.query_params:
            raise HTTPException(400, "A push takes no query parameters. Put every value in its rows.")
        media, encoding = request.headers.get("content-type", ""), request.headers.get("content-encoding", "identity")
        if media.startswith("multipart/") or encoding != "identity":
            raise HTTPException(400, "Send the rows as the request body, not compressed or as a form upload.")
        body = await read_body(request, settings.api.max_body_mb, _TOO_LARGE)
        # curl sends a form's content type by default, so the first character decides.
        is_json = "json" in media or body.lstrip()[:1] in b"{["
        return await handler.handle(caller, Body(body, "json" if is_json else "csv", kind.value, settings), key)

    @routes.get("/pushes", operation_id="pushes")
    def pushes(caller: Reader) -> Response:
        """Accepted pushes that are waiting, or were set aside, with the reason. A team's token sees its own."""
        caller.snapshot(wait=False)  # rejects a caller who may not read
        return Response(as_json(queued(home, caller.token)), media_type="application/json")

    return routes


async def read_body(request: Request, max_mb: float, too_large: str) -> bytes:
    body, declared = bytearray(), int(request.headers.get("content-length", 0))
    if declared <= max_mb * 1e6:
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_mb * 1e6:
                break
        else:
            return bytes(body)
    raise HTTPException(413, too_large.format(max_mb))


def _body_schema() -> dict[str, Any]:
    row, text = {"anyOf": [_row_schema(KINDS[kind]) for kind in batching.KINDS]}, {"schema": {"type": "string"}}
    rows = {"schema": {"oneOf": [row, {"type": "array", "items": row}]}}
    content = {"application/json": rows, "application/x-ndjson": text, "text/csv": text}
    return {"requestBody": {"required": True, "content": content}}


def _row_schema(kind: Kind) -> dict[str, Any]:
    properties = {
        column.name: {"type": _JSON_TYPES.get(column.type, "string")}
        | ({"format": "date-time"} if column.type == "time" else {})
        | ({"enum": list(column.choices)} if column.choices else {})
        for column in kind.columns
    }
    required = [column.name for column in kind.columns if column.required]
    needs = [{"anyOf": [{"required": [name]} for name in group]} for group in (*kind.one_of, *kind.needs)]
    row = {"title": kind.name, "type": "object", "properties": properties, "required": required}
    return row | ({"allOf": needs} if needs else {})
