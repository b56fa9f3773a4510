"""Why a bill is what it is: from a statement's line down to days, hours, rules and loads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Literal, TypedDict

from models.core.errors import Refused
from models.core.filters import Filters
from models.core.names import counted, some_of
from models.core.rows import TypedRow, grouped, sums_by
from models.core.settings import name_key
from models.core.sql import Row
from models.published.snapshot import Snapshot
from models.reports.loads import Load
from models.statements import months
from models.statements.reading import known_months, statement_of
from models.statements.statement import Line
from models.statements.terms import POLICY_WORDS

AS_CLOSED = "as closed"
_ROUNDING = 0.02
"""How far a statement's line can be from its ledger through rounding alone."""
_LineKey = tuple[str | None, str, str | None, str | None]
_RULES = {
    AS_CLOSED: "Data or settings have changed since the close, so this is the statement's own line for the month.",
    "record: team": "The request or hold names this team.",
    "record: service": "The request or hold names a service of this team.",
    "owner: label": "The pod's label names this team.",
    "owner: namespace table": "The pod's namespace belongs to this team in the settings.",
    "owner: fallback": "The pod has no team label, so the fallback owner pays.",
    "owner: unrecorded": "The engine counted more requests than were recorded, and the pod's owner pays for the rest.",
    "standby: owner, as nobody was served": "Nobody was served in 7 days, so the pod's owner pays.",
    "idle: reserved": "This team reserved GPUs that its pods did not hold, and they stood idle.",
    "api: health check": "A gateway's health check, which the platform team pays for.",
    "api: calling pod": "The call names a pod that this team owns.",
    "api: no team": "The call names no team, no service with a team and no pod.",
}

_SPLITS = {"seconds": "seconds in flight (without queue time)", "tokens": "weighted tokens"}


class _Split(TypedDict):
    workload: str
    split: str
    days: int
    partial_windows: int


class DayLine(TypedDict):
    day: date | None
    """None for a closed statement's line that today's ledger no longer explains."""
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
    """In a closed month the rows add up to the lines as closed, whatever has changed since."""
    rows = _read(snapshot, DayLine, "statements/why_days", chosen, months.period(chosen.month))
    if not known_months(snapshot).get(chosen.month):
        return rows
    days = grouped(rows, lambda row: (row["cluster"], name_key(row["service"]), row["workload"], row["state"]))
    statement, policy = statement_of(snapshot, chosen.month), dict(snapshot.settings.policy)
    kept, changed = set[_LineKey](), list[DayLine]()
    for line in statement.lines_of(chosen.team, snapshot.settings):
        key = (line.cluster, name_key(line.service or ""), line.workload, line.state)
        subject = "standby" if line.state in ("cold_start", "asleep") else line.state or ""
        is_same = key in days and abs(sum(row["cost"] for row in days[key]) - float(line.amount)) < _ROUNDING
        if is_same and key not in kept and statement.terms.choices.get(subject) == policy.get(subject):
            kept.add(key)
        elif line.state and _is_chosen(snapshot, line, chosen, {row["workload"] for row in rows}):
            changed.append(_as_closed(line))
    unchanged = (row for key in days if key in kept for row in days[key])
    return [*sorted(unchanged, key=lambda row: str(row["day"])), *changed]


def basis(snapshot: Snapshot, month: str) -> str:
    if known_months(snapshot).get(month):
        return "These are the lines as closed, before adjustments and corrections."
    return "This is the ledger as known now, under today's settings, before adjustments and rounding."


def by_hour(snapshot: Snapshot, chosen: Selection, day: date) -> list[HourLine]:
    """`cost` is `quantity` × `rate` × `share`: the bill of the pod or shared pool, and the part paid.

    A team member cannot see the whole of a pod, and gets the team's own GPU-hours with no share.
    """
    rows = _read(snapshot, HourLine, "statements/why_hours", chosen, Filters(day, day))
    if not known_months(snapshot).get(chosen.month):
        return rows
    closed = by_day(snapshot, chosen)
    if changed := [row["state"] for row in closed if row["day"] is None]:
        raise Refused(
            f"{chosen.month} is closed, and today's ledger no longer gives its {some_of(sorted({*changed}))} lines. "
            "Leave out the day to see them as closed, or choose another state."
        )
    billed = {(row["service"], row["workload"], row["state"]) for row in closed}
    return [row for row in rows if (row["service"], row["workload"], row["state"]) in billed]


