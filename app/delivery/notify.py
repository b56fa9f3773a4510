"""Who gets what: `notify`, its test, and the statements of a closed month."""

from collections.abc import Iterator

from app.delivery.digest import digest_of, last_week_end, teams_in
from app.delivery.message import Message, of_alert
from app.delivery.post import post, row_of
from app.delivery.statements import statement_messages
from models.alerts.outbox import Delivery, alerts_due, deliveries
from models.alerts.report import dashboard_url
from models.core.days import day_of, now
from models.core.errors import Refused, Setting
from models.core.home import Home
from models.core.names import some_of
from models.core.settings import Settings
from models.core.settings.alerts import Channel
from models.operations.deliveries import sender_lock
from models.published.snapshot import Snapshot

NO_CHANNEL = "no channel"


def notify(home: Home, only: str | None = None, *, dry_run: bool = False) -> list[Delivery]:
    """Sends each channel the alerts and digests that it is owed."""
    rows = []
    with sender_lock(home) as snapshot:
        for name, channel in _chosen(snapshot.settings, only).items():
            record = [row for row in deliveries(snapshot) if row["channel"] == name]
            visible = snapshot if channel.teams is None else snapshot.for_teams(frozenset(channel.teams))
            messages = [of_alert(key, alert) for key, alert in alerts_due(visible, channel, record)]
            if channel.digest:
                messages += _digests_due(snapshot, channel, record)
            rows += post(home, name, channel, messages, dry_run=dry_run)
    return rows


def try_channels(home: Home, only: str | None = None, *, dry_run: bool = False) -> list[Delivery]:
    rows = []
    with sender_lock(home) as snapshot:
        settings = snapshot.settings
        for name, channel in _chosen(settings, only).items():
            body = f"This is a test of the channel {name}. It needs no answer."
            today, link = day_of(now(), settings.zone), dashboard_url(snapshot)
            message = Message("test", "test", today, None, "A test from Goodspend", body, link)
            rows += post(home, name, channel, [message], dry_run=dry_run)
    return rows


def send_statements(
    home: Home, month: str, only: str | None = None, *, dry_run: bool = False, again: bool = False
) -> list[Delivery]:
    """A row per team and channel, and one for each team that no channel takes."""
    rows = []
    with sender_lock(home) as snapshot:
        settings, messages = snapshot.settings, statement_messages(snapshot, month)
        sent = {(row["channel"], row["key"]): row for row in reversed(deliveries(snapshot)) if row["status"] == "sent"}
        for name, channel in _chosen(settings, only).items():
            theirs = [one for one in messages if channel.takes_statements and _may_see(settings, channel, one.team)]
            had = {} if again else {one.key: sent[name, one.key] for one in theirs if (name, one.key) in sent}
            rows += [row | {"status": "sent before"} for row in had.values()]
            rows += post(home, name, channel, [one for one in theirs if one.key not in had], dry_run=dry_run)
        taken = {row["key"] for row in rows}
        left = [row_of(home, "", one, NO_CHANNEL) for one in messages if one.key not in taken and not only]
    return rows + [row | {"attachments": None} for row in left]


def _digests_due(snapshot: Snapshot, channel: Channel, record: list[Delivery]) -> Iterator[Message]:
    """The last finished week's, and those of a week in which one never got through."""
    tried = [row for row in record if row["what"] == "digest"]
    sent = {row["key"] for row in tried if row["status"] == "sent"}
    sundays = {last_week_end(snapshot), *(row["day"] for row in tried if row["key"] not in sent)}
    for day, team in sorted((sunday, team) for sunday in sundays if sunday for team in teams_in(snapshot, sunday)):
        key = f"{day} {snapshot.settings.team_key(team)}"
        if key not in sent and _may_see(snapshot.settings, channel, team):
            yield digest_of(snapshot, key, team, day)


def _may_see(settings: Settings, channel: Channel, team: str | None) -> bool:
    return channel.teams is None or settings.team_key(team or "") in map(settings.team_key, channel.teams)


def _chosen(settings: Settings, only: str | None) -> dict[str, Channel]:
    if only is not None and only not in settings.notify:
        known = f"The channels are: {some_of(settings.notify) or 'none'}."
        raise Refused(f"There is no channel {only}. {known}", Setting(f"notify.{only}", "Add it <how>."))
    return {name: channel for name, channel in settings.notify.items() if only in (None, name)}
