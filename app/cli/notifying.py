"""`notify`: alerts, digests and statements to the configured channels."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.declaration import command, snapshot_of
from app.cli.output import note
from app.reports.declaration import Result
from app.reports.parameters import Param, parse_month
from models.core.errors import InvalidParameter, Message, Refused, Setting
from models.core.home import Home

if TYPE_CHECKING:
    from models.alerts.outbox import Delivery

commands = typer.Typer()
_NO_CHANNELS = Message("No channel is set.", Setting("notify.NAME", "Add one, with url_env, <how>."))


@command(commands)
def notify(
    home: Home,
    channel: Annotated[str | None, Param("Only this [notify.NAME].", "[CHANNEL]", positional=True)] = None,
    test: Annotated[bool, Param("Only send a test message.")] = False,
    month: Annotated[
        str | None, Param("Send teams their closed statements.", "YYYY-MM", "statements", parse=parse_month)
    ] = None,
    again: Annotated[bool, Param("Resend statements.")] = False,
    dry_run: Annotated[bool, Param("Preview the messages.")] = False,
    log: Annotated[bool, Param("List past messages.")] = False,
) -> Result[Any]:
    """Send new alerts and weekly digests.

    Exits 1 if a message is not delivered, and retries it on the next run.
    """
    if sum(map(bool, (test, month, log))) > 1:
        raise InvalidParameter(None, "Give only one of --test, --statements and --log.")
    if again and not month:
        raise InvalidParameter("again", "It goes with --statements.")

    from app.delivery import notify as delivery
    from models.alerts.outbox import Delivery, deliveries
    from models.core.rows import columns_of

    columns = ("channel", "team", "title", *["attachments"] * bool(month), "status")
    if log:
        rows = [row for row in deliveries(snapshot_of(home)) if channel in (None, row["channel"])]
        return Result(rows, ("tried_at", *columns) if rows else columns_of(Delivery))
    if not home.settings().notify and (test or (month and not dry_run)):
        raise Refused(_NO_CHANNELS)
    if test:
        rows = delivery.try_channels(home, channel, dry_run=dry_run)
    elif month:
        rows = delivery.send_statements(home, month, channel, dry_run=dry_run, again=again)
    else:
        rows = delivery.notify(home, channel, dry_run=dry_run)
    errors, if_empty = _errors(rows), "Nothing new to send." if home.settings().notify else _NO_CHANNELS
    return Result(rows, columns if rows else columns_of(Delivery), errors, bool(errors), if_empty)


def notify_after_pull(home: Home) -> bool:
    """Says what it did on standard error, since standard output is the pull's."""
    if not home.settings().notify:
        return True
    from app.delivery import notify as delivery

    try:
        rows = delivery.notify(home)
    except Refused as error:
        note(f"Error: nothing more was sent. {error}")
        return False
    note(*(f"Sent to {row['channel']}: {row['title']}" for row in rows if row["status"] == "sent"), *_errors(rows))
    return not _errors(rows)


def _errors(rows: Sequence["Delivery"]) -> list[str]:
    return list(dict.fromkeys(f"Error: {row['channel']}: {row['error']}" for row in rows if row["error"]))
