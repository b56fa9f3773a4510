"""What the changed workloads stopped costing, once prices, traffic and work that went elsewhere are allowed for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, TypedDict

from models.core.filters import Filters
from models.planning.common import MONTH_HOURS
from models.planning.decisions import Decision
from models.planning.savings.weeks import Weeks
from models.published.snapshot import Snapshot
from models.reports.ledger import ledger
from models.reports.prices.unset import unset_prices

MIN_PAIRS = 4
_NOTE_THRESHOLD = 0.02


class _Cost(TypedDict):
    cluster: str
    gpu_model: str | None
    is_api: bool
    is_own: bool
    varied: bool
    before: float
    repriced: float
    after: float
    fewer_misses: float
    gpu_share: float


@dataclass(frozen=True)
class Days:
    """The days of both weeks that can be compared, pair by pair."""

    before: list[date]
    after: list[date]

    @property
    def period(self) -> Filters:
        return Filters(min(self.before), max(self.after))

    @property
    def months(self) -> float:
        return len(self.after) * 24 / MONTH_HOURS


@dataclass
class Part:
    """What was freed in one cluster, a month. Negative where the cost rose."""

    is_api: bool = False
    amount: float = 0
    gpu_amount: float = 0
    gpu_models: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Freed:
    own: float
    """A month, on the changed workloads themselves."""
    moved_elsewhere: float
    parts: dict[str, Part]
    """By cluster. They add up to `own` less `moved_elsewhere`."""
    notes: list[str]


def whole_days(snapshot: Snapshot, group: Sequence[Decision]) -> list[list[date]]:
    """For each of the changes' clusters that has any, the days that its bill wholly covers."""
    billed = snapshot.lookup(str, list[date], "planning/savings/whole_days")
    return [days for cluster, days in billed.items() if any(cluster in one.clusters for one in group)]


def comparable_days(snapshot: Snapshot, group: Sequence[Decision], weeks: Weeks) -> Days | None:
    """A day with a gap would look like a saving, so it is left out together with its partner."""
    period = Filters(weeks.before, weeks.last_day)
    billed = whole_days(snapshot, group)
    unlogged = snapshot.column(date, "planning/savings/unlogged_days", _of_services(snapshot, group, period))
    usable = {day for pair in weeks.pairs for day in pair}.intersection(*billed).difference(unlogged)
    pairs = [pair for pair in weeks.pairs if usable.issuperset(pair)]
    return Days([day for day, _ in pairs], [day for _, day in pairs]) if len(pairs) >= MIN_PAIRS else None


def lacks_a_price(snapshot: Snapshot, group: Sequence[Decision], days: Days) -> bool:
    """Whether any cluster of the changes, or of their services, has GPUs whose price nobody set."""
    if not (unset := unset_prices(snapshot, days.period)):
        return False
    used = ledger(snapshot, _of_services(snapshot, group, days.period), ["cluster"])
    clusters = {row["cluster"] for row in used}.union(*(one.clusters for one in group))
    return any(row["cluster"] in clusters for row in unset)


def freed_by(snapshot: Snapshot, group: Sequence[Decision], days: Days) -> Freed:
    planners = {one.planner for one in group}
    filters = _of_services(snapshot, group, days.period)
    scope: dict[str, Any] = {
        **vars(days),
        "workloads": sorted({workload for one in group for workload in one.workloads}),
        "by_service": "compare" in planners,
    }
    rows = snapshot.read(_Cost, "planning/savings/costs", filters, **scope)
    own = [row for row in rows if row["is_own"]]
    [traffic] = snapshot.column(float, "planning/savings/traffic", filters, **scope)
    # A fixed number of replicas costs the same whatever the traffic.
    follows_traffic = not planners <= {"capacity", "unused"} or any(row["varied"] for row in own)
    baseline, after = sum(row["repriced"] for row in own), sum(row["after"] for row in own)
    scale = _baseline_scale(traffic, after / baseline) if follows_traffic and traffic is not None and baseline else 1
    falls = [(row, row["repriced"] * scale - row["after"]) for row in own]
    fall, notes = sum(amount for _, amount in falls), _notes(own, traffic, follows_traffic)
    if planners == {"prewarm"} and fall:  # the workload may serve others, whose cost is not the change's doing
        counted = min(max(fall, 0), max(sum(row["fewer_misses"] for row in own), 0))
        falls, fall = [(row, amount * counted / fall) for row, amount in falls], counted
    elsewhere = [(row, row["repriced"] - row["after"]) for row in rows if not row["is_own"]]
    rise = -sum(amount for _, amount in elsewhere)
    # Traffic that went there has already been taken off the baseline.
    moved = max(rise - baseline * max(1 - scale, 0), 0) if fall > 0 else 0
    falls += [(row, amount * moved / rise) for row, amount in elsewhere if moved]
    if moved > _NOTE_THRESHOLD * fall > 0:
        notes.append("Its services' cost rose on other workloads or a hosted API, and that rise is subtracted.")
    return Freed(fall / days.months, moved / days.months, _by_cluster(falls, days.months), notes)


def _of_services(snapshot: Snapshot, group: Sequence[Decision], period: Filters) -> Filters:
    """The changed services, and those that the settings say can do their work."""
    key = snapshot.settings.service_key
    services = {key(service) for one in group for service in one.services}
    rivals = [{*map(key, names)} for names in snapshot.settings.planning.alternatives]
    if not any(one.planner == "compare" for one in group):
        services = services.union(*(names for names in rivals if names & services))
    return replace(period, services=tuple(sorted(services)))


def _baseline_scale(traffic: float, cost: float) -> float:
    """Both are after over before. Less traffic lowers the baseline. More offsets a rise, but adds no saving."""
    return min(traffic, max(cost, 1))


def _by_cluster(falls: Sequence[tuple[_Cost, float]], months: float) -> dict[str, Part]:
    parts: dict[str, Part] = defaultdict(Part)
    for row, amount in falls:
        part = parts[row["cluster"]]
        part.is_api = row["is_api"]
        part.amount += amount / months
        part.gpu_amount += amount * row["gpu_share"] / months
        if row["gpu_model"] and abs(amount) > 1e-6:
            part.gpu_models.add(row["gpu_model"])
    return {cluster: part for cluster, part in parts.items() if abs(part.amount) > 1e-6}


def _notes(own: Sequence[_Cost], traffic: float | None, follows_traffic: bool) -> list[str]:
    notes = []
    before = sum(row["before"] for row in own)
    if before and abs(price := sum(row["repriced"] for row in own) / before - 1) > _NOTE_THRESHOLD:
        notes.append(f"Its GPUs' price changed by {price:+.0%}, so both weeks are valued at the later price.")
    if traffic is None:
        return notes + ["Its traffic is not measured, so a quieter week would look like a saving."] * follows_traffic
    if traffic < 1 - _NOTE_THRESHOLD and follows_traffic:
        notes.append(f"Its traffic fell by {1 - traffic:.0%}, and the cost that fell with it is not counted.")
    elif traffic < 0.9:
        notes.append(f"Its traffic fell by {1 - traffic:.0%}. If another service took that work, its cost is not seen.")
    elif traffic > 1.1 and follows_traffic:
        notes.append(f"Its traffic rose by {traffic - 1:.0%}, so the change may have saved more than this.")
    return notes