def splits(snapshot: Snapshot, month: str, rows: Sequence[DayLine | HourLine], day: date | None = None) -> list[str]:
    """How request records divided the workloads of these rows."""
    workloads = sorted({row["workload"] for row in rows if row["workload"] and row["rule"] != AS_CLOSED})
    period = Filters(day, day) if day else months.period(month)
    return [
        f"{row['workload']} was split by {_SPLITS[row['split']]} on {counted(row['days'], 'day')}."
        + f" In {counted(row['partial_windows'], 'window')}, records covered only part of its traffic."
        * bool(row["partial_windows"])
        for row in snapshot.read(_Split, "statements/why_splits", period, workloads=workloads)
    ]


def tariff_notes(snapshot: Snapshot, month: str, team: str) -> list[str]:
    """What tariffs add to the team's ledger, which holds only true costs."""
    lines = statement_of(snapshot, month).lines_of(team, snapshot.settings)
    return [f"Tariff of {one.workload}. {one.reason}: {one.amount:,}." for one in lines if one.heading == "tariff"]


def loads_behind(snapshot: Snapshot, hours: list[HourLine], day: date) -> list[Load]:
    """The loads that billed these hours, and those of requests, holds, metrics and re-charges that reach the day."""
    billing = sorted({load for row in hours for load in row["load_ids"] or ()})
    return snapshot.read(Load, "statements/why_loads", day=day, billing=billing)


def sums(rows: list[DayLine], column: Literal["day", "rule"]) -> list[Row]:
    """The cost of `by_day`'s rows, by one of their columns."""
    totals = sums_by((row[column], row["cost"]) for row in rows)
    return [{column: value, "cost": cost} for value, cost in totals.items()]


def rule_in_words(rule: str) -> str:
    policy, _, choice = rule.partition(": ")
    if policy == "recharge":
        return "A re-charge moved this share from the team that would have paid. Its idle and overhead follow it."
    return _RULES.get(rule) or POLICY_WORDS.get(policy, {}).get(choice, rule)


def _is_chosen(snapshot: Snapshot, line: Line, chosen: Selection, workloads: set[str | None]) -> bool:
    """`workloads` are those that the selection finds today, perhaps by a controller's name."""
    service_key = snapshot.settings.service_key
    return (
        chosen.family in (None, line.heading)
        and chosen.state in (None, line.state)
        and chosen.cluster in (None, line.cluster)
        and (not chosen.service or service_key(chosen.service) == service_key(line.service or ""))
        and (not chosen.workload or line.workload in workloads or f"/{line.workload}".endswith(f"/{chosen.workload}"))
    )


def _as_closed(line: Line) -> DayLine:
    return {
        "day": None,
        "cluster": line.cluster or "",
        "service": line.service or "",
        "workload": line.workload,
        "state": line.state or "",
        "gpu_hours": float(line.gpu_hours or 0),
        "rate": float(line.rate) if line.rate else None,
        "cost": float(line.amount),
        "rule": AS_CLOSED,
        "follows": None,
    }


def _read(
    snapshot: Snapshot, row_type: type[TypedRow], query: str, chosen: Selection, period: Filters
) -> list[TypedRow]:
    clusters, services = ((one,) if one else () for one in (chosen.cluster, chosen.service))
    filters = replace(period, clusters=clusters, teams=(chosen.team,), services=services)
    picked = {"month": chosen.month, "family": chosen.family, "state": chosen.state, "workload": chosen.workload}
    return snapshot.read(row_type, query, filters, **picked)
