"""The daily figures that alerts are found in, each with the gaps that its day had."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from datetime import date
from typing import NamedTuple, TypedDict

from models.alerts.baseline import BASELINE_WINDOW
from models.alerts.finished import Calendar
from models.core.days import DAY, days_between


class CostSeries(TypedDict):
    team: str
    service: str
    cluster: str
    origin: str | None
    days: list[date]
    own: list[float]
    loaded: list[float]
    unrecorded: list[date]


class TaskDay(TypedDict):
    day: date
    service: str
    verified: int
    late: int
    failed: int
    pending: int
    team: str | None
    has_figure: bool
    """Whether its verdicts cover the whole day's cost."""


class MissDay(TypedDict):
    day: date
    team: str
    service: str
    cost: float
    misses: int
    prewarms: int
    clusters: list[str] | None


class HeldDay(TypedDict):
    day: date
    workload: str
    team: str
    service: str
    gpu_hours: float
    idle_hours: float
    idle_cost: float


class ForecastDay(TypedDict):
    day: date
    team: str
    spent: float
    expected_spent: float
    forecast: float


class CostDay(NamedTuple):
    own: float
    loaded: float
    gaps: Hashable
    is_whole: bool
    """Whether every part of its cost is known."""


def cost_days(parts: Sequence[CostSeries], calendar: Calendar) -> dict[date, CostDay]:
    """The sum of the parts on each finished day since the first cost. A billed day without lines cost nothing.

    A part that is missing is left out and named in `gaps`, so that the day is compared only with days that lacked it
    too. So is a part whose first day follows a gap, as its cost may be much older than its data.
    """
    own: dict[date, float] = defaultdict(float)
    loaded: dict[date, float] = defaultdict(float)
    gaps: dict[date, set[str]] = defaultdict(set)
    lacking: set[date] = set()
    known: set[date] = set()
    every_day = days_between(min(part["days"][0] for part in parts), calendar.last_day) if parts else []
    for part in parts if every_day else ():
        name, billed = part["origin"] or part["cluster"], calendar.whole.get(part["cluster"])
        first, unrecorded = part["days"][0], {*part["unrecorded"]}
        follows_gap = first - DAY in unrecorded or _is_unbilled(first - DAY, billed)
        costs = dict(zip(part["days"], zip(part["own"], part["loaded"], strict=True), strict=True))
        latest = first
        for day in every_day[(first - every_day[0]).days :]:
            latest = day if day in costs else latest
            if follows_gap:
                gaps[day].add(f"began: {name}")
            if _is_unbilled(day, billed) or (billed is None and day in unrecorded):
                if day - latest <= BASELINE_WINDOW:
                    gaps[day].add(part["cluster"])
                    lacking.add(day)
                continue
            if day in unrecorded and day - latest <= BASELINE_WINDOW:
                gaps[day].add(f"unrecorded: {name}")
                lacking.add(day)
            known.add(day)
            if day in costs:
                own[day] += costs[day][0]
                loaded[day] += costs[day][1]
    return {
        day: CostDay(own[day], loaded[day], frozenset(gaps.get(day, ())), day not in lacking) for day in sorted(known)
    }


def _is_unbilled(day: date, billed: Collection[date] | None) -> bool:
    """A hosted API has no bill of its own to be missing."""
    return billed is not None and day not in billed
