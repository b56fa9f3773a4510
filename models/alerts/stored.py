"""Reads the stored alerts, as one viewer may see them."""

from datetime import date
from pathlib import Path
from typing import TypedDict

from pydantic import ConfigDict, TypeAdapter

from models.alerts.baseline import NEW_NORMAL
from models.alerts.causes import logged_change
from models.alerts.finished import calendar_of
from models.alerts.incidents import Incident, incidents
from models.alerts.signals import Signal
from models.alerts.sources import Feed, stale_sources
from models.core import days
from models.core.errors import Refused
from models.core.filters import Filters
from models.published.manifest import Manifest
from models.published.snapshot import Snapshot
from models.reports.outcomes import tallies
from models.reports.prices.unset import unset_prices


class _UnpricedPayer(TypedDict):
    team: str
    service: str
    first_day: date
    last_day: date


DAY_FILE = TypeAdapter(list[Signal], config=ConfigDict(ser_json_inf_nan="constants"))


def read_signals(root: Path, manifest: Manifest, first_day: date = date.min) -> list[Signal]:
    files = [file for day, file in sorted(manifest.alerts.items()) if day >= str(first_day)]
    return [one for file in files for one in DAY_FILE.validate_json((root / file.path).read_bytes())]


def incidents_in(snapshot: Snapshot, first_day: date | None = None) -> list[Incident]:
    if snapshot.manifest.alerts_error:
        raise Refused(f"Alerts could not be computed ({snapshot.manifest.alerts_error}). The ledger is not affected.")
    if (calendar := calendar_of(snapshot)) is None:
        return []
    first_day, margin = first_day or date.min, 2 * NEW_NORMAL  # a signal can join an earlier incident
    stored = read_signals(snapshot.root, snapshot.manifest, max(first_day, date.min + margin) - margin)
    # Whether a source has stopped depends on the clock, so it cannot be stored.
    yesterday = days.day_of(days.now(), snapshot.settings.zone) - days.DAY
    stale = stale_sources(snapshot.read(Feed, "alerts/feeds"), calendar.last_day, yesterday)
    finished = [
        one._replace(last_day=min(one.last_day, calendar.last_day))
        for one in without_unpriced(snapshot, stored)
        if one.day <= calendar.last_day
    ]
    if snapshot.teams is not None:
        finished = [_redacted(snapshot, seen) for one in finished if (seen := _for_member(snapshot, one))]
    return [one for one in incidents([*finished, *stale]) if one.day >= first_day]


def without_unpriced(snapshot: Snapshot, stored: list[Signal]) -> list[Signal]:
    """Without those that rest on a price that nobody set. A baseline or a budget carries it for a month."""
    payers = snapshot.for_all_teams().read(_UnpricedPayer, "alerts/unpriced_payers") if unset_prices(snapshot) else []
    team_key, service_key = snapshot.settings.team_key, snapshot.settings.service_key

    def is_unpriced(one: Signal) -> bool:
        _, team, service = one.subject
        recent = [row for row in payers if row["first_day"] <= one.day <= row["last_day"] + 31 * days.DAY]
        if service:
            return service_key(service) in {service_key(row["service"]) for row in recent}
        return team_key(team or "") in {team_key(row["team"]) for row in recent}

    return [
        one._replace(amount=None) if is_unpriced(one) else one
        for one in stored
        if one.kind == "requirement_missed" or not is_unpriced(one)
    ]


def _for_member(snapshot: Snapshot, signal: Signal) -> Signal | None:
    """A member sees their teams' costs and their services' tasks, but no figure that includes another team's cost."""
    team, service = signal.subject.team, signal.subject.service
    is_own_team = team is not None and snapshot.settings.team_key(team) in (snapshot.teams or ())
    if not signal.task_days or service is None:
        return signal if is_own_team else None
    found = tallies(snapshot, Filters(services=(service,)), by="day", with_caveats=False)
    days = {day: tally for (_, day), tally in found.items() if tally.tasks}
    whole = {day for day, tally in days.items() if not tally.is_partial}
    visible = whole if signal.kind == "unit_cost_jump" else set(days)
    if not visible.issuperset(signal.task_days):
        return None
    has_whole_cost = whole.issuperset(day for day in signal.task_days if day >= signal.since)
    return signal._replace(
        subject=signal.subject._replace(team=team if is_own_team else snapshot.settings.service(service).team),
        amount=signal.amount if has_whole_cost else None,
        series=signal.series._replace(values={day: one for day, one in signal.series.values.items() if day in visible}),
    )


def _redacted(snapshot: Snapshot, signal: Signal) -> Signal:
    message = signal.explanation.message
    if redaction := signal.explanation.redaction:
        message = message.replace(*redaction)
    if signal.logged and signal.logged != logged_change(snapshot, signal.subject.service or "", signal.since):
        message = message.replace(f" {signal.logged}", "")
    return signal._replace(explanation=signal.explanation._replace(message=message))
