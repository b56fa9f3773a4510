"""The days whose requests and metric samples `compact` has dropped, and the files that it kept of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from models.core.errors import Refused
from models.core.sql import Connection, literal

FIXED_KINDS = ("allocations", "assets", "requests", "metrics", "holds", "sweeps", "lives")
"""The kinds that the requests were matched with or among. No more of them can be loaded for those days."""


def horizon(con: Connection) -> tuple[date, str | None]:
    """The first day that still has its detail, and the time zone in which the days before it were cut."""
    [(day, zone)] = con.execute("select max(first_live_day), max(timezone) from raw.compactions").fetchall()
    return day or date.min, zone


def first_live_day(con: Connection, timezone: str) -> date:
    day, zone = horizon(con)
    if zone not in (None, timezone):
        raise Refused(
            f"The months before {day} were compacted in the time zone {zone}, so their day boundaries "
            f'cannot change. Set timezone = "{zone}", or load into a new home.'
        )
    return day


def keep_file(con: Connection, table: str, key: str, file: Path, statement_id: int | None = None) -> None:
    con.execute("insert into raw.kept_files values (?, ?, ?, ?)", [table, key, file.read_bytes(), statement_id])


@contextmanager
def kept_rows(con: Connection, table: str, month: str, condition: str) -> Iterator[str | None]:
    """A SELECT of a table's kept files for one month, if there are any."""
    kept = f"select content from raw.kept_files where table_name = ? and key[:7] = ? and {condition}"
    with TemporaryDirectory() as folder:
        for number, (content,) in enumerate(con.execute(kept, [table, month]).fetchall()):
            Path(folder, f"{number}.parquet").write_bytes(content)
        files = sorted(Path(folder).iterdir())
        yield f"from read_parquet({literal(files)}, hive_partitioning = false)" if files else None
