"""The delivery log, and the alerts that are still to be sent to a channel."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal, TypedDict

from models.alerts.finished import calendar_of
from models.alerts.incidents import SAME_INCIDENT
from models.alerts.report import Alert, alert_of, mark_on
from models.alerts.stored import incidents_in
from models.core.days import DAY
from models.core.settings.alerts import Channel
from models.published.snapshot import Snapshot

RECENT_DAYS = 3
What = Literal["alert", "digest", "statement", "test"]


class Delivery(TypedDict):
    channel: str
    what: What
    key: str
    """Unique among the channel's messages."""
    day: date
    team: str | None
    title: str
    status: str
    """`sent`, `failed`, or `sending` if no answer was recorded."""
    error: str | None
    attachments: str | None
    tried_at: datetime
    tried_by: str


def deliveries(snapshot: Snapshot) -> list[Delivery]:
    return snapshot.read(Delivery, "alerts/deliveries")


def alerts_due(snapshot: Snapshot, channel: Channel, record: Sequence[Delivery]) -> list[tuple[str, Alert]]:
    """Each recent open alert not yet sent to the channel, and each failed one, with its key.

    `snapshot` is what the channel may see, and `record` is its own.
    """
    if (calendar := calendar_of(snapshot)) is None:
        return []
    first = calendar.last_day - (RECENT_DAYS - 1) * DAY
    tried = [row for row in record if row["what"] == "alert"]
    pending_since = min([first, *(row["day"] - SAME_INCIDENT for row in tried if row["status"] != "sent")])
    due = []
    for incident in incidents_in(snapshot, pending_since):
        same = [row for row in tried if incident.is_same(row["key"].partition("-")[2], row["day"])]
        is_pending = all(row["status"] != "sent" for row in same) if same else incident.day >= first
        is_wanted = channel.kinds is None or {*channel.kinds} & {*incident.kinds}
        if is_pending and is_wanted and not mark_on(snapshot, incident):
            due.append((same[0]["key"] if same else incident.id, alert_of(snapshot, incident)))
    return due
