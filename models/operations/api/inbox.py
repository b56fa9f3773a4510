"""Where a checked push waits, safe on disk, until it is published."""

import json
import sqlite3
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple, TypedDict

from cachetools import TTLCache, cached

from models.core import sql
from models.core.days import now
from models.core.errors import Busy, Refused
from models.core.home import Folder, Home
from models.operations.access import require_admin
from models.operations.api.database import connect, opened, refusing_faults, transaction
from models.operations.api.tokens import Token, teams_from

Record = dict[str, str]
"""A checked row: its filled cells as DuckDB writes them, with times in UTC."""


class Key(NamedTuple):
    text: str
    digest: str
    """Of what was sent with it."""


@dataclass(frozen=True)
class Push:
    token: str
    teams: frozenset[str] | None
    kind: str
    rows: list[Record]
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


class Held(TypedDict):
    """The pushes of one token and kind that are in one state, for one reason."""

    token: str
    kind: str
    state: Literal["waiting", "set_aside"]
    pushes: int
    first_at: datetime
    reason: str | None


@dataclass
class _New:
    """The rows of one commit."""

    earlier: dict[tuple[str, str], tuple[str, str]]
    """By token and key, the first push and its digest."""
    pushes: list[tuple[object, ...]] = field(default_factory=list)
    keys: list[tuple[object, ...]] = field(default_factory=list)

    def take(self, push: Push, key: Key | None, most_mb: float, waiting_bytes: int) -> str | Refused:
        if key and (first := self.earlier.get((push.token, key.text))):
            if first[1] == key.digest:
                return first[0]
            return Refused("This Idempotency-Key was sent before with another body. Give each push a key of its own.")
        if waiting_bytes > most_mb * 1e6:
            return Busy(
                f"Over {most_mb:g} MB of pushes are waiting to be published (max_waiting_mb under [api]). "
                "Send this one again in a minute."
            )
        rows, teams, at = json.dumps(push.rows), json.dumps(push.teams, default=sorted), now().isoformat()
        self.pushes.append((push.id, push.token, teams, push.kind, at, len(rows), None, None, rows))
        if key:
            self.earlier[push.token, key.text] = push.id, key.digest
            self.keys.append((push.token, *key, push.id, at))
        return push.id


class Inbox:
    """A server's way in, for one thread."""

    def __init__(self, home: Folder) -> None:
        self._home = home
        self._waiting_bytes = cached(TTLCache[object, int](1, ttl=1))(self._count_bytes)

    @cached_property
    def _con(self) -> sqlite3.Connection:
        return connect(self._home)

    def accept(self, arrived: Sequence[tuple[Push, Key | None]], most_mb: float) -> list[str | Refused]:
        """For each, the id under which it is kept: its own, or that of the first push with its key.

        They share one commit, so that the disk's latency does not cap the rate.
        """
        asked = json.dumps([(push.token, key.text) for push, key in arrived if key])
        with refusing_faults(self._home), transaction(self._con):
            [found] = self._con.execute(sql.text("operations/api/earlier_keys"), [asked]).fetchone()
            new = _New({(token, key): (push, digest) for token, key, push, digest in json.loads(found)})
            answers = [new.take(push, key, most_mb, self._waiting_bytes()) for push, key in arrived]
            self._insert("pushes", new.pushes)
            self._insert("keys", new.keys)
            return answers

    def _insert(self, table: str, rows: list[tuple[object, ...]]) -> None:
        if rows:
            cells = ", ".join(f"json_extract(value, '$[{at}]')" for at in range(len(rows[0])))
            self._con.execute(f"insert into {table} select {cells} from json_each(?)", [json.dumps(rows)])

    def _count_bytes(self) -> int:
        return int(self._con.execute("select total(size) from pushes where refusal is null").fetchone()[0])


def push_of(row: sqlite3.Row) -> Push:
    return Push(row["token"], teams_from(row["teams"]), row["kind"], json.loads(row["rows"]), row["id"])


def held(home: Folder, seen_by: Token | None = None) -> list[Held]:
    """What is accepted and not yet published. A team's token sees only what it sent."""
    if not home.api_file.exists():
        return []
    with opened(home) as con:
        found = con.execute("""
            select token, teams, kind, refusal, count(*) as pushes, min(received_at) as first_at
            from pushes group by token, teams, kind, refusal order by first_at""").fetchall()
    return [
        Held(
            token=row["token"],
            kind=row["kind"],
            state="set_aside" if row["refusal"] else "waiting",
            pushes=row["pushes"],
            first_at=datetime.fromisoformat(row["first_at"]),
            reason=row["refusal"],
        )
        for row in found
        if not (seen_by and seen_by.teams) or (row["token"], teams_from(row["teams"])) == (seen_by.name, seen_by.teams)
    ]


def drop_set_aside(home: Home, token: str | None) -> int:
    require_admin(home)
    chosen = "from pushes where refusal is not null and token = coalesce(?, token)"
    with opened(home) as con, transaction(con):
        con.execute(f"delete from keys where push in (select id {chosen})", [token])
        return con.execute(f"delete {chosen}", [token]).rowcount
