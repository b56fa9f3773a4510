"""`chargeback`: a month's statement, on the screen, in a file or in a database."""

from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import Format, snapshot_of
from app.cli.output import note, show, takes_binary, write
from app.cli.progress import ProgressBar
from models.core.errors import Refused

if TYPE_CHECKING:
    from models.statements.statement import Statement

commands = typer.Typer()
_MANY_SHEETS = 500
_LABEL = "label:"


class Form(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    xlsx = "xlsx"
    html = "html"
    journal = "journal"
    focus = "focus"


def _checked_grouping(text: str) -> str:
    if text not in ("team", "department") and not text.startswith(_LABEL):
        raise typer.BadParameter(f"{text!r} is not one of team, department and {_LABEL}NAME.")
    return text


def checked_month(text: str | None) -> str | None:
    from models.statements.months import is_month

    if text is not None and not is_month(text):
        raise typer.BadParameter(f"{text!r} is not a month. Write it as 2026-11.")
    return text


Month = Annotated[str, typer.Argument(metavar="YYYY-MM", callback=checked_month, help="The month.")]
OneTeam = Annotated[str | None, typer.Option("--team", help="Only this team.")]


@commands.command()
def chargeback(
    context: typer.Context,
    month: Month,
    form: Annotated[
        Form | None, typer.Option("--format", help="By default a table, or what the name after -o ends in.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")] = None,
    team: OneTeam = None,
    department: Annotated[str | None, typer.Option(help="Only this department's teams.")] = None,
    by: Annotated[
        str,
        typer.Option(
            metavar="GROUP", callback=_checked_grouping, help="A row for each team, department or label:NAME."
        ),
    ] = "team",
    detail: Annotated[bool, typer.Option("--detail", help="A row a service, workload and state.")] = False,
    number: Annotated[
        int | None, typer.Option("--statement", metavar="ID", help="A statement from before a reopening.")
    ] = None,
    url: Annotated[
        str | None,
        typer.Option("--to-sql", metavar="URL", help="Replace the month in a database (a SQLAlchemy URL)."),
    ] = None,
    table: Annotated[str | None, typer.Option(help="The table for --to-sql; by default `chargeback`.")] = None,
) -> None:
    """What each team owes for a month. It is provisional until the month is closed."""
    from models.statements.departments import by_department, of_department
    from models.statements.reading import statement_of

    if url and (form or output):
        raise typer.BadParameter("it cannot be combined with --format or -o.", param_hint="--to-sql")
    form = form or _form_of(output)
    if (team or department) and (url or form in (Form.journal, Form.focus)):
        hint = "--team" if team else "--department"
        raise typer.BadParameter("journal, focus and --to-sql cover all the teams.", param_hint=hint)
    if team and (department or by == "department"):
        raise typer.BadParameter("it cannot be combined with --department or --by department.", param_hint="--team")
    if by != "team" and form in (Form.journal, Form.focus):
        raise typer.BadParameter("journal and focus always name each team.", param_hint="--by")
    if by.startswith(_LABEL) and url:
        raise typer.BadParameter("--to-sql writes teams or departments.", param_hint="--by")
    if form is Form.xlsx and not output and not takes_binary():
        raise typer.BadParameter("xlsx needs -o FILE.", param_hint="--format")

    snapshot = snapshot_of(context)
    statement = statement_of(snapshot, month, number)
    statement = statement.of_team(team, snapshot.settings) if team else statement
    statement = of_department(snapshot, statement, department) if department else statement
    statement = by_department(snapshot, statement) if by == "department" else statement
    statement = statement.with_label(by.removeprefix(_LABEL)) if by.startswith(_LABEL) else statement
    if url:
        from ingest.statement_writer import write_statement

        table = table or "chargeback" + "_by_department" * statement.is_by_department + "_detail" * detail
        note(f"Wrote {write_statement(statement, url, table, detail=detail):,} rows to {table}.")
    elif form is Form.table and not output:
        _print(statement, detail)
    else:
        _write(statement, form, output, detail)
    _remark(statement, form)


def _form_of(output: Path | None) -> Form:
    if output is None:
        return Form.table
    return Form.__members__.get(output.suffix.lower().lstrip("."), Form.csv)


def _print(statement: "Statement", detail: bool) -> None:
    if detail:
        label = [column for column in statement.detail_columns if column.startswith(_LABEL)]
        columns = ("team", *label, "cluster", "service", "workload", "family", "state", "corrects", "amount")
        show(statement.detail(), Format.table, columns)
        return
    rows = statement.summary()
    blank = dict.fromkeys(statement.summary_columns, "")
    total = {**blank, next(iter(blank)): "Total", **statement.by_heading(), "total": statement.total}
    show([*rows, total] if len(rows) > 1 else rows, Format.table)


def _write(statement: "Statement", form: Form, output: Path | None, detail: bool) -> None:
    from app.exports.formats import export

    if form is Form.xlsx and (sheets := len({line.team_key for line in statement.lines})) >= _MANY_SHEETS:
        note(f"Writing a sheet for each of {sheets:,} teams.")
    with closing(ProgressBar()) as progress:
        content = export(statement, form, detail=detail, progress=progress)
    if output:
        try:
            output.write_bytes(content)
        except OSError as error:
            raise Refused(f"Could not write {output}: {error.strerror}. Choose another place.") from None
        note(f"Wrote {output}.")
    else:
        write(content)


def _remark(statement: "Statement", form: Form) -> None:
    from models.statements.journal import missing_accounts

    currency = statement.terms.currency
    if not statement.lines:
        note(f"{statement.month} has no bill and no invoice. {statement.standing}")
        return
    note(f"{statement.month}: {statement.total:,} {currency}. {statement.standing}")
    for month, amount in statement.corrections().items():
        note(f"It corrects {month} by a net {amount:,} {currency}.")
    if statement.is_departmental and statement.terms.is_first_format:
        note("This statement was closed without departments, so the teams are grouped as the settings now say.")
    if statement.label:
        note("Idle, overhead, hosted calls, adjustments and corrections have no pod, and so no label.")
    if form is Form.journal and (missing := missing_accounts(statement)):
        note(missing)
