"""The parts of the migrations that have to open or write a compacted month's Parquet files."""

from pathlib import Path
from tempfile import TemporaryDirectory

from models.core import sql
from models.core.sql import Connection, literal
from models.warehouse.compactions import keep_file, kept_rows

_FOLDER = "warehouse/migrations/compacted"


def to_format_2(con: Connection) -> None:
    by_month = "select key[:7] from raw.kept_files where table_name = 'ledger' group by all"
    for (month,) in con.execute(by_month).fetchall():
        with kept_rows(con, "ledger", month, "true") as lines, kept_rows(con, "claims_daily", month, "true") as claims:
            con.execute(f"create or replace temp view lines as {lines}; create or replace temp view claims as {claims}")
            con.execute(sql.text(f"{_FOLDER}/shares_of_lines") + "; drop view lines; drop view claims")


def to_format_3(con: Connection) -> None:
    for kept in sql.rows(con, f"{_FOLDER}/months"):
        sql.execute(con, sql.text(f"{_FOLDER}/as_usage"), kept)
        for table in ("usage", "usage_pods", "usage_api_calls"):
            with TemporaryDirectory() as folder:
                con.execute(f"copy old_{table} to {literal(file := Path(folder, 'rows.parquet'))}")
                keep_file(con, table, kept["month"], file, kept["statement_id"])
    con.execute("drop table raw.kept_windows; drop table raw.kept_api_calls; drop table raw.kept_variants")
