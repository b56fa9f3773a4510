"""Accepted recommendations, followed up: what each was estimated to save, and what the bill shows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from typing import Literal, NamedTuple

from models.core.days import DAY, day_of, now
from models.core.filters import EVERYTHING, Filters
from models.core.names import counted
from models.core.settings import name_key
from models.planning.decisions import Decision, decisions
from models.planning.savings.amounts import Amounts, split_freed
from models.planning.savings.effects import Effects, effects
from models.planning.savings.freed import MIN_PAIRS, Days, Freed, comparable_days, freed_by, lacks_a_price, whole_days
from models.planning.savings.signs import missing_sign
from models.planning.savings.weeks import WEEK, Weeks, overlapping_groups, weeks_of
from models.published.snapshot import Snapshot
from models.reports.changes import changes
from models.reports.periods import billed_days

Status = Literal["dismissed", "waiting", "unknown", "not_seen", "reverted", "measured"]
COLUMNS = (
    *("id", "action", "status", "day", "estimated", "realised", "moved_to_idle"),
    *("cost_per_1000_before", "cost_per_1000_after", "cost_per_1000_margin", "quality_held", "latency_held"),
)
NOTHING = "No recommendation is accepted or dismissed."
METHOD = (
    "Amounts are monthly, and compare the week before each change with the latest of the four weeks after it. "
    "Only money that left the bill is realised."
)
_NOT_IN_THE_BILL = {
    "schedule": "Jobs name no cluster or workload, so no part of the bill can be tied to this.",
    "reservation": "A reservation only decides who pays for idle GPUs, so no part of the bill can be tied to this.",
}
_MIN_CHANGE_SHARE, _MIN_KEPT_SHARE, _MAX_OVERSHOOT = 0.1, 0.25, 1.5


class Saving(Effects):
    """Amounts are a month. `freed` is the sum of the four that follow it."""

    id: str
    action: str
    status: Status
    day: date
    team: str | None
    decided_by: str
    reason: str | None
    estimated: float
    freed: float | None
    realised: float | None
    moved_to_idle: float | None
    taken_by_other_work: float | None
    moved_elsewhere: float | None
    before_from: date | None
    after_from: date | None
    caveat: str | None


class _Result(NamedTuple):
    status: Status
    notes: Sequence[str] = ()
    weeks: Weeks | None = None
    amounts: Amounts | None = None

    def part(self, share: float) -> "_Result":
        return self._replace(amounts=self.amounts and Amounts(*(amount * share for amount in self.amounts)))


def savings(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Saving]:
    """One row per decision in force, newest first. Savings are ongoing, so only the period's end applies."""
    return [_row(snapshot, one, result) for one, result in reversed(_results(snapshot, filters))]


def hidden(snapshot: Snapshot, filters: Filters) -> str:
    """Says how many decisions the filters leave out, if any."""
    count = sum(not _is_picked(snapshot, one, filters) for one in decisions(snapshot))
    return f"The period and filters hide {counted(count, 'decision')}." if count else ""


def total_in_words(snapshot: Snapshot, filters: Filters, money: Callable[[float], str]) -> str:
    """Empty if no saving has been accepted. Added GPUs are no saving, and are left out."""
    cuts = [pair for pair in _results(snapshot, filters) if pair[0].status == "accepted" and pair[0].monthly_saving > 0]
    known = [result.amounts for _, result in cuts if result.amounts]
    said = []
    if known:
        realised = money(sum(amounts.realised for amounts in known))
        estimated = money(sum(one.monthly_saving for one, result in cuts if result.amounts))
        said.append(f"{realised} a month left the bill, of {estimated} estimated for {counted(len(known), 'change')}.")
    if (idle := sum(amounts.moved_to_idle for amounts in known)) >= 1:
        said.append(f"Another {money(idle)} only moved to idle.")
    if without_figure := len(cuts) - len(known):
        said.append(f"No figure yet for {counted(without_figure, 'accepted change')}.")
    return " ".join(said)


def _results(snapshot: Snapshot, filters: Filters) -> list[tuple[Decision, _Result]]:
    """Idle is the whole cluster's, so it is computed over all teams, and no note names anything."""
    picked = [one for one in decisions(snapshot) if _is_picked(snapshot, one, filters)]
    if not any(one.status == "accepted" for one in picked):
        return [(one, _Result("dismissed")) for one in picked]
    whole = snapshot.for_all_teams()
    results = whole.cache.get_or_compute(__name__, lambda: _measure_all(whole))
    return [(one, results.get(one.load_id, _Result("dismissed"))) for one in picked]


def _is_picked(snapshot: Snapshot, one: Decision, filters: Filters) -> bool:
    settings = snapshot.settings
    names = (
        (filters.clusters, one.clusters, name_key),
        (filters.teams, [one.team] if one.team else [], settings.team_key),
        (filters.services, one.services, settings.service_key),
    )
    is_made = not filters.last_day or day_of(one.made_at, settings.zone) <= filters.last_day
    is_latest = not filters.last_day or filters.last_day >= max(billed_days(snapshot), default=date.min) - DAY
    fits = all(not wanted or {*map(key, wanted)} & {*map(key, own)} for wanted, own, key in names)
    return fits and (is_made or is_latest)


