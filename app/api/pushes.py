"""`POST /loads/KIND`, and what has become of the pushes."""

import hashlib
import time
from collections import Counter, defaultdict
from enum import StrEnum
from threading import Condition
from typing import Annotated, Any, Literal

from anyio import CapacityLimiter, to_thread
from cachetools import TTLCache, cached
from fastapi import APIRouter, Header, HTTPException, Request, Response
from pydantic import BaseModel, Field

from app.api.callers import Caller, Reader, writing_token
from app.exports.plain import as_json
from ingest.files.pushed import PushReader
from models.core.home import Home
from models.core.kinds import KINDS, Kind
from models.core.settings.api import Api
from models.operations.api import batching
from models.operations.api.inbox import Inbox, Key, Push, held
from models.operations.api.rights import as_their_own, require_rates
from models.operations.api.tokens import Token
from models.published.snapshot import Snapshot

PushedKind = StrEnum("PushedKind", batching.KINDS)  # type: ignore[misc]
_JSON_TYPES = {"number": "number", "money": "number", "integer": "integer", "boolean": "boolean"}
_AT_ONCE = 64


class Accepted(BaseModel):
    id: str
    rows: int
    is_repeat: bool = Field(description="Its Idempotency-Key was seen before, so nothing more was stored.")
    ignored_columns: list[str] = Field(description="Goodspend has no such columns. Check their spelling.")


class _Desk:
    def __init__(self, home: Home) -> None:
        self.reader, self.inbox = PushReader(), Inbox(home)
        # Each token has its own threads. Bad rows are slow to refuse, and one sender's must not hold up the others.
        self.threads = defaultdict[str, CapacityLimiter](lambda: CapacityLimiter(_AT_ONCE))
        self._limits: TTLCache[None, Api] = TTLCache(1, ttl=1)
        # Finding out whether anything has changed takes a lock that every page needs too.
        recent = cached(TTLCache[object, Snapshot](100, ttl=0.05), lambda one: one.token.teams, condition=Condition())
        self._snapshot_of = recent(Caller.snapshot)
        self._second, self._counts = 0, Counter[str]()

    async def limits(self, caller: Caller) -> Api:
        if (limits := self._limits.get(None)) is None:
            limits = self._limits[None] = (await to_thread.run_sync(caller.snapshot)).settings.api
        return limits

    def count(self, token: Token, most: int) -> None:
        if (second := int(time.monotonic())) != self._second:
            self._second, self._counts = second, Counter()
        self._counts[token.name] += 1
        if self._counts[token.name] > most:
            raise HTTPException(
                429,
                f"A token may push {most:,} times a second (pushes_per_second under [api]). "
                "Send this one again in a second, or put several rows in a push.",
                {"Retry-After": "1"},
            )

    def take(self, caller: Caller, kind: str, body: bytes, form: Literal["json", "csv"], key: str | None) -> Accepted:
        token, snapshot = writing_token(caller), self._snapshot_of(caller)
        pushed = self.reader.read(body, form, kind, snapshot.settings)
        push = Push(token.name, token.teams, kind, as_their_own(snapshot, kind, pushed.rows))
        require_rates(snapshot, push.rows)
        keyed = Key(key, hashlib.sha256(kind.encode() + body).hexdigest()) if key else None
        kept = self.inbox.accept(push, keyed, snapshot.settings.api.max_waiting_mb)
        return Accepted(id=kept, rows=len(push.rows), is_repeat=kept != push.id, ignored_columns=pushed.ignored_columns)


def router(home: Home) -> APIRouter:
    routes, desk = APIRouter(tags=["Pushes"]), _Desk(home)

    @routes.post("/loads/{kind}", status_code=202, operation_id="push", openapi_extra=_body_described())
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
        token, limits = writing_token(caller), await desk.limits(caller)
        desk.count(token, limits.pushes_per_second)
        if request.query_params:
            raise HTTPException(400, "A push takes no query parameters. Put every value in its rows.")
        media, encoding = request.headers.get("content-type", ""), request.headers.get("content-encoding", "identity")
        if media.startswith("multipart/") or encoding != "identity":
            raise HTTPException(400, "Send the rows as the body itself, neither compressed nor as a form's file.")
        body = await _body_of(request, limits.max_body_mb)
        # curl calls any body a form unless told otherwise, so the first character decides.
        is_json = "json" in media or body.lstrip()[:1] in b"{["
        form: Literal["json", "csv"] = "json" if is_json else "csv"
        return await to_thread.run_sync(
            desk.take, caller, kind.value, body, form, key, limiter=desk.threads[token.name]
        )

    @routes.get("/pushes", operation_id="pushes")
    def pushes(caller: Reader) -> Response:
        """Accepted pushes that are waiting, or were set aside, with the reason. A team's token sees its own."""
        caller.snapshot()  # turns away whoever may not read
        return Response(as_json(held(home, caller.token)), media_type="application/json")

    return routes


async def _body_of(request: Request, most_mb: float) -> bytes:
    body, declared = bytearray(), int(request.headers.get("content-length", 0))
    if declared <= most_mb * 1e6:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most_mb * 1e6:
                break
        else:
            return bytes(body)
    raise HTTPException(
        413, f"A push may be {most_mb:g} MB (max_body_mb under [api]). Split it, or load it with `goodspend load`."
    )


def _body_described() -> dict[str, Any]:
    row, text = {"anyOf": [_row_described(KINDS[kind]) for kind in batching.KINDS]}, {"schema": {"type": "string"}}
    rows = {"schema": {"oneOf": [row, {"type": "array", "items": row}]}}
    content = {"application/json": rows, "application/x-ndjson": text, "text/csv": text}
    return {"requestBody": {"required": True, "content": content}}


def _row_described(kind: Kind) -> dict[str, Any]:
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
