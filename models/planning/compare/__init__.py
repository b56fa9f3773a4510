"""Two services, or one before and after a change: which buys a verified outcome for less, and can we tell?"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import TypedDict

from models.core.arithmetic import ratio
from models.core.days import DAY, day_of, start_of
from models.core.errors import Command, Refused
from models.core.filters import Filters
from models.core.rows import grouped
from models.planning.common import billed_months, workloads
from models.planning.compare.full_cost import with_idle_and_standby
from models.planning.compare.verdict import Comparison, Side, SideFigures, compare
from models.published.snapshot import Snapshot
from models.reports.changes import Change, changes, describe
from models.reports.outcomes import Outcome, outcomes, tallies, task_counts
from models.reports.outcomes.figures import figures
from models.reports.outcomes.tally import Tally

DAYS = 7
COLUMNS = (
    *("name", "cost", "verified", "cost_per_1000_verified", "cost_per_1000_low", "cost_per_1000_high"),
    *("pass_rate", "on_time_rate", "mean_latency_ms", "review_cost", "meets_requirement", "wins"),
    "price_per_extra_verified",
)
ASSUMPTIONS = (
    "Both sides are measured, over whole days. The 95% interval reflects the share of tasks verified.",
    "A difference is within noise if the intervals overlap, or if the figure varies as much from day to day.",
    "The price of an extra verified outcome is the extra cost divided by the extra outcomes, for the same "
    "number of tasks.",
    "Against a hosted API, a fully loaded side carries its idle nodes and standby, whoever the policies charge.",
)
_HOSTED_SHARE_GAP = 0.5


class _Hosting(TypedDict):
    service: str
    hosted_share: float | None
    is_lower_bound: bool


def between_services(
    snapshot: Snapshot, filters: Filters, first: str, second: str, basis: str = "loaded"
) -> Comparison:
    if snapshot.settings.service_key(first) == snapshot.settings.service_key(second):
        raise Refused(f"{first} and {second} are the same service. Name two, or compare one across a change.")
    sides = [side(snapshot, replace(filters.period, services=(name,)), basis) for name in (first, second)]
    logged = changes(snapshot, replace(filters.period, services=(first, second)))
    also = [f"These changed during the period: {_listed(logged)}."] if logged else []
    return _judged(snapshot, sides, basis, logged, also)


def across_change(snapshot: Snapshot, service: str, moment: datetime | None, days: int, basis: str) -> Comparison:
    """So many days each side of a time, by default that of the service's latest change. Its own day is left
    out, unless the change was made at midnight."""
    zone = snapshot.settings.zone
    if moment is None:
        if not (log := changes(snapshot, Filters(services=(service,)))):
            raise Refused(
                f"No change is logged for {service}.", Command("load changes FILE", "Log one <how>, or give a time.")
            )
        moment = log[-1]["time"]
    day = day_of(moment, zone)
    first_after = day if moment == start_of(day, zone) else day + DAY
    before = Filters(day - days * DAY, day - DAY, services=(service,))
    after = Filters(first_after, first_after + (days - 1) * DAY, services=(service,))
    logged = changes(snapshot, replace(before, last_day=after.last_day))
    also = []
    if len(logged) > 1 or any(day_of(change["time"], zone) != day for change in logged):
        also.append(f"More than one thing changed, so the difference has no single cause: {_listed(logged)}.")
    sides = [side(snapshot, before, basis, "Before"), side(snapshot, after, basis, "After")]
    return _judged(snapshot, sides, basis, logged, also)


def monthly_saving_of_move(snapshot: Snapshot, filters: Filters, old: SideFigures, new: SideFigures) -> float | None:
    """If `old`'s verified outcomes were bought at `new`'s price."""
    months, used = billed_months(snapshot, filters.period), workloads(snapshot, filters.period).values()
    billed = max((months.get(row["cluster"], 0) for row in used if old["service"] in row["services"]), default=0)
    price = ratio(new["cost_per_verified"], old["cost_per_verified"])
    return None if price is None else ratio((old["cost"] or 0) * (1 - price), billed)


def _judged(snapshot: Snapshot, sides: list[Side], basis: str, logged: Sequence[Change], also: list[str]) -> Comparison:
    if abs(sides[0].hosted_share - sides[1].hosted_share) >= _HOSTED_SHARE_GAP:
        if basis not in ("direct", "working"):
            sides = [with_idle_and_standby(snapshot, one, basis) for one in sides]
        elif not _is_api_cheaper(sides):
            also = [*also, f"The {basis} basis leaves out capacity that an API's price includes. Compare fully loaded."]
    return compare(*sides, logged=logged, also=also)


def _is_api_cheaper(sides: Sequence[Side]) -> bool:
    """If it is on a narrow basis, the capacity that was left out could only widen its lead."""
    own, hosted = (one.figures["cost_per_verified"] for one in sorted(sides, key=lambda one: one.hosted_share))
    return own is not None and hosted is not None and hosted < own


def sides_of_move(snapshot: Snapshot, period: Filters, old: Side, new: Side) -> tuple[Side, Side, str]:
    """Two direct sides on the basis that a move is judged on. Leaving an API means paying for idle and standby too."""
    if old.hosted_share - new.hosted_share < _HOSTED_SHARE_GAP:
        return old, new, "direct"
    loaded = (side(snapshot, replace(period, services=(one.name,)), "loaded") for one in (old, new))
    old, new = (with_idle_and_standby(snapshot, one) for one in loaded)
    return old, new, "loaded"


def sides_of(snapshot: Snapshot, filters: Filters, basis: str) -> list[Side]:
    """One for each of the filters' services that has outcomes or cost in the period."""
    found = tallies(snapshot, filters, basis)
    days = grouped(outcomes(snapshot, filters, basis, "day"), lambda row: row["service"])
    types = grouped(task_counts(snapshot, filters, "task_type"), lambda row: row["service"])
    hosting = {row["service"]: row for row in snapshot.read(_Hosting, "planning/compare/hosting", filters)}
    sides = []
    for (service, _), tally in found.items():
        one = _side(snapshot, service, tally, {row["type"]: row["tasks"] for row in types[service]}, days[service])
        if calls := hosting.get(service):
            one = replace(one, hosted_share=calls["hosted_share"] or 0, is_lower_bound=calls["is_lower_bound"])
        sides.append(one)
    return sides


def side(snapshot: Snapshot, filters: Filters, basis: str, name: str | None = None) -> Side:
    [service] = filters.services
    found = next(iter(sides_of(snapshot, filters, basis)), None)
    if not found and not tallies(snapshot, Filters(services=filters.services)):
        raise Refused(f"No outcomes are loaded for {service}.", Command("report outcomes", "List them <how>."))
    found = found or _side(snapshot, service, Tally(), {}, [])
    return replace(found, name=name or found.name)


def _side(snapshot: Snapshot, service: str, tally: Tally, mix: dict[str | None, int], days: list[Outcome]) -> Side:
    settings = snapshot.settings.service(service)
    dates = [row["day"] for row in days]
    own: SideFigures = {
        "service": service,
        "first_day": min(dates, default=None),
        "last_day": max(dates, default=None),
        **figures(tally, settings),
        "mean_latency_ms": ratio(tally.latency_ms, tally.timed_tasks),
    }
    return Side(service, own, mix, days, settings.min_graded)


def _listed(logged: Sequence[Change]) -> str:
    return "; ".join(f"{change['service']}, {describe(change)}" for change in logged)
