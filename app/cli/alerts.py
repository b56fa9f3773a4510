"""`alerts`: list them, acknowledge one, or mute it."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import home_of
from app.cli.reports import command_of
from app.reports import REPORTS

if TYPE_CHECKING:
    from models.alerts.report import Alert

commands = typer.Typer(name="alerts", callback=command_of(REPORTS["alerts"]), invoke_without_command=True)
AlertId = Annotated[str, typer.Argument(metavar="ID", help="As `goodspend alerts` lists it.")]
Note = Annotated[str | None, typer.Option(help="Why; it is shown with the alert.")]


@commands.command()
def acknowledge(context: typer.Context, alert_id: AlertId, note: Note = None) -> None:
    """Say that an alert has been seen. It leaves the Overview, and is not sent any more."""
    from models.operations.marks import mark

    print(f"Acknowledged {_named(mark(home_of(context), alert_id, 'acknowledged', note=note))}.")


@commands.command()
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
    print(f"Muted {_named(alert)} and similar alerts{f' until {until:%Y-%m-%d}' if until else ''}.")


@commands.command()
def reopen(context: typer.Context, alert_id: AlertId) -> None:
    """Take back an acknowledgement, or lift a mute."""
    from models.operations.marks import mark

    print(f"Reopened {_named(mark(home_of(context), alert_id, 'open'))}.")


def _named(alert: "Alert") -> str:
    return f"{alert['id']} ({alert['kind']}, {alert['service'] or alert['team'] or alert['day']})"
