"""Why a bill is what it is: from a statement's line down to days, hours, rules and loads."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Literal, TypedDict

from models.core.filters import Filters
from models.core.rows import TypedRow
from models.core.sql import Row
from models.published.snapshot import Snapshot
from models.statements import months
from models.statements.terms import POLICY_WORDS

_RULES = {
    "record: team": "The request or hold names this team.",
    "record: service": "The request or hold names a service of this team.",
    "owner: label": "The pod's label names this team.",
    "owner: namespace table": "The pod's namespace belongs to this team in the settings.",
    "owner: fallback": "The pod has no team label, so the fallback owner pays.",
    "standby: owner, as nobody was served": "Nobody was served in 7 days, so the pod's owner pays.",
    "api: health check": "A gateway's health check, which the platform team pays for.",
    "api: calling pod": "The call names a pod that this team owns.",
    "api: no team": "The call names no team, no service with a team and no pod.",
}


class DayLine(TypedDict):
    day: date
    cluster: str
    service: str
    workload: str | None
    state: str
    gpu_hours: float
    rate: float | None
    cost: float
    rule: str
    follows: str | None


class HourLine(TypedDict):
    hour: datetime
    service: str
    workload: str | None
    pod: str | None
    state: str
    quantity: float | None
    unit: str | None
    rate: float | None
    share: float | None
    cost: float
    rule: str
    evidence: str | None
    hold_id: str | None
    load_ids: list[int] | None
    follows: str | None
    """The pod, or a router's workload, whose shares this pod took."""


class Load(TypedDict):
    id: int
    kind: str
    name: str
    source: str
    rows: int
    loaded_at: datetime
    loaded_by: str


@dataclass(frozen=True)
class Selection:
    """A team's lines in a month. Whatever is left empty picks everything."""

    month: str
    team: str
    family: str | None = None
    state: str | None = None
    cluster: str | None = None
    workload: str | None = None
    service: str | None = None


def by_day(snapshot: Snapshot, chosen: Selection) -> list[DayLine]:
    return _read(snapshot, DayLine, "statements/why_days", chosen, months.period(chosen.month))


def by_hour(snapshot: Snapshot, chosen: Selection, day: date) -> list[HourLine]:
    """`cost` is `quantity` × `rate` × `share`: the bill of the pod or shared pool, and the part paid.

    A team member cannot see the whole of a pod, and gets the team's own GPU-hours with no share.
    """
    return _read(snapshot, HourLine, "statements/why_hours", chosen, Filters(day, day))


def loads_behind(snapshot: Snapshot, hours: list[HourLine], day: date) -> list[Load]:
    """The loads that billed these hours, and those of requests, holds, metrics and re-charges that reach the day."""
    billing = sorted({load for row in hours for load in row["load_ids"] or ()})
    return snapshot.read(Load, "statements/why_loads", day=day, billing=billing)


def sums(rows: list[DayLine], column: Literal["day", "rule"]) -> list[Row]:
    """The cost of `by_day`'s rows, by one of their columns."""
    totals: dict[object, float] = defaultdict(float)
    for row in rows:
        totals[row[column]] += row["cost"]
    return [{column: value, "cost": cost} for value, cost in totals.items()]


def rule_in_words(rule: str) -> str:
    policy, _, choice = rule.partition(": ")
    if policy == "recharge":
        return "A re-charge moved this share from the team that would have paid. Its idle and overhead follow it."
    return _RULES.get(rule) or POLICY_WORDS.get(policy, {}).get(choice, rule)


def _read(
    snapshot: Snapshot, row_type: type[TypedRow], query: str, chosen: Selection, period: Filters
) -> list[TypedRow]:
    clusters, services = ((one,) if one else () for one in (chosen.cluster, chosen.service))
    filters = replace(period, clusters=clusters, teams=(chosen.team,), services=services)
    return snapshot.read(row_type, query, filters, family=chosen.family, state=chosen.state, workload=chosen.workload)
