"""`month ...`: the checks before a close, and the explanations of a bill."""

from datetime import datetime
from typing import Annotated

import typer

from app.cli.chargeback import Month, OneTeam, checked_month
from app.cli.options import Format, OutputFormat, snapshot_of
from app.cli.output import note, show
from app.exports.plain import with_last
from models.core.rows import columns_of
from models.core.states import FAMILIES, STATES

commands = typer.Typer(help="Check a month, explain its bill, and follow budgets.", no_args_is_help=True)
_Choice = Annotated[str | None, typer.Option(metavar="CHOICE", help="The choice to try for this policy.")]


@commands.command()
def ready(context: typer.Context, month: Month, output: OutputFormat = Format.table) -> None:
    """Is the data whole enough to close? Exits 1 if `close` would refuse."""
    from models.statements.readiness import BLOCKS, checklist
    from models.statements.reading import statement_of

    snapshot = snapshot_of(context)
    checks = checklist(snapshot, month)
    show([check._asdict() for check in checks], output)
    note(statement_of(snapshot, month).standing)
    raise typer.Exit(any(check.result == BLOCKS for check in checks))


@commands.command()
def invoices(context: typer.Context, month: Month, output: OutputFormat = Format.table) -> None:
    """The bridge from OpenCost's figure to the invoices, a row a cluster."""
    from models.statements.bridge import COLUMNS, PRICE_STEPS, bridge_in_full
    from models.statements.reading import statement_of

    statement = statement_of(snapshot_of(context), month)
    show(with_last(bridge_in_full(statement), "billed_in", *PRICE_STEPS), output, COLUMNS)
    note(statement.standing)


@commands.command()
def why(
    context: typer.Context,
    month: Month,
    team: Annotated[str, typer.Option(help="The team that pays.")],
    family: Annotated[str | None, typer.Option(help="Only this column of the statement.")] = None,
    state: Annotated[str | None, typer.Option(help="Only this state.")] = None,
    workload: Annotated[str | None, typer.Option(help="Only this workload.")] = None,
    service: Annotated[str | None, typer.Option(help="Only this service.")] = None,
    day: Annotated[
        datetime | None,
        typer.Option("--day", formats=["%Y-%m-%d"], metavar="DAY", help="This day, by pod and hour."),
    ] = None,
    output: OutputFormat = Format.table,
) -> None:
    """Why is a team's bill what it is? Its ledger by day, or one day as quantity × rate × share."""
    from models.statements import why as lines

    for option, value, known in (("--family", family, FAMILIES), ("--state", state, STATES)):
        if value and value not in known:
            raise typer.BadParameter(f"choose from {', '.join(known)}.", param_hint=option)
    if day and f"{day:%Y-%m}" != month:
        raise typer.BadParameter(f"{day:%Y-%m-%d} is not in {month}.", param_hint="--day")
    snapshot, chosen = (
        snapshot_of(context),
        lines.Selection(month, team, family, state, None, workload, service),
    )
    rows = lines.by_hour(snapshot, chosen, day.date()) if day else lines.by_day(snapshot, chosen)
    show(rows, output, columns_of(lines.HourLine if day else lines.DayLine))
    for rule in sorted({row["rule"] for row in rows}):
        note(f"{rule}: {lines.rule_in_words(rule)}")
    note("This is the ledger as known now, under today's settings, before adjustments and rounding.")


@commands.command()
def change(
    context: typer.Context,
    month: Month,
    team: OneTeam = None,
    detail: Annotated[bool, typer.Option("--detail", help="A row a cause and workload.")] = False,
    output: OutputFormat = Format.table,
) -> None:
    """Why did the bill change? From last month's total to this month's, cause by cause."""
    from models.statements.change import Driver, Step, compare

    compared = compare(snapshot_of(context), month, team)
    show(compared.drivers if detail else compared.waterfall, output, columns_of(Driver if detail else Step))
    for caveat in compared.caveats:
        note(caveat)


@commands.command("try")
def try_policy(
    context: typer.Context,
    month: Month,
    standby: _Choice = None,
    prewarm_miss: _Choice = None,
    preemption: _Choice = None,
    idle: _Choice = None,
    overhead: _Choice = None,
    output: OutputFormat = Format.table,
) -> None:
    """Each team's total under today's policy beside another. Nothing is saved."""
    from models.statements import trial

    choices = {name: choice for name, choice in context.params.items() if name in trial.POLICIES and choice}
    if not choices:
        raise typer.BadParameter("name a policy to try, such as --idle even.")
    snapshot = snapshot_of(context)
    show(trial.try_policy(snapshot, month, choices), output, columns_of(trial.Trial))
    if caveat := trial.caveat(snapshot, month):
        note(caveat)


@commands.command()
def budgets(
    context: typer.Context,
    month: Annotated[
        str | None,
        typer.Argument(metavar="[YYYY-MM]", callback=checked_month, help="By default the last one billed."),
    ] = None,
    output: OutputFormat = Format.table,
) -> None:
    """Each team's month so far and its forecast, against its `monthly_budget`."""
    from models.statements import budgets as spending
    from models.statements.reading import latest_month

    snapshot = snapshot_of(context)
    month = month or latest_month(snapshot)
    show(spending.budgets(snapshot, month) if month else [], output, columns_of(spending.Budget))
    if month:
        note(f"{month}. {spending.basis(snapshot, month)}")


@commands.command("since-close")
def since_close(context: typer.Context, month: Month, output: OutputFormat = Format.table) -> None:
    """A closed month as it was closed, beside what is known now."""
    from models.statements import history

    show(history.since_close(snapshot_of(context), month), output, columns_of(history.SinceClose))


@commands.command()
def statements(context: typer.Context, output: OutputFormat = Format.table) -> None:
    """Every statement that was closed: who, when, its hash, and whether it was reopened."""
    from models.statements import history

    show(history.statements_on_record(snapshot_of(context)), output, columns_of(history.Record))
