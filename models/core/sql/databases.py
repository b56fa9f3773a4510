"""In-memory databases that serve one user after another, and never two at once.

Starting DuckDB and defining the macros takes 30 to 40 ms, which is longer than most users' queries.
"""

import threading
import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import duckdb

from models.core import sql
from models.core.sql import Connection, literal

_MOST_SPARE = 2
_MOST_USES = 50
"""DuckDB remembers something of every Parquet file that it has read, and forgets it only when it closes."""


class Database(NamedTuple):
    con: Connection
    earlier_uses: int = 0


class Databases:
    """For one kind of work. All that a user finds of the one before is the macros and the global settings."""

    def __init__(self) -> None:
        self._spare: deque[Database] = deque(maxlen=_MOST_SPARE)
        self._lent: dict[Database, weakref.ref[object]] = {}
        self._lock = threading.Lock()

    def take(self) -> Database:
        with self._lock:
            for database in [one for one, user in self._lent.items() if user() is None]:
                del self._lent[database]
                self._spare.append(database)
            taken = self._spare.pop() if self._spare else None
        if taken and taken.earlier_uses < _MOST_USES:
            with suppress(duckdb.Error):  # an internal error leaves a database unusable
                _empty(taken.con)
                return Database(taken.con, taken.earlier_uses + 1)
        return Database(duckdb.connect())

    def give_back_after(self, user: object, database: Database) -> None:
        """It can be taken again once nothing refers to the user any more."""
        with self._lock:
            self._lent[database] = weakref.ref(user)

    @contextmanager
    def job(self, memory_mb: int, spill: Path, is_small: bool = False) -> Iterator[Database]:
        """With a cursor of its own, so that its variables and temporary tables end with it."""
        database, is_reusable = self.take(), False
        try:
            with closing(database.con.cursor()) as cursor:
                cursor.execute(f"set memory_limit = '{memory_mb}MB'; set temp_directory = {literal(spill)}")
                sql.run(cursor, "set enable_progress_bar = false")
                fit_threads(cursor, is_small)
                yield database._replace(con=cursor)
            with suppress(duckdb.Error):
                _empty(database.con)  # now, so that no file stays open
                is_reusable = not spill.exists()  # a folder that DuckDB has spilled to can never be changed
        finally:
            if is_reusable:
                self._spare.append(database)
            else:
                database.con.close()


def fit_threads(con: Connection, is_small: bool) -> None:
    """On little data, handing work from thread to thread doubles a query's time."""
    sql.run(con, "set threads = 1" if is_small else "reset threads")


def _empty(con: Connection) -> None:
    for (statement,) in sql.run(con, sql.text("core/leftovers")).fetchall():
        sql.run(con, statement)
