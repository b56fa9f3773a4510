"""The DuckDB database in which tables are validated."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from zoneinfo import ZoneInfo

import duckdb

from ingest.files.scratch import scratch_file
from ingest.files.times import daily_offsets
from models.core.sql import Connection, Row, fetch, literal

_MACROS = [Path(__file__).with_name(name) for name in ("parsing.sql", "samples.sql")]
# The file is read once, a moment later, so compression would cost more than it saves.
_UNCOMPRESSED = "compression uncompressed, dictionary_size_limit 1000, write_bloom_filter false"
# A group overshoots by up to 2,048 rows. One that overflowed the warehouse's 122,880 would be written there twice.
_GROUP_ROWS = 122_880 - 2048


@cache
def _database() -> tuple[Connection, object]:
    """One for the process, so that concurrent uploads and pushes share a memory limit."""
    spill = tempfile.TemporaryDirectory(prefix="goodspend-")
    con = duckdb.connect(config={"memory_limit": "600MB", "temp_directory": spill.name})
    con.execute("set threads = least(current_setting('threads'), 4)")  # more would not fit in the memory
    con.execute("set enable_external_file_cache = false")
    for file in _MACROS:
        con.execute(file.read_text(encoding="utf-8"))
    return con, spill


def _cursor(zone: ZoneInfo) -> Connection:
    con, offsets = _database()[0].cursor(), "" if zone.key == "UTC" else daily_offsets(zone)
    return con.execute(f"set enable_progress_bar = false; set variable daily_offsets = '{offsets}'")


@contextmanager
def workspace(zone: ZoneInfo) -> Iterator[Connection]:
    """A connection with a schema of its own, and the macros that parse values."""
    schema = f"job_{uuid.uuid4().hex}"
    with _cursor(zone) as con:
        con.execute(f"create schema {schema}; set search_path = '{schema},main'")
        try:
            yield con
        finally:
            con.execute(f"drop schema {schema} cascade")


@lru_cache(maxsize=64)
def _prepared(query: str, zone: ZoneInfo) -> tuple[Connection, Lock]:
    return _cursor(zone).execute(f"prepare query as {query}"), Lock()


def run_prepared(query: str, zone: ZoneInfo, parameter: str) -> list[Row]:
    con, lock = _prepared(query, zone)
    with lock:
        return fetch(con.execute(f"execute query({literal(parameter)})"))


def write_parquet(con: Connection, select: str) -> tuple[Path, int]:
    file = scratch_file(".parquet")
    copy = f"copy ({select}) to {literal(file)} (use_tmp_file false, row_group_size {_GROUP_ROWS}, {_UNCOMPRESSED})"
    return file, con.execute(copy).fetchall()[0][0]
