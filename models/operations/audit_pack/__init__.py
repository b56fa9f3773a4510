"""The files from which an auditor can work a closed month out again. Closing keeps the tables."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from models.core import sql
from models.core.errors import Command, Refused
from models.core.home import Home
from models.core.sql import Connection
from models.core.sql.parameters import setting_parameters
from models.operations.writer import open_writer
from models.published.snapshot import Snapshot
from models.statements import months
from models.statements.reading import open_lines, statement_of, stored_statements
from models.statements.statement import Line, Statement

STATEMENT_SQL = sql.text("operations/audit_pack/statement")
_KEPT = {
    "ledger": "from ledger where in_period(day)",
    "boundary_lines": "from boundary_lines where month = $month",
    "tariff_lines": "from tariff_lines where in_period(day)",
    "reservation_days": "from reservation_days where in_period(day)",
    "invoices": "from invoices where month = $month",
    "policy": "select $hosted_api_policy as hosted_api, $platform_team as platform_team",
    "loads": "from loads order by id",
    **{name: f"from {name}" for name in ("rates", "exchange_rates", "recharges", "tariffs", "reservations")},
}
_CORRECTIONS = (
    "select team_name as team, corrects, amount from statement_lines where statement_id = $id and corrects is not null"
)


class Pack(NamedTuple):
    statement: Statement
    settings: str
    """As JSON."""
    tables: dict[str, bytes]
    """Parquet files by name. Empty if they were not kept, and today's no longer give the statement."""


def keep_tables(con: Connection, snapshot: Snapshot, month: str, statement_id: int) -> None:
    for name, content in _as_parquet(snapshot, month, _KEPT):
        con.execute("insert into raw.statement_files values (?, ?, ?)", [statement_id, name, content])


def pack_of(home: Home, month: str, number: int | None = None) -> Pack:
    """`number` picks a statement from before a reopening."""
    with open_writer(home) as writer:
        snapshot = writer.catch_up()
        statement = statement_of(snapshot, month, number)
        if not (closure := statement.closure):
            raise Refused(
                f"{month} is open, so its figures can still change.", Command(f"close {month}", "Close it first <how>.")
            )
        kept = "select name, content from raw.statement_files where statement_id = ? order by name"
        tables = dict(writer.con.execute(kept, [closure.id]).fetchall())
    # An earlier release kept no tables.
    if not tables and _amounts(open_lines(snapshot, month)) == _amounts(statement.lines):
        tables = dict(_as_parquet(snapshot, month, _KEPT))
    if tables:
        tables |= _as_parquet(snapshot, month, {"corrections": _CORRECTIONS}, id=closure.id)
    [settings] = (row["settings"] for row in stored_statements(snapshot) if row["id"] == closure.id)
    return Pack(statement, settings or "{}", tables)


def _amounts(lines: list[Line]) -> list[tuple[object, ...]]:
    return [(one.team_key, one.cluster, one.workload, one.state, one.amount) for one in lines if not one.corrects]


def _as_parquet(snapshot: Snapshot, month: str, selects: dict[str, str], **given: int) -> Iterator[tuple[str, bytes]]:
    parameters = setting_parameters(snapshot.settings) | given | {"month": month}
    with TemporaryDirectory() as folder, snapshot.cursor(months.period(month)) as cursor:
        for name, select in selects.items():
            file = Path(folder, f"{name}.parquet")
            cursor.execute(f"copy ({sql.filled(select, parameters)}) to {sql.literal(file)} (compression zstd)")
            yield name, file.read_bytes()
