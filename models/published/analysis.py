"""The published tables for analysts: ad-hoc SQL, and Parquet files to take elsewhere."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import duckdb

from models.core.errors import Refused
from models.core.filters import Filters
from models.core.sql import Row, literal
from models.ledger.steps import published_tables
from models.published.snapshot import Snapshot

DOCUMENTED = (
    "ledger",
    "ledger_daily",
    "pod_windows",
    "bill_windows",
    "prewarms",
    "tasks",
    "steps",
    "coverage",
    "invoices",
    "loads",
)
"""The tables whose names and columns later releases keep. The others serve the pages, and may change."""
_PAGE_ROWS = 10_000
_WRITING = ("COPY", "COPY_DATABASE", "EXPORT", "ATTACH")
_WRITING_INSIDE = re.compile(r"\b(copy|export|attach)\b", re.I)


def query(snapshot: Snapshot, statement: str) -> Iterator[list[Row]]:
    """The last statement's rows, a page at a time. A second column of one name is `name_1`."""
    try:
        _reject_writes(duckdb.extract_statements(statement))
        with snapshot.cursor() as cursor:
            columns = _distinct([column[0] for column in cursor.execute(statement).description])
            while page := cursor.fetchmany(_PAGE_ROWS):
                yield [dict(zip(columns, row, strict=True)) for row in page]
    except (duckdb.Error, ArithmeticError, ValueError) as error:  # the last two, for a value that Python cannot hold
        raise Refused(f"{error}\nThe tables are {', '.join(DOCUMENTED)}.") from None


def _reject_writes(statements: list[duckdb.Statement]) -> None:
    if not statements:
        raise Refused('The query is empty. Try: goodspend query "from ledger_daily limit 5"')
    for one in statements:
        kind = one.type.name
        if kind in _WRITING or (kind in ("EXPLAIN", "PREPARE") and _WRITING_INSIDE.search(one.query)):
            raise Refused(
                "`query` only reads. To save rows, redirect --format csv to a file, or use `goodspend export`."
            )


def _distinct(names: list[str]) -> list[str]:
    distinct: list[str] = []
    for name in names:
        others = (f"{name}_{number}" for number in count(1))
        distinct.append(next(one for one in others if one not in names + distinct) if name in distinct else name)
    return distinct


def export(snapshot: Snapshot, folder: Path, tables: list[str], period: Filters) -> list[Row]:
    """Writes a Parquet file a table, and returns how many rows each has."""
    if unknown := [table for table in tables if table not in published_tables()]:
        raise Refused(f"There is no table {unknown[0]}. The tables are {', '.join(DOCUMENTED)}.")
    written = []
    for table in tables or DOCUMENTED:
        select = f"from {table}" + (" where in_period(day)" if "day" in snapshot.manifest.columns[table] else "")
        file = folder / f"{table}.parquet"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with snapshot.cursor(period) as cursor:
                [(rows,)] = cursor.execute(f"copy ({select}) to {literal(file)} (format parquet)").fetchall()
        except (OSError, duckdb.IOException) as error:
            raise Refused(f"Could not write {file}: {error}. Check the folder and its space.") from None
        written.append({"file": str(file), "rows": rows})
    return written
