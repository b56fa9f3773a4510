"""A daily figure's baseline, and detection of rises above it. No day's result depends on a later day."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from math import sqrt
from statistics import fmean, median, median_high
from typing import NamedTuple

from models.core.days import DAY
from models.core.rows import grouped

WEEK = 7 * DAY
BASELINE_WEEKS = 8
BASELINE_WINDOW = BASELINE_WEEKS * WEEK
_DAYS_BACK = [back * DAY for back in range(BASELINE_WINDOW.days, 0, -1)]
_WEEKS_BACK = {weeks: weeks * WEEK for weeks in range(1, BASELINE_WEEKS + 1)}
MIN_DAYS = 7
"""A day with fewer comparable days before it is skipped."""
NEW_NORMAL = 4 * WEEK
"""A rise that has lasted this long becomes the baseline."""
SPIKE = 1.5
_TWO_DAY_FACTOR = 0.7
"""The part of the noise margin that a rise must clear when it does so two days in a row."""
_TRIMMED_GAP = 0.79
"""For normal noise, the mean of the smallest four fifths of the gaps between two draws, in standard deviations."""


class Rule(NamedTuple):
    min_rise: float
    """As a share of the usual figure."""
    deviations: float
    min_amount: float = 0


RULES = {"low": Rule(0.5, 6), "normal": Rule(0.25, 4.5), "high": Rule(0.15, 3.5)}


class Observation(NamedTuple):
    day: date
    value: float
    units: float = 1
    """Multiplies a rise into money. For a unit cost, the number of verified tasks."""
    gaps: Hashable = None
    """Which of its sources were missing. Only days that lack the same ones are compared."""
    min_noise: float = 0
    """The relative noise that chance alone gives a count of this size."""
    at_least: float | None = None
    """What the value would be if records that seem to be missing were there."""
    is_final: bool = True
    """False while more of the day's records may be on their way."""


class Usual(NamedTuple):
    value: float
    days: list[date]
    """The earlier days that it comes from."""


@dataclass
class Rise:
    observation: Observation
    """Of the day on which it became clear."""
    since: date
    usual: Usual
    high: list[tuple[Observation, float]] = field(default_factory=list)
    """Each of its days, with what was usual for that day."""
    quiet_days: int = 0

    @property
    def day(self) -> date:
        return self.observation.day

    @property
    def amount(self) -> float:
        return (self.observation.value - self.usual.value) * self.observation.units

    @property
    def last_day(self) -> date:
        return self.high[-1][0].day


def rises(observations: Iterable[Observation], rule: Rule) -> list[Rise]:
    """`observations` must be sorted by day. A rise that gets much worse is reported again."""
    detector, observations = _Detector(rule), list(observations)
    lowest = min((one.value for one in observations), default=0)
    if not any((one.value - lowest) * one.units >= rule.min_amount for one in observations):
        return []  # the baseline is never below the lowest day
    for observation in observations:
        detector.observe(observation)
    return detector.found


class _Detector:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.found: list[Rise] = []
        self.open: Rise | None = None
        self.seen: dict[date, Observation] = {}
        self.ordinary: dict[date, Observation] = {}
        """The days that were part of no incident."""
        self.suspect: tuple[Observation, float] | None = None
        """The day before, if it was high but not high enough on its own."""

    def observe(self, today: Observation) -> None:
        self.seen[today.day] = today
        if self.open and today.day - self.open.since >= NEW_NORMAL:
            self.ordinary |= {day: one for day, one in self.seen.items() if self.open.since <= day < today.day}
            self.open = None
        if self.open:
            self._follow(self.open, today)
        elif not self._begins(today):
            self.ordinary[today.day] = today

    def _begins(self, today: Observation) -> bool:
        suspect, self.suspect = self.suspect, None
        flat = _usual(self.ordinary, today)
        if flat is None or not self._exceeds(today, today.value, flat.value):  # most days end here, cheaply
            return False
        past = _comparable(self.ordinary, today)
        usual = _usual(self.ordinary, today, _weekly_growth(past))
        if len(past) < MIN_DAYS or usual is None:
            return False
        margin = self.rule.deviations * max(_noise(past), today.min_noise)
        sure = today.value if today.at_least is None else today.at_least
        if today.value <= _recurring_spike_level(_comparable(self.seen, today)):
            return False
        if not self._exceeds(today, today.value if today.is_final else sure, usual.value, _TWO_DAY_FACTOR * margin):
            return False
        if suspect and today.day - suspect[0].day <= 2 * DAY:
            del self.ordinary[suspect[0].day]
            self._record(Rise(today, suspect[0].day, usual, [suspect, (today, usual.value)]))
        elif self._exceeds(today, sure, usual.value, margin):
            self._record(Rise(today, today.day, usual, [(today, usual.value)]))
        else:
            self.suspect = today, usual.value
        return self.open is not None

    def _follow(self, rise: Rise, today: Observation) -> None:
        past = _comparable(self.ordinary, today)
        usual = _usual(self.ordinary, today, _weekly_growth(past))
        if usual is None:
            return
        if today.value <= usual.value * (1 + self.rule.min_rise / 2):
            self.ordinary[today.day] = today
            # A normally quiet day, such as a weekend, is no evidence that the rise has ended.
            rise.quiet_days += usual.value >= rise.usual.value / 2
            self.open = None if rise.quiet_days >= 2 else rise
            return
        peak = max((one for one, _ in rise.high), key=lambda one: one.value)
        expected = max(
            peak.value,
            *(one.value + max(usual.value - was, 0) * (one.value / was if was else 1) for one, was in rise.high),
        )
        margin = max(SPIKE - 1, self.rule.deviations * max(_noise(past), today.min_noise))
        if self._exceeds(today, today.value if today.at_least is None else today.at_least, expected, margin):
            self._record(Rise(today, today.day, Usual(peak.value, [peak.day]), [(today, usual.value)]))
        else:
            rise.high.append((today, usual.value))
            rise.quiet_days = 0

    def _record(self, rise: Rise) -> None:
        self.open = rise
        self.found.append(rise)

    def _exceeds(self, today: Observation, value: float, usual: float, margin: float = 0) -> bool:
        return (
            value > usual + abs(usual) * max(self.rule.min_rise, margin)
            and (value - usual) * today.units >= self.rule.min_amount
        )


