"""Writes a statement to a table in the user's own database, in place of that month's rows."""

from sqlalchemy import Column, Connection, MetaData, Numeric, Table, Unicode, create_engine, inspect, make_url
from sqlalchemy.exc import ArgumentError, SQLAlchemyError
from sqlalchemy.pool import NullPool

from models.core.errors import Refused
from models.core.sql import Row
from models.statements.headings import FIRST_HEADINGS, HEADINGS
from models.statements.rounding import ZERO
from models.statements.statement import Statement

_NUMBERS = dict.fromkeys((*HEADINGS, "total", "amount"), Numeric(28, 2)) | {"gpu_hours": Numeric(28, 6)}


def write_statement(statement: Statement, url: str, table_name: str, *, detail: bool = False) -> int:
    """Creates the table if need be, replaces the month in one transaction, and counts the rows."""
    columns, rows = _rows(statement, detail)
    schema, _, name = table_name.rpartition(".")
    typed = (Column(column, _NUMBERS.get(column, Unicode(600))) for column in columns)
    table = Table(name, MetaData(), *typed, schema=schema or None)
    try:
        address = make_url(url)
    except (ArgumentError, ValueError):
        raise Refused("The database URL cannot be read. Write it as postgresql://user@host/name.") from None
    try:
        with create_engine(address, poolclass=NullPool).begin() as connection:
            table.create(connection, checkfirst=True)
            connection.execute(table.delete().where(table.c.month == statement.month))
            if rows:
                connection.execute(table.insert(), _fitted(connection, table, rows))
    except (SQLAlchemyError, ImportError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        place = address.set(query={}).render_as_string(hide_password=True)
        raise Refused(
            f"Could not write {table_name} at {place}: {cause}. Its rows are as they were. Check the URL, "
            f"that its driver is installed, and that the table has the columns {', '.join(columns)}."
        ) from None
    return len(rows)


def _rows(statement: Statement, detail: bool) -> tuple[list[str], list[Row]]:
    shared = {"month": statement.month, "status": statement.status, "statement": statement.reference}
    shared |= {"currency": statement.terms.currency}
    if detail:
        columns, rows = tuple(name for name in statement.detail_columns if name != "note"), statement.detail()
    else:  # every month goes to one table, whichever headings it was closed with
        columns = (*(name for name in statement.summary_columns[:-1] if name not in HEADINGS), *HEADINGS, "total")
        rows = [dict.fromkeys(HEADINGS, ZERO) | row for row in statement.summary()]
    return list(dict.fromkeys((*shared, *columns))), [shared | {name: row[name] for name in columns} for row in rows]


def _fitted(connection: Connection, table: Table, rows: list[Row]) -> list[Row]:
    """A table made before a heading existed needs no column for it until there is money under it."""
    present = {column["name"].lower() for column in inspect(connection).get_columns(table.name, table.schema)}
    lacking = HEADINGS.keys() - FIRST_HEADINGS.keys() - present
    unused = {heading for heading in lacking if not any(row.get(heading) for row in rows)}
    return [{name: value for name, value in row.items() if name not in unused} for row in rows]
