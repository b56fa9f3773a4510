"""The durable queue of validated pushes that are not yet published."""

import json
import sqlite3
import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple, TypedDict

from cachetools import TTLCache, cached

from models.core import sql
from models.core.days import now
from models.core.errors import Busy, Command, Refused, Setting
from models.core.home import Folder, Home
from models.core.settings import name_key
from models.operations.access import require_admin
from models.operations.api.database import connect, opened, select, transaction, wrapping_errors
from models.operations.api.tokens import Token, teams_from

Record = dict[str, str]
"""A validated row: its non-empty cells as DuckDB writes them, with times in UTC."""
_KEY_REUSED = "This Idempotency-Key was already used with a different body. Give each push its own key."


class Key(NamedTuple):
    text: str
    digest: str
    """Of the request body."""
    teams: frozenset[str] | None = None
    """The keys of the sender's teams, which differ from the token's spellings if those are aliases."""


@dataclass(frozen=True)
class Push:
    token: str
    teams: frozenset[str] | None
    kind: str
    rows: list[Record]
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


class Queued(TypedDict):
    """The pushes of one token and kind that are in one state, for one reason."""

    token: str
    kind: str
    state: Literal["waiting", "set_aside"]
    pushes: int
    first_at: datetime
    reason: str | None


class Inbox:
    """Stores a server's pushes. For one thread."""

    def __init__(self, home: Folder) -> None:
        self._home = home
        self._bytes_by_sender = cached(TTLCache[object, Counter[str]](1, ttl=1))(self._count_bytes)

    @cached_property
    def _con(self) -> sqlite3.Connection:
        return connect(self._home)

    def accept(self, batch: Sequence[tuple[Push, Key | None]], max_mb: float) -> list[str | Refused]:
        """For each push, the id under which it is stored: its own, or that of the first push with its key.

        They share one commit, so that the disk's latency does not cap the rate.
        """
        wanted = json.dumps([one for push, key in batch for one in _scoped(push, key)])
        pushes: list[tuple[object, ...]] = []
        keys: list[tuple[object, ...]] = []

        def add(push: Push, key: Key | None) -> str | Refused:
            if key and (earlier := [seen[one] for one in _scoped(push, key) if one in seen]):
                return next((first for first, digest in earlier if digest == key.digest), Refused(_KEY_REUSED))
            rows, teams, at = json.dumps(push.rows), json.dumps(push.teams, default=sorted), now().isoformat()
            if used.total() > max_mb * 1e6 or (push.teams and used[teams] > max_mb * 1e6 / 2):
                return Busy(
                    "Too many pushes are waiting or set aside. Send this one again in a minute.",
                    Setting("api", "The limit is max_waiting_mb <how>, of which one team may fill half."),
                    Command("pushes drop", "An admin deletes those that were set aside <how>."),
                )
            used[teams] += len(rows)
            pushes.append((push.id, push.token, teams, push.kind, at, len(rows), None, None, rows))
            if key:
                seen.update(dict.fromkeys(_scoped(push, key), (push.id, key.digest)))
                keys.extend((*one, key.digest, push.id, at) for one in _scoped(push, key))
            return push.id

        with wrapping_errors(self._home), transaction(self._con):
            [found] = self._con.execute(sql.text("operations/api/earlier_keys"), [wanted]).fetchone()
            seen = {(scope, key): (push, digest) for scope, key, push, digest in json.loads(found)}
            used = self._bytes_by_sender()
            results = [add(push, key) for push, key in batch]
            self._insert("pushes", pushes)
            self._insert("keys", keys)
            return results

    def _insert(self, table: str, rows: list[tuple[object, ...]]) -> None:
        if rows:
            cells = ", ".join(f"json_extract(value, '$[{at}]')" for at in range(len(rows[0])))
            self._con.execute(f"insert into {table} select {cells} from json_each(?)", [json.dumps(rows)])

    def _count_bytes(self) -> Counter[str]:
        return Counter(dict(self._con.execute("select teams, sum(size) from pushes group by teams").fetchall()))


def _scoped(push: Push, key: Key | None) -> list[tuple[str, str]]:
    """A key belongs to each of the token's teams, and an admin's to the token's name."""
    if not key:
        return []
    scopes = sorted({f"team:{name_key(team)}" for team in (*(push.teams or ()), *(key.teams or ()))})
    return [(scope, key.text) for scope in scopes or [push.token]]


def push_of(row: sqlite3.Row) -> Push:
    return Push(row["token"], teams_from(row["teams"]), row["kind"], json.loads(row["rows"]), row["id"])


def queued(home: Folder, seen_by: Token | None = None) -> list[Queued]:
    """What is accepted and not yet published. A team's token sees only what its teams sent."""
    query = """
        select token, teams, kind, refusal, count(*) as pushes, min(received_at) as first_at
        from pushes group by token, teams, kind, refusal order by first_at"""
    return [
        Queued(
            token=row["token"],
            kind=row["kind"],
            state="set_aside" if row["refusal"] else "waiting",
            pushes=row["pushes"],
            first_at=datetime.fromisoformat(row["first_at"]),
            reason=row["refusal"],
        )
        for row in select(home, query)
        if not (seen_by and seen_by.teams) or _is_within(teams_from(row["teams"]), seen_by.teams)
    ]


def _is_within(senders: frozenset[str] | None, teams: frozenset[str]) -> bool:
    return senders is not None and {*map(name_key, senders)} <= {*map(name_key, teams)}


def drop_set_aside(home: Home, token: str | None) -> int:
    require_admin(home)
    chosen = "from pushes where refusal is not null and token = coalesce(?, token)"
    with opened(home) as con, transaction(con):
        con.execute(f"delete from keys where push in (select id {chosen})", [token])
        return con.execute(f"delete {chosen}", [token]).rowcount