def _measure_all(snapshot: Snapshot) -> dict[int | None, _Result]:
    """By the load that logged each change."""
    accepted = [one for one in decisions(snapshot) if one.status == "accepted"]
    groups = overlapping_groups(accepted, snapshot.settings.zone)
    results: dict[int | None, _Result] = {}
    for group in groups:
        result = _measure(snapshot, group, [other for other in groups if other is not group])
        if len(group) > 1:
            shared = "Another accepted change affected the same cost within a week, so they share one figure."
            result = result._replace(notes=[*result.notes, shared])
        weights = [max(one.monthly_saving, 0) for one in group]
        weights = weights if any(weights) else [1] * len(group)
        results |= {one.load_id: result.part(w / sum(weights)) for one, w in zip(group, weights, strict=True)}
    return results


def _measure(snapshot: Snapshot, group: Sequence[Decision], others: Sequence[Sequence[Decision]]) -> _Result:
    if reason := _NOT_IN_THE_BILL.get(group[0].planner):
        return _Result("unknown", [reason])
    zone, latest = snapshot.settings.zone, _latest_day(snapshot, group)
    weeks = weeks_of(group, [one for other in others for one in other], latest, zone)
    if weeks.last_day > latest:
        return _Result("waiting", [f"It is measured once the bill reaches the end of {weeks.last_day}."])
    if not (days := comparable_days(snapshot, group, weeks)):
        gaps = f"The two weeks have fewer than {MIN_PAIRS} fully billed matching days. Load the missing hours."
        return _Result("unknown", [gaps], weeks)
    if lacks_a_price(snapshot, group, days):
        return _Result("unknown", ["It is measured once all of its GPUs have a price."])
    freed, estimate = freed_by(snapshot, group, days), sum(one.monthly_saving for one in group)
    notes = [*freed.notes, *_doubts(snapshot, group, days)]
    falls = (freed.own, *(part.amount for part in freed.parts.values()))
    moved, least = max(map(abs, falls)), _MIN_CHANGE_SHARE * abs(estimate)
    missing = [missing_sign(snapshot, one, days) for one in group]
    is_as_expected = (max(falls) if estimate >= 0 else -min(falls)) >= least
    if all(missing) or not is_as_expected:
        if not is_as_expected and abs(freed.own) >= least:
            notes.insert(0, f"Its cost {'rose' if freed.own < 0 else 'fell'} instead.")
        why = missing[0] or "The bill shows no sign of the change."
        return _Result("not_seen", [f"{why} Was it made?", *notes], weeks, Amounts())
    if estimate > 0 and _has_reverted(snapshot, group, freed, weeks, latest):
        return _Result("reverted", ["Its cost fell, but has since come back, so nothing is counted."], weeks, Amounts())
    beside = [
        freed_by(snapshot, other, days)
        for other in others
        if other[0].planner not in _NOT_IN_THE_BILL
        and any(weeks.before <= day_of(one.made_at, zone) <= weeks.last_day for one in other)
    ]
    if not (found := split_freed(snapshot, freed, beside, days)):
        unseen = "The bill has no idle cost, so nothing shows whether a node went away. Load it with idle included."
        return _Result("unknown", [unseen, *notes], weeks)
    money, is_shared = found
    said = {
        "Freed GPUs stand idle. They save nothing until their nodes go.": money.moved_to_idle > 0.02 * moved,
        "Other work grew as it shrank, so less left the bill.": money.taken_by_other_work > 0.02 * moved,
        "Accepted changes in the same cluster and weeks share what left its bill.": is_shared,
        "It fell by far more than estimated, so something else may have changed.": freed.own
        > _MAX_OVERSHOOT * estimate
        > 0,
    }
    notes = [*(note for note, applies in said.items() if applies), *notes]
    return _Result("measured", notes, weeks, money)


def _latest_day(snapshot: Snapshot, group: Sequence[Decision]) -> date:
    """The last finished day that the bill of each of the clusters has reached."""
    reached = min(map(max, whole_days(snapshot, group)), default=max(billed_days(snapshot), default=date.min + WEEK))
    return min(reached, day_of(now(), snapshot.settings.zone) - DAY)


def _has_reverted(snapshot: Snapshot, group: Sequence[Decision], freed: Freed, weeks: Weeks, latest: date) -> bool:
    if freed.own <= 0 or latest == weeks.last_day:
        return False
    days = comparable_days(snapshot, group, Weeks(weeks.before, latest + DAY - WEEK))
    return days is not None and freed_by(snapshot, group, days).own < _MIN_KEPT_SHARE * freed.own


def _doubts(snapshot: Snapshot, group: Sequence[Decision], days: Days) -> list[str]:
    services = tuple(service for one in group for service in one.services)
    logged = {change["time"] for change in changes(snapshot, replace(days.period, services=services))}
    said = {
        f"Only {len(days.after)} days of each week are compared, as the others have gaps.": len(days.after) < 7,
        "Other changes are logged for its services in these weeks.": logged - {one.made_at for one in group},
    }
    return [note for note, applies in said.items() if applies]


def _row(snapshot: Snapshot, one: Decision, result: _Result) -> Saving:
    work, warnings = effects(snapshot, one, result.weeks)
    money = result.amounts
    return {
        "id": one.id,
        "action": one.action,
        "status": result.status,
        "day": day_of(one.made_at, snapshot.settings.zone),
        "team": one.team,
        "decided_by": one.marked_by,
        "reason": one.note,
        "estimated": one.monthly_saving,
        "freed": sum(money) if money else None,
        "realised": money.realised if money else None,
        "moved_to_idle": money.moved_to_idle if money else None,
        "taken_by_other_work": money.taken_by_other_work if money else None,
        "moved_elsewhere": money.moved_elsewhere if money else None,
        **work,
        "before_from": result.weeks.before if result.weeks else None,
        "after_from": result.weeks.after if result.weeks else None,
        "caveat": " ".join([*result.notes, *warnings]) or None,
    }
