"""The demo's days, and the rhythm of its traffic. Times are seconds since the first midnight, UTC."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[Any]
MINUTE, HOUR, DAY = 60, 3600, 86_400


@dataclass(frozen=True)
class Period:
    today: date

    @property
    def last_month(self) -> date:
        return (self.today.replace(day=1) - timedelta(days=1)).replace(day=1)

    @property
    def first_day(self) -> date:
        """Six weeks back, or further where the last finished month needs it."""
        return min(self.today - timedelta(weeks=6), self.last_month)

    @property
    def days(self) -> int:
        return (self.today - self.first_day).days

    @property
    def end(self) -> int:
        return self.days * DAY

    def midnight(self, day: date) -> int:
        return (day - self.first_day).days * DAY

    def days_ago(self, days: int) -> int:
        return self.end - days * DAY

    def is_weekday(self, times: Numbers | int) -> Numbers:
        return np.asarray((self.first_day.weekday() + times // DAY) % 7 < 5)

    def stamps(self, times: ArrayLike) -> Numbers:
        milliseconds = np.round(np.asarray(times, dtype=float) * 1000).astype("timedelta64[ms]")
        return np.asarray(np.datetime64(self.first_day, "ms") + milliseconds)

    def texts(self, times: ArrayLike) -> Numbers:
        return np.datetime_as_string(self.stamps(times), unit="s", timezone="UTC")


@dataclass(frozen=True)
class Rhythm:
    """How often something happens. `night`, `weekend` and `burst` are multiples of the usual rate."""

    per_day: float
    peak_hour: float = 15
    night: float = 0.12
    weekend: float = 0.4
    burst: float = 2.0
    is_steady: bool = False
    """Every week is like the last, with nothing left to chance."""

    def arrivals(self, period: Period, random: np.random.Generator) -> Numbers:
        minutes = np.arange(0, period.end, MINUTE)
        daylight = (0.5 + 0.5 * np.cos(2 * np.pi * (minutes / HOUR - self.peak_hour) / 24)) ** 2
        rate = (self.night + (1 - self.night) * daylight) * np.where(period.is_weekday(minutes), 1, self.weekend)
        rate *= self.per_day * period.days / rate.sum()
        if self.is_steady:
            counts = np.diff(np.cumsum(rate).astype(int), prepend=0)
        else:
            rate *= np.repeat(random.normal(1, 0.05, period.days), DAY // MINUTE)
            rate *= np.repeat(np.where(random.random(period.days * 48) < 0.02, self.burst, 1), 30)
            counts = random.poisson(rate)
        starts = np.repeat(minutes, counts)
        return np.sort(starts + random.uniform(0, MINUTE, len(starts)))


def one_at_a_time(arrivals: Numbers, lengths: Numbers, until: float) -> Numbers:
    """The start of each, where it must wait for the one before to end, and the last must end by `until`."""
    before = np.cumsum(lengths) - lengths
    waited = np.maximum.accumulate(arrivals - before)
    return np.asarray(np.minimum(waited, until - lengths.sum()) + before)
