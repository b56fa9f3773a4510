"""Sends messages to a channel, and records each before and after."""

from collections.abc import Sequence
from dataclasses import replace

from app.delivery.message import Message, RateLimited, Sender, batches, combined
from ingest.remote.secrets import secret_of
from models.alerts.outbox import Delivery
from models.core.days import now
from models.core.errors import Refused
from models.core.home import Home
from models.core.settings import Settings, secret_store
from models.core.settings.alerts import Channel
from models.operations.deliveries import record

_FAILURES_IN_A_ROW = 2
"""One message may be at fault. After two, it is the channel, and the rest wait for the next run."""


def post(home: Home, name: str, channel: Channel, messages: Sequence[Message], *, dry_run: bool) -> list[Delivery]:
    """A crash before an answer is recorded leaves `sending` on record, and the next run sends that message again."""
    if not messages:
        return []
    try:
        sender, fault = _sender(home, name, channel), None
    except Refused as refusal:
        sender, fault = None, str(refusal)
    if sender and not sender.takes_attachments:
        messages = [replace(message, attachments=()) for message in messages]
    if dry_run:
        return [row_of(home, name, message, "would fail" if fault else "would send", fault) for message in messages]

    record(home, [row_of(home, name, message, "sending") for message in messages])
    rows, failures = [], 0
    for batch in batches(messages) if sender and sender.combines else ([message] for message in messages):
        if sender is None or failures >= _FAILURES_IN_A_ROW:
            break
        try:
            sender.send(combined(batch))
            fault, failures = None, 0
        except Refused as refusal:
            fault, failures = str(refusal), _FAILURES_IN_A_ROW if isinstance(refusal, RateLimited) else failures + 1
        rows += [row_of(home, name, message, "failed" if fault else "sent", fault) for message in batch]
        record(home, rows[-len(batch) :])
    if untried := [row_of(home, name, message, "failed", fault) for message in messages[len(rows) :]]:
        record(home, untried)
    return rows + untried


def row_of(home: Home, channel: str, message: Message, status: str, error: str | None = None) -> Delivery:
    return Delivery(
        channel=channel,
        what=message.what,
        key=message.key,
        day=message.day,
        team=message.team,
        title=message.title,
        status=status,
        error=error,
        attachments=", ".join(one.name for one in message.attachments) or None,
        tried_at=now(),
        tried_by=home.actor,
    )


def _sender(home: Home, name: str, channel: Channel) -> Sender:
    channel = secret_store.attach(Settings(notify={name: channel}), secret_store.read(home.secrets_file)).notify[name]
    place = "The saved address" if channel.saved else channel.url_env
    url = secret_of(channel, channel.url_env, f"url_env under [notify.{name}]")
    if channel.type == "alertmanager":
        from app.delivery.alertmanager import AlertmanagerSender

        return AlertmanagerSender(url, place)
    from app.delivery.by_apprise import AppriseSender  # it takes a while to import

    return AppriseSender(url, place)
