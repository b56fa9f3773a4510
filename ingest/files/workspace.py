"""The DuckDB database in which tables are validated."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

import duckdb

from ingest.files.scratch import scratch_file
from ingest.files.times import daily_offsets
from models.core.sql import Connection, literal

_MACROS = [Path(__file__).with_name(name) for name in ("plain.sql", "samples.sql")]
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


@contextmanager
def workspace(zone: ZoneInfo) -> Iterator[Connection]:
    """A connection with a schema of its own, and the macros that parse values."""
    schema, offsets = f"job_{uuid.uuid4().hex}", "" if zone.key == "UTC" else daily_offsets(zone)
    with _database()[0].cursor() as con:
        con.execute(f"""
            set enable_progress_bar = false; create schema {schema}; set search_path = '{schema},main';
            set variable daily_offsets = '{offsets}'""")
        try:
            yield con
        finally:
            con.execute(f"drop schema {schema} cascade")


def write_parquet(con: Connection, select: str) -> tuple[Path, int]:
    file = scratch_file(".parquet")
    copy = f"copy ({select}) to {literal(file)} (use_tmp_file false, row_group_size {_GROUP_ROWS}, {_UNCOMPRESSED})"
    return file, con.execute(copy).fetchall()[0][0]
