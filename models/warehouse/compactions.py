"""The days whose requests and metric samples `compact` has dropped, and the files that it kept of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from models.core import sql
from models.core.errors import Refused
from models.core.sql import Connection, literal

FIXED_KINDS = ("allocations", "assets", "requests", "metrics", "holds", "sweeps")
"""The kinds that the requests were matched with or among. No more of them can be loaded for those days."""


def horizon(con: Connection) -> tuple[date, str | None]:
    """The first day that still has its detail, and the time zone in which the days before it were cut."""
    [(day, zone)] = con.execute("select max(first_live_day), max(timezone) from raw.compactions").fetchall()
    return day or date.min, zone


def first_live_day(con: Connection, timezone: str) -> date:
    day, zone = horizon(con)
    if zone not in (None, timezone):
        raise Refused(
            f"The months before {day} were compacted in the time zone {zone}, so their days cannot be "
            f'cut again. Set timezone = "{zone}", or load into a new home.'
        )
    return day


def keep_file(con: Connection, table: str, key: str, file: Path) -> None:
    con.execute("insert into raw.kept_files values (?, ?, ?)", [table, key, file.read_bytes()])


@contextmanager
def kept_rows(con: Connection, table: str, keys: list[str]) -> Iterator[str | None]:
    """A SELECT of a table's kept days or months, if it has any of them."""
    kept = "select content from raw.kept_files where table_name = ? and key = ?"
    listed = "select key from raw.kept_files where table_name = ? and list_contains(?, key)"
    with TemporaryDirectory() as folder:
        files = {key: Path(folder, f"{key}.parquet") for (key,) in con.execute(listed, [table, keys]).fetchall()}
        for key, file in files.items():
            file.write_bytes(con.execute(kept, [table, key]).fetchall()[0][0])
        yield f"from read_parquet({literal([*files.values()])}, hive_partitioning = false)" if files else None


def turn_lines_into_shares(con: Connection) -> None:
    """The part of the migration to format 2 that has to open the kept files."""
    by_month = "select key[:7], list(key) from raw.kept_files where table_name = 'ledger' group by all"
    for month, days in con.execute(by_month).fetchall():
        with kept_rows(con, "ledger", days) as lines, kept_rows(con, "claims_daily", [month]) as claims:
            con.execute(f"create or replace temp view lines as {lines}; create or replace temp view claims as {claims}")
            con.execute(sql.text("warehouse/shares_of_lines") + "; drop view lines; drop view claims")
