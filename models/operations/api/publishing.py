"""From the inbox to the warehouse, exactly once.

Before a load is stored, its digest is written on its pushes. They leave the inbox once the warehouse has a load with
that digest, so a kill at any moment neither loses a push nor counts it twice.
"""

import json
import logging
import sqlite3
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import timedelta

import duckdb

from models.core import sql
from models.core.days import now
from models.core.errors import Busy, Refused
from models.core.home import Home
from models.operations.access import team_spellings
from models.operations.api.batching import grouped
from models.operations.api.database import opened, select, transaction
from models.operations.api.inbox import Push, push_of
from models.operations.api.rights import authorize
from models.operations.api.spans import check_calls
from models.operations.writer import BUILD_FAILED, Writer, open_writer
from models.published.snapshot import Snapshot
from models.warehouse.batch import Batch
from models.warehouse.connection import DISK_ERRORS
from models.warehouse.spans import BadTraces

log = logging.getLogger("goodspend")
_MAX_BATCH_BYTES = 30_000_000
_BISECT_S = 20
"""How long to bisect a failing batch for its bad pushes. After that, what still fails is set aside whole."""
_SYSTEM_ERRORS = (*DISK_ERRORS, duckdb.OutOfMemoryException, MemoryError, sqlite3.Error)


def keep_publishing(home: Home) -> None:
    """Publishes the first push after an idle period at once, and later ones every `publish_every_s`."""
    while True:
        pause_s, started = 1.0, time.monotonic()
        try:
            if _has_waiting(home):
                publish_waiting(home)
                if not _has_waiting(home, _MAX_BATCH_BYTES):
                    pause_s = home.settings().api.publish_every_s - (time.monotonic() - started)
        except Busy:  # another writer, such as a settings preview, has the lock
            pass
        except Exception as error:
            pause_s = 15
            log.error(
                "Pushes are kept, but cannot be published yet. %s", error, exc_info=not isinstance(error, Refused)
            )
        time.sleep(max(pause_s, 1))


def publish_waiting(home: Home, *, with_set_aside: bool = False) -> None:
    with open_writer(home) as writer, opened(home) as inbox:
        before = writer.catch_up()  # if this fails, no push is to blame
        if with_set_aside:
            inbox.execute("update pushes set refusal = null where refusal is not null")
        publisher = _Round(writer, inbox, before)
        publisher.delete_stored()
        publisher.publish()
        expired = now() - timedelta(hours=writer.settings.api.key_hours)
        inbox.execute("delete from keys where received_at < ?", [expired.isoformat()])


def _has_waiting(home: Home, min_bytes: int = 0) -> bool:
    return any(size > min_bytes for (size,) in select(home, "select total(size) from pushes where refusal is null"))


