"""The home's `api.sqlite`: opening it, and its part in a backup and a restore."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from models.core import sql
from models.core.errors import Unwritable
from models.core.home import Folder
from models.core.settings import name_key

_BUSY_TIMEOUT_S = 20


def connect(home: Folder) -> sqlite3.Connection:
    """Commits are synced to disk before they return."""
    with wrapping_errors(home):
        home.path.mkdir(parents=True, exist_ok=True)
        con = sqlite3.connect(home.api_file, _BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False)
        con.row_factory = sqlite3.Row
        con.executescript("pragma journal_mode = wal; pragma synchronous = full;" + sql.text("operations/api/schema"))
        if not _version(con):
            con.create_function("name_key", 1, name_key)
            with transaction(con):
                for statement in [] if _version(con) else sql.text("operations/api/migration_1").split(";"):
                    con.execute(statement)
        return con


def _version(con: sqlite3.Connection) -> int:
    return int(con.execute("pragma user_version").fetchone()[0])


@contextmanager
def opened(home: Folder) -> Iterator[sqlite3.Connection]:
    with wrapping_errors(home), closing(connect(home)) as con:
        yield con


def select(home: Folder, query: str, **parameters: object) -> list[sqlite3.Row]:
    """No rows where the home has no such file, which reading must not create."""
    if not home.api_file.exists():
        return []
    with opened(home) as con:
        return con.execute(query, parameters).fetchall()


@contextmanager
def transaction(con: sqlite3.Connection) -> Iterator[None]:
    con.execute("begin immediate")
    with con:
        yield


@contextmanager
def wrapping_errors(home: Folder) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise Unwritable(
            f"Could not use {home.api_file}: {error}. Check the free space and the permissions there. "
            "If the file is damaged, stop the server, move it away and restore a backup."
        ) from None


def copy_to(home: Folder, file: Path) -> None:
    with opened(home) as con, closing(sqlite3.connect(file)) as copy:
        con.backup(copy)


def restore_from(home: Folder, backup: Folder) -> None:
    """Merges, since a running server has the file open, and what it accepted since the backup must not be lost."""
    if not (home.api_file.exists() or backup.api_file.exists()):
        return
    connect(backup).close()
    with opened(home) as con:
        con.execute("attach ? as backup", [str(backup.api_file)])
        con.executescript(sql.text("operations/api/restore_from"))
