"""Takes pushes: counts them, checks them and puts them in the inbox, many at a time."""

import hashlib
import time
from collections import Counter, defaultdict
from typing import NamedTuple

from anyio import CapacityLimiter, to_thread
from cachetools import TTLCache
from fastapi import HTTPException
from pydantic import BaseModel, Field

from app.api.callers import Caller, writing_token
from app.api.together import Together
from ingest.files.pushed import Body, Pushed, PushReader
from models.core.errors import Refused
from models.core.home import Home
from models.core.settings import Settings
from models.operations.api.inbox import Inbox, Key, Push
from models.operations.api.limits import check_limits
from models.operations.api.rights import authorize
from models.operations.api.tokens import Token
from models.published.snapshot import Snapshot

AT_ONCE = 64


class Accepted(BaseModel):
    id: str
    rows: int
    is_repeat: bool = Field(description="Its Idempotency-Key was seen before, so nothing more was stored.")
    ignored_columns: list[str] = Field(description="Goodspend has no such columns. Check their spelling.")


class _Arrival(NamedTuple):
    caller: Caller
    body: Body
    key: str | None
    pushed: Pushed | None = None
    """Set once it has been read."""


class Desk:
    def __init__(self, home: Home) -> None:
        self._reader, self._inbox = PushReader(), Inbox(home)
        self._take = Together(self._take_all, longest_rest_s=0.03)
        self._settings_of = Together(self._current_settings)
        self._settings: TTLCache[None, Settings] = TTLCache(1, ttl=1)
        # Each token has its own threads. Bad rows are slow to refuse, and one sender's must not hold up the others.
        self._threads = defaultdict[str, CapacityLimiter](lambda: CapacityLimiter(AT_ONCE))
        self._second, self._counts = 0, Counter[str]()

    async def settings(self, caller: Caller) -> Settings:
        return self._settings.get(None) or self._settings.setdefault(None, await self._settings_of(caller))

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

    async def take(self, caller: Caller, body: Body, key: str | None) -> Accepted:
        arrival = _Arrival(caller, body, key)
        while isinstance(answer := await self._take(arrival), Body):
            threads = self._threads[writing_token(caller).name]
            pushed = await to_thread.run_sync(self._reader.the_long_way, answer, limiter=threads)
            arrival = arrival._replace(pushed=pushed)
        return answer

    def _current_settings(self, callers: list[Caller]) -> list[Settings]:
        return [callers[0].snapshot().settings] * len(callers)

    def _take_all(self, arrived: list[_Arrival]) -> list[Accepted | Body | Exception]:
        """A body that is not plain comes back, to be read the long way."""
        snapshots = {caller: caller.snapshot() for caller in {one.caller for one in arrived}}
        bodies = [one.body._replace(settings=snapshots[one.caller].settings) for one in arrived]
        answers: list[Accepted | Body | Exception] = [*bodies]
        plain = iter(self._reader.plainly([body for body, one in zip(bodies, arrived, strict=True) if not one.pushed]))
        checked: dict[int, tuple[Push, Key | None]] = {}
        for at, one in enumerate(arrived):
            try:
                if pushed := one.pushed or next(plain):
                    push, _ = checked[at] = _checked(one, pushed, snapshots[one.caller])
                    answers[at] = Accepted(
                        id=push.id, rows=len(push.rows), is_repeat=False, ignored_columns=pushed.ignored_columns
                    )
            except Exception as error:
                answers[at] = error
        kept = self._inbox.accept([*checked.values()], bodies[0].settings.api.max_waiting_mb) if checked else []
        for at, first in zip(checked, kept, strict=True):
            if isinstance(first, Refused):
                answers[at] = first
            elif isinstance(answer := answers[at], Accepted):
                answer.id, answer.is_repeat = first, first != answer.id
        return answers


def _checked(arrival: _Arrival, pushed: Pushed, snapshot: Snapshot) -> tuple[Push, Key | None]:
    token, (content, _, kind, _) = writing_token(arrival.caller), arrival.body
    check_limits(snapshot, kind, pushed.rows)
    push = Push(token.name, token.teams, kind, authorize(snapshot, kind, pushed.rows))
    digest = hashlib.sha256(kind.encode() + content).hexdigest()
    return push, Key(arrival.key, digest, snapshot.teams) if arrival.key else None
