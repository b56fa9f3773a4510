"""`chargeback`, `close`, `audit-pack` and `reopen`."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer

from app.cli.declaration import as_option, command, home_of, snapshot_of
from app.cli.output import note, show
from app.reports import REPORTS, statements
from app.reports.declaration import with_parameters
from app.reports.parameters import Month, Param
from models.core.errors import InvalidParameter, Refused
from models.core.home import Home

commands = typer.Typer()
Form = Literal["table", "csv", "json", "xlsx", "html", "journal", "focus"]
_MANY_SHEETS = 500
_OUTPUT = Param("Write to this file.", "FILE", aliases=("-o",))


@commands.command()
def chargeback(
    context: typer.Context,
    form: Annotated[
        Form | None, typer.Option("--format", help="Default: the output file's extension, or table.")
    ] = None,
    output: Annotated[Path | None, as_option("output", _OUTPUT)] = None,
    url: Annotated[
        str | None, typer.Option("--to-sql", metavar="URL", help="Write to a database (a SQLAlchemy URL).")
    ] = None,
    table: Annotated[str | None, typer.Option(help="The database table. Default: chargeback.")] = None,
    **given: Any,
) -> None:
    if url and (form or output or given["team"] or given["department"] or given["by"].startswith(statements.LABEL)):
        raise InvalidParameter("to-sql", "it writes all the teams or departments, and takes no --format or -o.")
    if form == "xlsx" and not output and sys.stdout.isatty():
        raise InvalidParameter("format", "xlsx needs -o FILE.")
    arguments, home = REPORTS["chargeback"].parse(given), home_of(context)
    result = statements.chargeback(snapshot_of(home), **arguments)
    if url:
        from ingest.statement_writer import write_statement

        table = table or "chargeback" + "_by_department" * result.statement.is_by_department + "_detail" * result.detail
        note(f"Wrote {write_statement(result.statement, url, table, detail=result.detail):,} rows to {table}.")
    elif output:
        suffix = output.suffix.lower().lstrip(".")
        _save(output, _export(home, result, form or (suffix if suffix in get_args(Form) else "csv")))
    elif form and form != "table":
        sys.stdout.buffer.write(_export(home, result, form))  # whatever the terminal's encoding
    else:
        _print(result)
    note(*result.notes)


with_parameters(chargeback, REPORTS["chargeback"], as_option)


def _save(output: Path, content: bytes) -> None:
    try:
        output.write_bytes(content)
    except OSError as error:
        raise Refused(f"Could not write {output}: {error.strerror}. Choose another path.") from None
    note(f"Wrote {output}.")


def _print(result: statements.Chargeback) -> None:
    statement, rows = result.statement, result.rows
    if result.detail:
        label = [column for column in statement.detail_columns if column.startswith(statements.LABEL)]
        columns = ("team", *label, "cluster", "service", "workload", "family", "state", "corrects", "amount", "note")
        show(rows, "table", [column for column in columns if column in statement.detail_columns])
        return
    blank = dict.fromkeys(statement.summary_columns, "")
    total = {**blank, next(iter(blank)): "Total", **statement.by_heading(), "total": statement.total}
    show([*rows, total] if len(rows) > 1 else rows, "table")


def _export(home: Home, result: statements.Chargeback, form: str) -> bytes:
    if form == "xlsx" and (sheets := len({line.team_key for line in result.statement.lines})) >= _MANY_SHEETS:
        note(f"Writing a sheet for each of {sheets:,} teams.")
    return result.export(form, home.progress)


@command(commands)
def close(
    home: Home,
    month: Month,
    force: Annotated[bool, Param("Close even if data is incomplete.")] = False,
) -> None:
    """Lock a month's statement.

    From then on it exports the same bytes, and late data becomes a correction in the next open month.
    """
    from models.operations import closing

    statement = closing.close(home, month, force=force)
    print(
        f"Closed {month} as {statement.reference}: {statement.total:,} {statement.terms.currency}, "
        f"SHA-256 {statement.digest()}."
    )


@command(commands, "audit-pack")
def audit_pack(
    home: Home, month: Month, output: Annotated[Path | None, _OUTPUT] = None, number: statements.Superseded = None
) -> None:
    """Export a closed month for an auditor.

    The ZIP has its statement, ledger, settings, prices and loads, with checksums.
    """
    from app.exports.audit_pack import as_zip, file_name
    from models.operations.audit_pack import pack_of

    pack = pack_of(home, month, number)
    _save(output or Path(file_name(pack.statement)), as_zip(pack))
    if not pack.tables:
        note("The pack has no ledger: the month was closed before version 0.2.0, and has changed since.")


@command(commands)
def reopen(
    home: Home, month: Month, reason: Annotated[str | None, Param("The reason, for the record.")] = None
) -> None:
    """Reopen a closed month under current settings.

    Its old statement stays on record.
    """
    from models.operations import closing

    old = closing.reopen(home, month, reason)
    print(f"Reopened {month}. {old.reference} stays on record; if it was posted, reverse its journal.")
