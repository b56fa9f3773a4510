"""The published tables for analysts: ad-hoc SQL, and Parquet files to take elsewhere."""

from pathlib import Path

import duckdb

from models.core import sql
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
    "coverage",
    "invoices",
    "loads",
)
"""The tables whose names and columns later releases keep. The others serve the pages, and may change."""


def query(snapshot: Snapshot, statement: str) -> list[Row]:
    try:
        with snapshot.cursor(statement.lower()) as cursor:
            return sql.fetch(cursor.execute(statement))
    except duckdb.Error as error:
        raise Refused(f"{error}\nThe tables are {', '.join(DOCUMENTED)}.") from None


def export(snapshot: Snapshot, folder: Path, tables: list[str], period: Filters) -> list[Row]:
    """Writes a Parquet file a table, and returns how many rows each has."""
    if unknown := [table for table in tables if table not in published_tables()]:
        raise Refused(f"There is no table {unknown[0]}. The tables are {', '.join(DOCUMENTED)}.")
    written = []
    for table in tables or DOCUMENTED:
        select = f"from {table}" + ("" if published_tables()[table].grain == "whole" else " where in_period(day)")
        file = folder / f"{table}.parquet"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with snapshot.cursor(select, period) as cursor:
                [(rows,)] = cursor.execute(f"copy ({select}) to {literal(file)} (format parquet)").fetchall()
        except (OSError, duckdb.IOException) as error:
            raise Refused(f"Could not write {file}: {error}. Check the folder and its space.") from None
        written.append({"file": str(file), "rows": rows})
    return written
