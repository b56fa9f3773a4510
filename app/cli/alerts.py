"""`alerts`: list them, acknowledge one, or mute it."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import FirstDay, Format, LastDay, OutputFormat, Services, Teams, filters_of, home_of, snapshot_of
from app.cli.output import show

if TYPE_CHECKING:
    from models.alerts.report import Alert

commands = typer.Typer()
group = typer.Typer()
commands.add_typer(group, name="alerts")
AlertId = Annotated[str, typer.Argument(metavar="ID", help="As `goodspend alerts` lists it.")]
Note = Annotated[str | None, typer.Option(help="Why; it is shown with the alert.")]


@group.callback(invoke_without_command=True)
def alerts(
    context: typer.Context,
    first: FirstDay = None,
    last: LastDay = None,
    teams: Teams = None,
    services: Services = None,
    output: OutputFormat = Format.table,
) -> None:
    """What is worth hearing about, the newest first: a row an incident, on the day that it began."""
    if context.invoked_subcommand:
        return
    from models.alerts import report
    from models.core.rows import columns_of

    filters = filters_of(first, last, None, teams, services)
    for_people = ("day", "kind", "team", "service", "amount", "message", "status", "id")
    columns = for_people if output is Format.table else columns_of(report.Alert)
    show(report.alerts(snapshot_of(context), filters), output, columns)


@group.command()
def acknowledge(context: typer.Context, alert_id: AlertId, note: Note = None) -> None:
    """Say that an alert has been seen. It leaves the Overview, and is not sent any more."""
    from models.operations.marks import mark

    print(f"Acknowledged {_named(mark(home_of(context), alert_id, 'acknowledged', note=note))}.")


@group.command()
def mute(
    context: typer.Context,
    alert_id: AlertId,
    until: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DAY", help="The last day; by default for good.")
    ] = None,
    note: Note = None,
) -> None:
    """Silence an alert, and later ones of its kind about the same service or budget."""
    from models.operations.marks import mark

    alert = mark(home_of(context), alert_id, "muted", until=until.date() if until else None, note=note)
    print(f"Muted {_named(alert)} and its like{f' until {until:%Y-%m-%d}' if until else ''}.")


@group.command()
def reopen(context: typer.Context, alert_id: AlertId) -> None:
    """Take back an acknowledgement, or lift a mute."""
    from models.operations.marks import mark

    print(f"Reopened {_named(mark(home_of(context), alert_id, 'open'))}.")


def _named(alert: "Alert") -> str:
    return f"{alert['id']} ({alert['kind']}, {alert['service'] or alert['team'] or alert['day']})"
