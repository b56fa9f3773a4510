"""Why a service cost more on one day than on the days that it is compared with."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from statistics import fmean
from typing import NamedTuple, TypedDict

from models.alerts import words
from models.alerts.signals import Part
from models.core.days import DAY, day_of
from models.core.filters import Filters
from models.core.rows import sums_by
from models.core.states import STATES
from models.published.snapshot import Snapshot
from models.reports.changes import changes
from models.reports.ledger import LedgerRow, ledger

_CAUSES = {
    "working": "volume",
    "warm_hold": "warm hold",
    "wrong_prewarms": "wrong pre-warms",
    "starts": "starts",
    "unused": "unused GPUs",
    "hosted_api": "hosted API",
}
_STATE_PHRASES = {
    "serving": "serving requests",
    "active": "GPU work",
    "session_hold": "pods held for sessions",
    "prewarm_hit": "pre-warms",
    "prewarm_open": "pre-warms",
    "prewarm_miss": "wrong pre-warms",
    "cold_start": "cold starts",
    "idle": "its share of idle GPUs",
    "overhead": "its share of overhead",
    "inactive": "GPUs that were reserved and inactive",
    "asleep": "GPUs that sleeping engines kept",
    "general": "pods without GPUs",
    "unmeasured": "more GPU time, which has no telemetry",
    "api": "hosted API calls",
}


class _Replicas(TypedDict):
    day: date
    pods: float
    gpus_each: float


class Cause(NamedTuple):
    name: str
    sentence: str
    parts: tuple[Part, ...]
    redaction: tuple[str, str] | None = None


class Comparison(NamedTuple):
    team: str | None
    service: str
    day: date
    since: date
    usual_days: Sequence[date]


def cause_of_cost(snapshot: Snapshot, of: Comparison, *, is_loaded: bool = False, scale: float = 1) -> Cause:
    """The re-charge, price of a GPU-hour or state that explains most of the rise, and what changed in its workload.

    `scale` is the day's work over the usual days', so that a cost per task is not blamed on there being more tasks.
    """
    days = {of.day, *of.usual_days}
    filters = Filters(min(days), of.day, teams=(of.team,) if of.team else (), services=(of.service,))
    states = [state for state in STATES if is_loaded or state not in ("idle", "overhead")]
    lines = ledger(snapshot, filters, ("day", "workload", "state", "rule", "owner", "team"), states)
    now, usual = _Sums(lines, [of.day], 1), _Sums(lines, of.usual_days, scale)
    keys = sorted(now.cost.keys() | usual.cost.keys(), key=lambda key: (usual.cost[key] - now.cost[key], key))
    parts = tuple(Part(*key, usual.cost[key], now.cost[key], now.cost[key] - usual.cost[key]) for key in keys)
    rise = sum(part.change for part in parts)
    if rise <= 0:
        return Cause("volume", "", parts)

    moved = {rule: now.moved[rule] - usual.moved[rule] for rule in now.moved.keys() ^ usual.moved.keys()}
    if of.team and sum(moved.values()) > rise / 2:
        share = words.fraction(min(sum(moved.values()) / rise, 1))
        return Cause("re-charge", f"{share} of the rise comes from a new re-charge.", parts)

    repriced = {one: now.hours[one] * (now.rate(one) - usual.rate(one)) for one in [*now.hours] if usual.rate(one)}
    if sum(repriced.values()) > rise / 2:
        workload, currency = max(repriced, key=repriced.__getitem__), snapshot.settings.currency
        share = words.fraction(sum(repriced.values()) / rise)
        prices = f"{words.money(now.rate(workload), currency)}, up from {words.money(usual.rate(workload), currency)}"
        return Cause(
            "rate", f"{share} of the rise is the rate: a GPU-hour of {words.short(workload)} costs {prices}.", parts
        )

    by_state = sums_by((part.state, part.change) for part in parts)
    state = max(by_state, key=by_state.__getitem__)
    workload = next(part.workload for part in parts if part.state == state)
    phrase = _STATE_PHRASES.get(state, STATES[state].label.lower())
    summary = f"{words.fraction(by_state[state] / rise)} of the rise is {phrase}"
    is_new = not any(cost for (one, _), cost in usual.cost.items() if one == workload)
    detail = _what_changed(snapshot, of, workload, is_new) if workload else ""
    on_it = [line for line in lines if line["workload"] == workload and line["day"] in days]
    is_own = is_new or not workload or all(line["owner"] == line["team"] for line in on_it)
    redaction = None if is_own else (f"{summary}{detail}.", f"{summary}{_where(of, workload)}.")
    return Cause(_CAUSES.get(STATES[state].family, "volume"), f"{summary}{detail}.", parts, redaction)


def logged_change(snapshot: Snapshot, service: str, since: date) -> str | None:
    """A change that was logged on the day or the day before."""
    for change in reversed(changes(snapshot, Filters(since - DAY, since, services=(service,)))):
        day, values = day_of(change["time"], snapshot.settings.zone), filter(None, (change["from"], change["to"]))
        return f"Logged on {day:%A}: {words.name(change['what'] + ' ' + ' → '.join(values))}."
    return None


def _what_changed(snapshot: Snapshot, of: Comparison, workload: str, is_new: bool) -> str:
    since = f"since {of.since:%A}"
    if is_new:
        return f", on {words.short(workload)}, which costs it nothing on a usual {of.day:%A}"
    days = [of.day, *of.usual_days]
    rows = snapshot.read(_Replicas, "alerts/replicas", Filters(min(days), of.day), days=days, workload=workload)
    today, before = [row for row in rows if row["day"] == of.day], [row for row in rows if row["day"] != of.day]
    if today and before:
        pods, had = round(today[0]["pods"]), round(fmean(row["pods"] for row in before))
        gpus, held = round(today[0]["gpus_each"]), round(fmean(row["gpus_each"] for row in before))
        if pods > had > 0:
            return f": {words.more_replicas(had, pods)} {since}"
        if gpus > held > 0:
            return f": {gpus} GPUs a pod, up from {held}, {since}"
    return _where(of, workload)


def _where(of: Comparison, workload: str) -> str:
    return "" if words.short(workload).lower() == of.service.lower() else f", on {words.short(workload)}"


class _Sums:
    """The mean of some days."""

    def __init__(self, lines: Sequence[LedgerRow], days: Sequence[date], scale: float) -> None:
        self.cost: dict[tuple[str, str], float] = defaultdict(float)
        self.hours: dict[str, float] = defaultdict(float)
        self.moved: dict[str, float] = defaultdict(float)
        self._cost_with_gpus: dict[str, float] = defaultdict(float)
        for line in (line for line in lines if line["day"] in days):
            workload, rule, cost = line["workload"] or "", line["rule"] or "", line["cost"] * scale / len(days)
            self.cost[workload, line["state"]] += cost
            if rule.startswith("recharge:"):
                self.moved[rule] += cost
            if workload and line["gpu_hours"]:
                self.hours[workload] += line["gpu_hours"] * scale / len(days)
                self._cost_with_gpus[workload] += cost

    def rate(self, workload: str) -> float:
        return self._cost_with_gpus[workload] / self.hours[workload] if self.hours[workload] else 0
