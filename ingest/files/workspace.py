"""The DuckDB session in which a table is converted: little memory, and the macros that read values."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zoneinfo import ZoneInfo

import duckdb

from ingest.files.scratch import scratch_file
from ingest.files.times import daily_offsets
from models.core.sql import Connection, literal

_MACROS = [Path(__file__).with_name(name) for name in ("plain.sql", "stand_ins.sql")]
# The file is read once, a moment later, so packing it would cost more than it saves.
_UNPACKED = "compression uncompressed, dictionary_size_limit 1000, write_bloom_filter false"
# A group overshoots by up to 2,048 rows. One that overflowed the warehouse's 122,880 would be written there twice.
_GROUP_ROWS = 122_880 - 2048


@contextmanager
def workspace(zone: ZoneInfo) -> Iterator[Connection]:
    """On one thread, until `widen` is called."""
    with (
        tempfile.TemporaryDirectory(prefix="goodspend-") as folder,
        duckdb.connect(config={"memory_limit": "600MB", "temp_directory": f"{folder}/spill"}) as con,
    ):
        con.execute("set threads = 1; set enable_progress_bar = false")
        offsets = "0" if zone.key == "UTC" else daily_offsets(zone)
        con.execute(f"set variable daily_offsets = try_cast(string_split('{offsets}', ',') as integer[])")
        for file in _MACROS:
            con.execute(file.read_text(encoding="utf-8"))
        yield con


def widen(con: Connection) -> None:
    """For a large table. More than four threads would not fit in the memory."""
    con.execute("reset threads; set threads = least(current_setting('threads'), 4)")


def write_parquet(con: Connection, select: str) -> tuple[Path, int]:
    file = scratch_file(".parquet")
    copy = f"copy ({select}) to {literal(file)} (use_tmp_file false, row_group_size {_GROUP_ROWS}, {_UNPACKED})"
    return file, con.execute(copy).fetchall()[0][0]
