"""The delivery log, and the alerts that are still to be sent to a channel."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal, TypedDict

from models.alerts.finished import calendar_of
from models.alerts.incidents import Incident
from models.alerts.report import Alert, alert_of, mark_on
from models.alerts.stored import incidents_in
from models.core import days
from models.core.days import DAY
from models.core.settings.alerts import Channel
from models.published.snapshot import Snapshot

RECENT_DAYS = 3
_MAX_AGE = 14 * DAY
"""An alert that ended longer ago is not news, even if a pull of history has only just found it."""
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
    """Each new open alert not yet sent to the channel, and each failed one, with its key.

    `snapshot` is what the channel may see, and `record` is its own.
    """
    if (calendar := calendar_of(snapshot)) is None:
        return []
    tried = [row for row in record if row["what"] == "alert"]
    due = []
    for incident in incidents_in(snapshot):
        same = [row for row in tried if incident.is_same(row["key"].partition("-")[2], row["day"])]
        is_pending = all(row["status"] != "sent" for row in same) if same else _is_new(incident, calendar.last_day)
        is_wanted = channel.kinds is None or {*channel.kinds} & {*incident.kinds}
        if is_pending and is_wanted and not mark_on(snapshot, incident):
            due.append((same[0]["key"] if same else incident.id, alert_of(snapshot, incident)))
    return due


def _is_new(incident: Incident, last_day: date) -> bool:
    """It began in the bill's last days, or it became known in the last days, whenever it began."""
    first = last_day - (RECENT_DAYS - 1) * DAY
    is_current = incident.last_day >= (first if incident.lead.kind == "over_budget" else last_day - _MAX_AGE)
    known_since = incident.lead.known_since or datetime.min
    return incident.day >= first or (is_current and known_since >= days.now() - RECENT_DAYS * DAY)
