"""`close` and `reopen`, gathered with the other commands of month end."""

from typing import Annotated

import typer

from app.cli import chargeback, explaining
from app.cli.chargeback import Month
from app.cli.options import home_of

commands = typer.Typer()
commands.add_typer(chargeback.commands)
commands.add_typer(explaining.commands, name="month")


@commands.command()
def close(
    context: typer.Context,
    month: Month,
    force: Annotated[
        bool, typer.Option("--force", help="Close a month that is unfinished or has unbilled hours.")
    ] = False,
) -> None:
    """Lock a month's statement.

    From then on it exports the same bytes, and late data becomes a correction in the next open month.
    """
    from models.operations import closing

    statement = closing.close(home_of(context), month, force=force)
    print(
        f"Closed {month} as {statement.reference}: {statement.total:,} {statement.terms.currency}, "
        f"SHA-256 {statement.digest()}."
    )


@commands.command()
def reopen(
    context: typer.Context,
    month: Month,
    reason: Annotated[str | None, typer.Option(help="Why; it is kept with the old statement.")] = None,
) -> None:
    """Open a closed month again, under today's settings. Its old statement stays on record."""
    from models.operations import closing

    old = closing.reopen(home_of(context), month, reason)
    print(f"Reopened {month}. {old.reference} stays on record; if it was posted, reverse its journal.")