def _comparable(days: Mapping[date, Observation], today: Observation) -> dict[date, float]:
    earlier = map(days.get, map(today.day.__sub__, _DAYS_BACK))
    return {one.day: one.value for one in earlier if one and one.gaps == today.gaps}


def _usual(days: Mapping[date, Observation], today: Observation, growth: float = 1) -> Usual | None:
    """The median of the last four such weekdays, each carried forward at the weekly growth."""
    alike: dict[date, float] = {}
    for weeks, back in _WEEKS_BACK.items():
        if (one := days.get(today.day - back)) and one.gaps == today.gaps:
            alike[one.day] = one.value * growth**weeks
            if len(alike) == 4:
                break
    if len(alike) < 2:  # a single one may have been a holiday, or the day of the launch
        if not (past := _comparable(days, today)):
            return None
        ranked = sorted(past, key=past.__getitem__)
        stand_in = ranked[len(ranked) // 2] if alike else ranked[len(ranked) * 3 // 4]
        alike[stand_in] = past[stand_in]
    value = median_high(alike.values())
    return Usual(value, [day for day in alike if alike[day] >= 0.8 * value] or [*alike])


def _week_on_week(past: Mapping[date, float]) -> list[tuple[float, float]]:
    return [(past[day - WEEK], value) for day, value in past.items() if value > 0 and past.get(day - WEEK, 0) > 0]


def _weekly_growth(past: Mapping[date, float]) -> float:
    """A fall is not carried forward. One step changes seven pairs, so it takes over twice that many to see past it."""
    ratios = [after / before for before, after in _week_on_week(past)[-28:]]
    if len(ratios) < MIN_DAYS:
        return 1
    return min(max(median(ratios), 1), 1.25 if len(ratios) > 2 * MIN_DAYS else 1.1)


def _noise(past: Mapping[date, float]) -> float:
    """The relative standard deviation, from how days differ from the week before. The largest fifth is left out."""
    pairs = _week_on_week(past)
    if len(pairs) < MIN_DAYS:
        pairs += [(past[day - DAY], value) for day, value in past.items() if value > 0 and past.get(day - DAY, 0) > 0]
    gaps = sorted(2 * abs(after - before) / (after + before) for before, after in pairs)
    if not gaps:
        return 0
    kept = gaps[: max(len(gaps) * (4 if len(pairs) > 2 * MIN_DAYS else 3) // 5, 1)]
    return fmean(kept) / _TRIMMED_GAP * sqrt(1 + 4 / len(gaps))  # an estimate from few days is taken on the high side


def _recurring_spike_level(past: Mapping[date, float]) -> float:
    """Where two separate bursts came and went, as a batch job's do, a third alerts only well above the lower one."""
    if not past:
        return 0
    weekdays = {weekday: [past[day] for day in days] for weekday, days in grouped(past, date.weekday).items()}
    floors = {weekday: _low(values if len(values) > 1 else [*past.values()]) for weekday, values in weekdays.items()}
    peaks: list[float] = []
    peak = 0.0
    for day, value in past.items():
        if value > SPIKE * max(floors[day.weekday()], 0):
            peak = max(peak, value)
        elif peak:
            peaks.append(peak)
            peak = 0
    bursts_needed = 1 if len(past) < 3 * MIN_DAYS else 2  # in a short history, one burst may be recurring
    return SPIKE * sorted(peaks)[-bursts_needed] if len(peaks) >= bursts_needed else 0


def _low(values: Sequence[float]) -> float:
    return sorted(values)[(len(values) - 1) // 3]
