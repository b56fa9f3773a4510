"""`chargeback`: a month's statement."""

from typing import Annotated

import typer

from app.cli.options import Format, OutputFormat, snapshot_of
from app.cli.output import note, show

commands = typer.Typer()


@commands.command()
def chargeback(
    context: typer.Context,
    month: Annotated[str, typer.Argument(metavar="YYYY-MM")],
    output: OutputFormat = Format.table,
) -> None:
    """What each team owes for a month."""
    from models.statements.months import is_month
    from models.statements.reading import statement_of
    from models.statements.statement import TEAM_COLUMNS

    if not is_month(month):
        raise typer.BadParameter(f"{month!r} is not a month. Write it as 2026-11.")
    statement = statement_of(snapshot_of(context), month)
    show(statement.by_team(), output, TEAM_COLUMNS)
    note(f"{month} is {statement.status}: {statement.total:,} {statement.terms.currency}.")
