"""Judges two sides' figures: which wins, whether that is noise, and what else differs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from statistics import variance

from models.core.arithmetic import ratio
from models.core.errors import Message
from models.reports.changes import Change
from models.reports.outcomes import Outcome
from models.reports.outcomes.figures import Figures, awaited_share, why_not_comparable
from models.reports.outcomes.intervals import Z_95, wilson

_OTHER_LOAD, OTHER_MIX, _MUCH_PENDING = 1.2, 0.1, 0.1


class SideFigures(Figures):
    service: str
    first_day: date | None
    last_day: date | None
    mean_latency_ms: float | None


class JudgedSide(SideFigures):
    name: str
    cost_per_1000_low: float | None
    cost_per_1000_high: float | None
    wins: bool
    price_per_extra_verified: float | None


class SideDay(Outcome):
    name: str


@dataclass(frozen=True)
class Side:
    name: str
    figures: SideFigures
    mix: dict[str | None, int]
    """Tasks by type."""
    days: list[Outcome]
    min_graded: int = 30
    hosted_share: float = 0
    """Of its own lines, the part that went to hosted APIs."""
    is_lower_bound: bool = False
    """Some of its hosted calls have no price."""

    @property
    def graded(self) -> int:
        return self.figures["tasks"] - self.figures["pending"]

    @property
    def verified_share(self) -> float:
        row = self.figures
        tasks = self.graded if row["sampled"] is None else row["known_tasks"] or row["tasks"]
        return (row["estimated_verified"] or row["verified"]) / tasks

    @property
    def verified_interval(self) -> tuple[float, float]:
        return wilson(self.verified_share * self.graded, self.graded) or (0, 1)

    @property
    def cost_per_verified(self) -> float:
        """A side without a figure is never the cheaper."""
        each = self.figures["cost_per_verified"]
        return math.inf if each is None else each


@dataclass(frozen=True)
class Comparison:
    rows: list[JudgedSide]
    days: list[SideDay]
    verdict: str
    warnings: list[str]
    winner: str | None
    is_noise: bool
    price_per_extra_verified: float | None
    changes: Sequence[Change]


def compare(first: Side, second: Side, *, logged: Sequence[Change] = (), also: Sequence[str] = ()) -> Comparison:
    sides, is_noise = (first, second), _is_noise(first, second)
    winner, verdict = _decide(sides, is_noise)
    rows: list[JudgedSide] = [
        {
            "name": one.name,
            **one.figures,
            "cost_per_1000_low": ratio(one.figures["cost_per_verified_low"], 1e-3),
            "cost_per_1000_high": ratio(one.figures["cost_per_verified_high"], 1e-3),
            "wins": one is winner,
            "price_per_extra_verified": _extra_price(one, other),
        }
        for one, other in (sides, (second, first))
    ]
    days: list[SideDay] = [{**day, "name": one.name} for one in sides for day in one.days]
    warnings = [*also, *_warnings(first, second, is_noise)]
    extra_price = rows[0]["price_per_extra_verified"] or rows[1]["price_per_extra_verified"]
    return Comparison(rows, days, verdict, warnings, winner.name if winner else None, is_noise, extra_price, logged)


def is_comparable(first: Side, second: Side) -> bool:
    return not why_not_comparable(first.figures, second.figures)


def mix_distance(first: Side, second: Side) -> float:
    """The share of tasks that would have to change type for the two mixes to be the same."""
    shares = [{kind: n / (sum(one.mix.values()) or 1) for kind, n in one.mix.items()} for one in (first, second)]
    return sum(abs(shares[0].get(kind, 0) - shares[1].get(kind, 0)) for kind in {*first.mix, *second.mix}) / 2


def margin(first: Side, second: Side) -> float | None:
    """95%, of the difference in cost per verified outcome. Each side gives the wider of its two kinds of noise."""
    squares = []
    for one in (first, second):
        low, high = one.figures["cost_per_verified_low"], one.figures["cost_per_verified_high"]
        if low is None or high is None:
            return None
        squares.append(max(((high - low) / 2) ** 2, Z_95**2 * _squared_error(one)))
    return math.sqrt(sum(squares))


def _decide(sides: Sequence[Side], is_noise: bool) -> tuple[Side | None, str]:
    suitable = [one for one in sides if one.figures["meets_requirement"] is not False]
    if not suitable:
        return None, "Neither wins: both fail their requirement."
    for one in suitable:
        if one.figures["cost_per_verified"] is None:
            return None, Message(f"No winner: {one.name} has no figure.", one.figures["why"])
        if one.graded < one.min_graded:
            return None, f"No winner yet: {one.name} has under {one.min_graded} graded tasks."
    if len(suitable) == 1:
        [loser] = [one for one in sides if one is not suitable[0]]
        return suitable[0], f"{suitable[0].name} wins: {loser.name} fails its requirement, whatever it costs."
    if unlike := why_not_comparable(*(one.figures for one in sides)):
        return None, Message("No winner.", unlike)
    if is_noise:
        return None, "No winner: the difference is within noise."
    cheap, dear = sorted(sides, key=lambda one: one.cost_per_verified)
    if cheap.is_lower_bound:
        return None, f"No winner: {cheap.name} looks cheaper, but some of its hosted calls have no price."
    saving = 1 - cheap.cost_per_verified / dear.cost_per_verified
    return cheap, f"{cheap.name} wins: a verified outcome costs {saving:.1%} less."


def _is_noise(*sides: Side) -> bool:
    if any(one.figures["cost_per_verified"] is None for one in sides):
        return False
    cheap, dear = sorted(sides, key=lambda one: one.cost_per_verified)
    if (cheap.figures["cost_per_verified_high"] or math.inf) >= (dear.figures["cost_per_verified_low"] or 0):
        return True
    errors = [_squared_error(one) for one in sides]
    return dear.cost_per_verified - cheap.cost_per_verified < 2 * math.sqrt(sum(errors))


def _squared_error(one: Side) -> float:
    """Of cost over outcomes as a ratio of sums, from how the days scatter around it."""
    days = [(cost, cost / each) for day in one.days if (cost := day["cost"]) and (each := day["cost_per_verified"])]
    if len(days) < 3:
        return 0
    residuals = [cost - one.cost_per_verified * verified for cost, verified in days]
    return float(len(days) * variance(residuals) / sum(verified for _, verified in days) ** 2)


def _extra_price(one: Side, other: Side) -> float | None:
    """What each of `one`'s extra verified outcomes costs, if it clearly has more and is also the dearer."""
    if any(side.figures["cost_per_verified"] is None for side in (one, other)) or not is_comparable(one, other):
        return None
    extra_cost = (one.figures["cost_per_task"] or 0) - (other.figures["cost_per_task"] or 0)
    if extra_cost <= 0 or other.verified_interval[1] >= one.verified_interval[0]:
        return None
    return extra_cost / (one.verified_share - other.verified_share)


def _warnings(first: Side, second: Side, is_noise: bool) -> list[str]:
    found = []
    loads = [ratio(one.figures["known_tasks"], one.figures["days_covered"]) or 0 for one in (first, second)]
    if min(loads) and max(loads) > _OTHER_LOAD * min(loads):
        found.append(
            f"The load differs: {loads[0]:,.0f} against {loads[1]:,.0f} tasks a day. "
            "On fixed capacity, more load alone lowers the cost of each."
        )
    if min(loads) and (distance := mix_distance(first, second)) > OTHER_MIX:
        found.append(f"The task mix differs: {distance:.0%} of the tasks are of another type.")
    if is_noise:
        found.append("The difference in cost per verified outcome is within noise. Compare more days.")
    for one in (first, second):
        row = one.figures
        if row["caveat"]:
            found.append(f"{one.name}: {row['caveat']}")
        if (awaited := awaited_share(row)) > _MUCH_PENDING and not row["why"]:
            found.append(f"{one.name}: {awaited:.0%} pending, so its figure may fall.")
    return found
