"""Deciding on recommendations, and what the accepted ones really saved."""

from typing import Annotated

import typer

from app.cli.options import (
    Clusters,
    FirstDay,
    Format,
    LastDay,
    MadeAt,
    OutputFormat,
    Services,
    Teams,
    filters_of,
    home_of,
    in_utc,
    snapshot_of,
)
from app.cli.output import note, show

commands = typer.Typer()
AdviceId = Annotated[str, typer.Argument(metavar="ID", help="As `goodspend plan recommend` lists it.")]


@commands.command()
def accept(
    context: typer.Context,
    advice_id: AdviceId,
    at: MadeAt = None,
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


@commands.command()
def savings(
    context: typer.Context,
    last: LastDay = None,
    clusters: Clusters = None,
    teams: Teams = None,
    services: Services = None,
    output: OutputFormat = Format.table,
) -> None:
    """Estimated against realised, a month: a row an accepted or dismissed recommendation, the newest first."""
    from models.planning import savings as planner

    filters, snapshot = filters_of(None, last, clusters, teams, services), snapshot_of(context)
    rows = planner.savings(snapshot, filters)
    show(rows, output, planner.COLUMNS)
    for row in rows:
        if said := " ".join(filter(None, [row["caveat"], row["reason"] and f"{row['decided_by']}: {row['reason']}"])):
            note(f"{row['id']}: {said}")
    currency = snapshot.settings.currency
    if said := planner.in_words(planner.total(snapshot, filters), lambda amount: f"{amount:,.2f} {currency}"):
        note(said)
    note(planner.METHOD if rows else planner.NOTHING)
