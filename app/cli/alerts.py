"""`alerts`: list them, acknowledge one, or mute it."""

from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.declaration import command, handler_of
from app.reports import REPORTS
from app.reports.parameters import Param, parse_day
from models.core.home import Home

if TYPE_CHECKING:
    from models.alerts.report import Alert

commands = typer.Typer(name="alerts", callback=handler_of(REPORTS["alerts"]), invoke_without_command=True)
AlertId = Annotated[str, Param("As `goodspend alerts` lists it.", "ID", positional=True)]
Note = Annotated[str | None, Param("A note shown with the alert.")]


@command(commands)
def acknowledge(home: Home, alert_id: AlertId, note: Note = None) -> None:
    """Mark an alert as seen.

    It leaves the Overview, and is no longer sent.
    """
    from models.operations.marks import mark

    print(f"Acknowledged {_describe(mark(home, alert_id, 'acknowledged', note=note))}.")


@command(commands)
def mute(
    home: Home,
    alert_id: AlertId,
    until: Annotated[date | None, Param("The last muted day. Default: forever.", "DAY", parse=parse_day)] = None,
    note: Note = None,
) -> None:
    """Silence this kind of alert for its service or budget."""
    from models.operations.marks import mark

    alert = mark(home, alert_id, "muted", until=until, note=note)
    print(f"Muted {_describe(alert)} and similar alerts{f' until {until:%Y-%m-%d}' if until else ''}.")


@command(commands)
def reopen(home: Home, alert_id: AlertId) -> None:
    """Undo an acknowledgement or mute."""
    from models.operations.marks import mark

    print(f"Reopened {_describe(mark(home, alert_id, 'open'))}.")


def _describe(alert: "Alert") -> str:
    return f"{alert['id']} ({alert['kind']}, {alert['service'] or alert['team'] or alert['day']})"
