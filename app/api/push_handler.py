"""Rate-limits, validates and authorizes pushes, and stores them in the inbox in batches."""

import hashlib
import time
from collections import Counter, defaultdict
from dataclasses import replace

from cachetools import TTLCache
from fastapi import HTTPException
from pydantic import BaseModel, Field

from app.api.batcher import Batcher
from app.api.callers import Caller, writing_token
from ingest.files.pushed import Body, Pushed, read_pushes
from models.core.home import Home
from models.core.settings import Settings
from models.operations.access import Forbidden
from models.operations.api.inbox import Inbox, Key, Push
from models.operations.api.limits import check_limits
from models.operations.api.rights import authorize
from models.operations.api.tokens import Token

_Validated = tuple[Caller, Push, Key | None]


class Accepted(BaseModel):
    id: str
    rows: int
    is_repeat: bool = Field(description="Its Idempotency-Key was seen before, so nothing more was stored.")
    ignored_columns: list[str] = Field(description="Goodspend has no such columns, so they were not stored.")


class PushHandler:
    def __init__(self, home: Home) -> None:
        self._inbox, self._store = Inbox(home), Batcher(self._store_all, max_sleep_s=0.03)
        # One for each token and kind, since bad rows are slow to validate and must delay only their sender.
        self._readers = defaultdict[tuple[str, str], Batcher[Body, Pushed]](lambda: Batcher(read_pushes, 0.03))
        self._read_settings = Batcher[Caller, Settings](
            lambda all_: [all_[0].snapshot(wait=False).settings] * len(all_)
        )
        self.rebuild = Batcher[Caller, object](lambda callers: [callers[0].snapshot()] * len(callers))
        self._settings: TTLCache[None, Settings] = TTLCache(1, ttl=1)
        self._second, self._counts = 0, Counter[str]()

    async def settings(self, caller: Caller) -> Settings:
        return self._settings.get(None) or self._settings.setdefault(None, await self._read_settings(caller))

    def rate_limit(self, token: Token, per_second: int) -> None:
        if (second := int(time.monotonic())) != self._second:
            self._second, self._counts = second, Counter()
        self._counts[token.name] += 1
        if self._counts[token.name] > per_second:
            raise HTTPException(
                429,
                f"A token may push {per_second:,} times a second (pushes_per_second under [api]). "
                "Send this one again in a second, or put several rows in a push.",
                {"Retry-After": "1"},
            )

    async def handle(self, caller: Caller, body: Body, key: str | None) -> Accepted:
        token = writing_token(caller)
        rows, ignored = await self._readers[token.name, body.kind](body)
        push = Push(token.name, token.teams, body.kind, rows)
        keyed = Key(key, hashlib.sha256(body.kind.encode() + body.content).hexdigest()) if key else None
        try:
            stored = await self._store((caller, push, keyed))
        except Forbidden:  # edited settings may allow it, once the ledger is built with them
            await self.rebuild(caller)
            stored = await self._store((caller, push, keyed))
        return Accepted(id=stored, rows=len(rows), is_repeat=stored != push.id, ignored_columns=ignored)

    def _store_all(self, batch: list[_Validated]) -> list[str | Exception]:
        snapshots = {caller: caller.snapshot(wait=False) for caller in {caller for caller, _, _ in batch}}
        errors: dict[int, Exception] = {}
        allowed = []
        for at, (caller, push, key) in enumerate(batch):
            try:
                check_limits(snapshot := snapshots[caller], push.kind, push.rows)
                rows = authorize(snapshot, push.kind, push.rows)
                allowed.append((replace(push, rows=rows), key and key._replace(teams=snapshot.teams)))
            except Exception as error:
                errors[at] = error
        stored = iter(self._inbox.accept(allowed, snapshots[batch[0][0]].settings.api.max_waiting_mb))
        return [errors.get(at) or next(stored) for at in range(len(batch))]