@dataclass
class _Round:
    writer: Writer
    inbox: sqlite3.Connection
    before: Snapshot
    bisect_until: float = 0
    views: dict[frozenset[str], Snapshot] = field(default_factory=dict)

    def publish(self) -> None:
        loads = self._store_waiting(self.writer.commit)
        try:
            if loads:
                self.writer.publish()
        except _SYSTEM_ERRORS:
            raise
        except Exception:
            # Some push breaks the build. To find it, each part is now built before it is committed.
            self.writer.stored[:] = loads
            if not self.writer.undo_stored_loads():
                raise
            self.writer.publish()
            self._store_waiting(lambda: self.writer.transaction(build_first=True))
        self.delete_stored()

    def delete_stored(self) -> None:
        tried = [batch for (batch,) in self.inbox.execute("select distinct batch from pushes where batch is not null")]
        stored = "select digest from raw.loads where digest in (select unnest(?)) and undone_by is distinct from ?"
        found = self.writer.con.execute(stored, [tried, BUILD_FAILED]).fetchall() if tried else []
        with transaction(self.inbox):
            self.inbox.execute(f"delete from pushes where batch in ({', '.join('?' * len(found))})", [*sum(found, ())])

    def _store_waiting(self, commit: Callable[[], AbstractContextManager[None]]) -> list[int]:
        oldest = self.inbox.execute(
            """select * from pushes where rowid in (
                select rowid from (
                    select rowid, sum(size) over (order by rowid) - size as before from pushes where refusal is null
                ) where before < ?
            ) order by rowid""",
            [_MAX_BATCH_BYTES],
        ).fetchall()
        self.bisect_until = time.monotonic() + _BISECT_S
        groups = grouped([*map(push_of, oldest)])
        return self._store(groups, commit) if groups else []

    def _store(self, groups: list[list[Push]], commit: Callable[[], AbstractContextManager[None]]) -> list[int]:
        """Stores all in one transaction. If that fails, bisects down to the bad push."""
        digests = [f"pushes {uuid.uuid4().hex}" for _ in groups]
        self._update("batch", [(digest, push.id) for digest, one in zip(digests, groups, strict=True) for push in one])
        try:
            with commit():
                return [self._add(pushes, digest) for pushes, digest in zip(groups, digests, strict=True)]
        except _SYSTEM_ERRORS:
            raise
        except Exception as error:
            if len(groups) > 1:
                halves = [groups[: len(groups) // 2], groups[len(groups) // 2 :]]
            elif isinstance(error, BadTraces) and (rest := self._without(groups[0], error)) != groups[0]:
                halves = [[rest]] if rest else []
            elif len(pushes := groups[0]) > 1 and time.monotonic() < self.bisect_until:
                halves = [[pushes[: len(pushes) // 2]], [pushes[len(pushes) // 2 :]]]
            else:
                self._set_aside(pushes, error)
                return []
        return [load for half in halves for load in self._store(half, commit)]

    def _add(self, pushes: Sequence[Push], digest: str) -> int:
        import pyarrow as pa

        first, rows = pushes[0], [row for push in pushes for row in push.rows]
        theirs = self.views.setdefault(first.teams, self.before.for_teams(first.teams)) if first.teams else None
        if theirs and first.kind != "spans":  # again, since a bill or a setting may have changed the team's rights
            authorize(theirs, first.kind, rows)
        columns = dict.fromkeys(name for row in rows for name in row)
        table = pa.table({name: pa.array([row.get(name) for row in rows], pa.string()) for name in columns})
        if first.teams and first.kind != "outcomes":
            settings = self.writer.settings
            assigned = {name: settings.service(name or "").team for name in {row.get("service") for row in rows}}
            payers = [row.get("team") or assigned[row.get("service")] or min(first.teams) for row in rows]
            spellings = {payer: team_spellings(settings, payer) for payer in {*payers}}
            table = table.append_column("sent_by", pa.array([spellings[payer] for payer in payers]))
        name = f"{len(pushes):,} pushes" if len(pushes) > 1 else "a push"
        batch = Batch(first.kind, table, name, f"push:{first.token}", digest, adds=first.kind == "outcomes")
        if first.kind == "spans":
            batch = replace(batch, kind="requests", holds_spans=True)
        home = replace(self.writer.home, actor=f"token {first.token}")
        [receipt] = replace(self.writer, home=home, stored=[], teams=first.teams).add_all([batch])
        if theirs and batch.holds_spans:
            check_calls(self.writer.con, theirs, receipt.id)
        return receipt.id

    def _without(self, pushes: list[Push], error: BadTraces) -> list[Push]:
        """Moves the spans of bad traces to pushes of their own, sets those aside, and returns the rest."""
        rest, refusal = [], str(error)
        with transaction(self.inbox):
            for push in pushes:
                good = [row for row in push.rows if row["trace_id"] not in error.reasons]
                if len(good) < len(push.rows):
                    bad = json.dumps([row for row in push.rows if row["trace_id"] in error.reasons])
                    values = {"id": push.id, "new_id": uuid.uuid4().hex, "good": json.dumps(good), "bad": bad}
                    for statement in sql.text("operations/api/split_push").split(";"):
                        self.inbox.execute(statement, values | {"refusal": refusal})
                rest += [replace(push, rows=good)] if good else []
        log.warning("Set aside %d traces of the token %s. %s", len(error.reasons), pushes[0].token, refusal)
        return rest

    def _set_aside(self, pushes: Sequence[Push], error: Exception) -> None:
        is_refusal = isinstance(error, Refused)
        reason = str(error) if is_refusal else "The ledger could not be built with it. The server's log says why."
        self._update("refusal", [(reason, push.id) for push in pushes])
        message = "Set aside %d of the token %s's pushes; `goodspend pushes` lists them. %s"
        log.warning(message, len(pushes), pushes[0].token, reason, exc_info=not is_refusal)

    def _update(self, column: str, values: list[tuple[str, str]]) -> None:
        with transaction(self.inbox):
            self.inbox.executemany(f"update pushes set {column} = ? where id = ?", values)
