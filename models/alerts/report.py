"""The alerts, a row each: for the command, the pages, the channels and the routes."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Literal, TypedDict

from models.alerts.finished import calendar_of
from models.alerts.incidents import SAME_INCIDENT, Incident, key_of
from models.alerts.signals import Subject
from models.alerts.stored import incidents_in
from models.core.errors import Command, Refused
from models.core.filters import EVERYTHING, Filters
from models.core.home import ADDRESS
from models.core.settings.alerts import AlertKind
from models.published.snapshot import Snapshot

Status = Literal["open", "acknowledged", "muted"]
TITLES: dict[AlertKind, str] = {
    "spend_jump": "Spend jumped",
    "unit_cost_jump": "Cost per outcome jumped",
    "requirement_missed": "Requirement missed",
    "idle_gpus": "Idle GPUs",
    "prewarm_waste": "Wrong pre-warms jumped",
    "over_budget": "Over budget",
    "source_stale": "A source has stopped",
}


class Alert(TypedDict):
    day: date
    kind: AlertKind
    team: str | None
    service: str | None
    amount: float | None
    """The amount affected on that day; for a budget, in the month."""
    message: str
    cause: str
    monthly_amount: float | None
    since: date
    last_day: date
    """The last day on which the condition is known to have held."""
    also: list[AlertKind]
    """The other kinds that the same incident showed as."""
    status: Status
    id: str
    link: str


class Mark(TypedDict):
    action: Status
    topic: str
    team: str | None
    service: str | None
    day: date
    kinds: list[AlertKind]
    until: date | None
    note: str | None
    marked_at: datetime
    marked_by: str


def alerts(snapshot: Snapshot, filters: Filters = EVERYTHING, *, ongoing: bool = False) -> list[Alert]:
    """The alerts raised in the period, the newest first. Alerts have no cluster, so that filter is not applied.

    `ongoing` adds earlier ones that lasted into it and, if it reaches the bill's end, the alert that the bill stopped.
    """
    finished = calendar.last_day if (calendar := calendar_of(snapshot)) else date.max
    # What held on the last finished day is taken to hold still.
    held_on, last_day = min(filters.first_day or date.min, finished), filters.last_day or date.max
    settings = snapshot.settings
    teams, services = {*map(settings.team_key, filters.teams)}, {*map(settings.service_key, filters.services)}
    found = [
        one
        for one in incidents_in(snapshot, None if ongoing else filters.first_day)
        if (one.day <= last_day or (ongoing and finished <= last_day))
        and (not ongoing or max(one.day, one.last_day) >= held_on)
        and (not teams or settings.team_key(one.subject.team or "") in teams)
        and (not services or settings.service_key(one.subject.service or "") in services)
    ]
    found.sort(key=lambda one: (-one.day.toordinal(), -(one.lead.amount or 0), one.id))
    return [alert_of(snapshot, one) for one in found]


def alert_of(snapshot: Snapshot, incident: Incident) -> Alert:
    lead, mark = incident.lead, mark_on(snapshot, incident)
    explanation, team = lead.explanation, incident.subject.team
    return Alert(
        day=incident.day,
        kind=lead.kind,
        team=team and snapshot.display_name("team", snapshot.settings.team_key(team)),
        service=incident.subject.service,
        amount=lead.amount,
        message=explanation.message,
        cause=explanation.cause,
        monthly_amount=explanation.monthly,
        since=lead.since,
        last_day=incident.last_day,
        also=incident.kinds[1:],
        status=mark["action"] if mark else "open",
        id=incident.id,
        link=f"{dashboard_url(snapshot)}/alerts?alert={incident.id}",
    )


def find(snapshot: Snapshot, alert_id: str) -> Incident:
    """The alert that had this id, even if late data has since moved it a little."""
    try:
        stamp, key = alert_id.strip().split("-")
        day = datetime.strptime(stamp, "%Y%m%d").date()
        earliest = min(day - SAME_INCIDENT, day.replace(day=1))
    except (ValueError, OverflowError):
        raise Refused(f"{alert_id!r} is not an alert's id.", Command("alerts", "List them <how>.")) from None
    for incident in incidents_in(snapshot, earliest):
        if incident.is_same(key, day):
            return incident
    raise Refused(
        f"There is no alert {alert_id} that you can see. "
        "Later data may have explained it, or its source may have recovered.",
        Command("alerts", "List the current alerts <how>."),
    )


def mark_on(snapshot: Snapshot, incident: Incident) -> Mark | None:
    """The latest mark on this alert, or a mute on an earlier one of the same kind and subject."""
    marks = snapshot.read(Mark, "alerts/marks")
    key = key_of(incident.subject)
    ours = [mark for mark in marks if key_of(Subject(mark["topic"], mark["team"], mark["service"])) == key]
    for position, mark in reversed([*enumerate(ours)]):
        if incident.is_same(key, mark["day"]):
            return None if mark["action"] == "open" else mark
        if _mutes(mark, incident, ours[position + 1 :]):
            return mark
    return None


def _mutes(mark: Mark, incident: Incident, later: Sequence[Mark]) -> bool:
    is_lifted = any(
        one["day"] == mark["day"] or (one["action"] == "open" and {*one["kinds"]} & {*mark["kinds"]}) for one in later
    )
    is_within = mark["day"] <= incident.day <= (mark["until"] or incident.day)
    return mark["action"] == "muted" and is_within and {*incident.kinds} <= {*mark["kinds"]} and not is_lifted


def dashboard_url(snapshot: Snapshot) -> str:
    settings, served_at = snapshot.settings, None
    with suppress(OSError):
        served_at = (snapshot.root.parent / ADDRESS).read_text(encoding="utf-8")
    signed_in_at = settings.access.oidc.public_url if settings.access.oidc else None
    return (settings.alerts.dashboard_url or signed_in_at or served_at or "http://localhost:8501").rstrip("/")
