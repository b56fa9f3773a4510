"""`plan`: the planners' reports, and decisions on recommendations."""

from datetime import datetime
from typing import Annotated

import typer

from app.cli.options import (
    FirstDay,
    LastDay,
    filters_of,
    home_of,
)
from app.cli.output import note
from app.cli.reports import report_group
from app.reports.parameters import MADE_AT, in_utc

commands = report_group("plan", "Estimate what a change would do.")
AdviceId = Annotated[str, typer.Argument(metavar="ID", help="As `goodspend plan recommend` lists it.")]


@commands.command()
def accept(
    context: typer.Context,
    advice_id: AdviceId,
    at: Annotated[datetime | None, typer.Option(parser=MADE_AT.parse, metavar="TIME", help=MADE_AT.help)] = None,
    remark: Annotated[str | None, typer.Option("--note", help="It is shown with the saving.")] = None,
    first: FirstDay = None,
    last: LastDay = None,
) -> None:
    """Log a recommendation's change as made, now or --at a time. `plan savings` follows it up a week later."""
    from models.operations import deciding

    home = home_of(context)
    advice = deciding.accept(home, advice_id, in_utc(at, home.settings().zone), remark, filters_of(first, last))
    print(f"Accepted {advice.id}: {advice.action}.")
    note("The change is logged; making it is up to you. `goodspend plan savings` measures it after a whole week.")


@commands.command()
def dismiss(
    context: typer.Context,
    advice_id: AdviceId,
    reason: Annotated[str, typer.Option(help="Why it will not be done.")],
    first: FirstDay = None,
    last: LastDay = None,
) -> None:
    """Take a recommendation off the list until it is reopened."""
    from models.operations import deciding

    advice = deciding.dismiss(home_of(context), advice_id, reason, filters_of(first, last))
    print(f"Dismissed {advice.id}: {advice.action}.")


@commands.command()
def reopen(
    context: typer.Context,
    advice_id: Annotated[str, typer.Argument(metavar="ID", help="As `goodspend plan savings` lists it.")],
) -> None:
    """Take back a dismissal, or an acceptance and the change that it logged."""
    from models.operations import deciding

    decision = deciding.reopen(home_of(context), advice_id)
    print(f"Reopened {decision.id}, which was {decision.status}: {decision.action}.")
