"""`requirement_missed`: a rate under its floor, by more than chance would explain."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from functools import partial
from math import log, sqrt
from operator import attrgetter
from typing import NamedTuple

from models.alerts import words
from models.alerts.baseline import Rule
from models.alerts.causes import logged_change
from models.alerts.figures import CostDay
from models.alerts.grading import GradedDay
from models.alerts.signals import Detection, Explanation, Series, Signal, Subject
from models.core.errors import Message
from models.core.settings.accounting import Service
from models.published.snapshot import Snapshot

_POOLED_DAYS = (1, 2, 4, 7, 14)
"""A small service, or a narrow miss, needs several days to be sure of."""
_RECOVERY_DAYS = 3
_BINOMIAL_FACTOR = 0.75
"""The part of the rule's deviations that is enough where the noise is binomial and need not be estimated."""


class _Rate(NamedTuple):
    label: str
    verb: str
    floor: float
    good: Callable[[GradedDay], int]
    of: Callable[[GradedDay], int]

    def over(self, days: Sequence[GradedDay], *, at_best: bool = False) -> tuple[float, float]:
        """The rate, and how many tasks it is of."""
        awaited = sum(day.awaited + day.missing * (not day.is_final) for day in days) if at_best else 0
        count = sum(map(self.of, days)) + awaited
        return (sum(map(self.good, days)) + awaited) / count if count else 1, count


def missed_requirements(
    name: str, service: Service, tasks: Sequence[GradedDay], costs: Mapping[date, CostDay], rule: Rule
) -> Iterator[Detection]:
    on_time = service.required_on_time_rate
    rates = [
        _Rate("Pass rate", "of graded tasks passed", service.min_pass_rate or 0, _passed, attrgetter("graded")),
        _Rate("On-time rate", "of passed tasks were on time", on_time or 0, attrgetter("verified"), _passed),
    ]
    for rate in (rate for rate in rates if rate.floor):
        values = {day.day: rate.over([day])[0] for day in tasks if rate.of(day)}
        series = Series(rate.label, "percent", values, rate.floor, "the requirement")
        signal, start, missed_at = None, 0, 0
        for end, today in enumerate(tasks, 1):
            if signal is None:
                if missed := _missed(rate, tasks, start, end, service.min_graded, rule):
                    days, before = missed
                    known = [costs[day.day].loaded for day in days if day.day in costs]
                    subject, explain = Subject("service", today.team, name), partial(_explain, name, rate, days, before)
                    amount = sum(known) / len(known) if known else None
                    basis = tuple(day.day for day in tasks[max(end - len(days) - 28, 0) : end])
                    signal = Signal(
                        "requirement_missed", subject, today.day, days[0].day, today.day, amount, series, basis
                    )
                    missed_at = end
            elif rate.over([today])[0] < rate.floor:
                signal, missed_at = signal._replace(last_day=today.day), end
            elif end - missed_at >= _RECOVERY_DAYS and rate.over(tasks[missed_at:end])[1] >= service.min_graded:
                yield signal, explain
                signal, start = None, missed_at
        if signal:
            yield signal, explain


def _passed(day: GradedDay) -> int:
    return day.verified + day.late


def _missed(
    rate: _Rate, tasks: Sequence[GradedDay], start: int, end: int, min_graded: int, rule: Rule
) -> tuple[Sequence[GradedDay], float | None] | None:
    """The fewest last days that are under the floor beyond doubt, and the rate before them."""
    if rate.over(tasks[end - 1 : end], at_best=True)[0] >= rate.floor:
        return None
    for length in _POOLED_DAYS:
        first = max(end - length, start)
        days = tasks[first:end]
        now, count = rate.over(days, at_best=True)
        if now >= rate.floor or sum(day.graded for day in days) < min_graded:
            continue
        before, counted = rate.over(tasks[max(first - 28, 0) : first])
        # A fall from well above the floor is stronger evidence than the distance to the floor alone.
        expected = max(rate.floor, before * counted / (counted + 1))
        under, fall = (
            _deviations(now, rate.floor, count),
            _deviations(now, expected, count * counted / (count + counted)),
        )
        if under >= 1 and max(under, fall) >= _BINOMIAL_FACTOR * rule.deviations:
            return days, before if counted else None
    return None


def _deviations(seen: float, expected: float, count: float) -> float:
    """The binomial likelihood ratio on the scale of standard deviations. It holds for rates near 100% too."""
    expected = min(expected, 1 - 1e-9)
    terms = ((seen, expected), (1 - seen, 1 - expected))
    return sqrt(max(2 * count * sum(one * log(one / other) for one, other in terms if one), 0))


def _explain(
    service: str, rate: _Rate, days: Sequence[GradedDay], before: float | None, snapshot: Snapshot
) -> Explanation:
    now, count = rate.over(days)
    period = f"on {words.when(days[0].day)}" if len(days) == 1 else f"since {words.when(days[0].day)}"
    cause, verb = ("quality", "did") if rate.label == "Pass rate" else ("lateness", "were")
    was = "" if before is None else f", where {before:.1%} {verb} before"
    awaited = sum(day.awaited for day in days)
    message = Message(
        f"{words.name(service)}: {now:.1%} {rate.verb} {period}, under the {rate.floor * 100:g}% that it requires.",
        f"The cause is {cause}: {round(now * count):,} of {count:,.0f}{was}.",
        f"It misses even if {awaited:,.0f} pending tasks are all verified." if awaited >= 1 else None,
        logged_change(snapshot, service, days[0].day),
    )
    return Explanation(cause, message)
