"""When a pod or node held its GPUs, from the times at which it was scraped. Times are Unix seconds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Times = NDArray[np.float64]
_USUAL_INTERVAL = 60.0
_LONGEST_MISS = 300.0
"""A series that is absent for longer, while others are scraped, has ended."""


class Life(NamedTuple):
    start: float = -inf
    end: float = inf
    ran_at: float = -inf
    """When a container first ran; infinite if none did."""
    is_start_known: bool = False
    is_end_known: bool = False
    """False where scraping itself began or stopped."""


@dataclass
class Observations:
    """What was scraped of one pod. Each list has an array for each series."""

    bound: list[Times] = field(default_factory=list)
    """It was listed with a node, which a finished pod still is."""
    running: list[Times] = field(default_factory=list)
    started: list[Times] = field(default_factory=list)
    """Its phase was Running, as it is between the restarts of a container that crashes."""
    pending: list[Times] = field(default_factory=list)
    finished: list[Times] = field(default_factory=list)
    scheduled_at: float | None = None
    started_at: float | None = None
    completed_at: float | None = None


class Scrapes:
    """The times at which one cluster's nodes were scraped."""

    def __init__(self, series: list[Times]) -> None:
        self.times = merged(series)
        self.interval = _interval(series) or _USUAL_INTERVAL

    def cover(self, since: float, until: float) -> bool:
        """Whether scraping had begun by the one time and lasted to the other. With no node series it cannot be told."""
        return not len(self.times) or (
            self.times[0] - self.interval <= since and self.times[-1] + self.interval >= until
        )

    def node_lives(self, series: list[Times]) -> Iterator[Life]:
        step = _interval(series) or self.interval
        for run in self._runs(merged(series)):
            (start, is_start_known), (end, is_end_known) = self._before(run[0], step), self._after(run[-1], step)
            yield Life(start, end, start, is_start_known, is_end_known)

    def pod_lives(self, seen: Observations, has_uid: bool) -> Iterator[Life]:
        """Without a uid, only an absence tells a pod from the next one of its name."""
        bound = merged(seen.bound)
        for run in [bound] if has_uid else self._runs(bound):
            if len(run) and (life := self._pod_life(seen, run[0], run[-1])):
                yield life

    def _pod_life(self, seen: Observations, first: float, last: float) -> Life | None:
        step = _interval(seen.bound) or self.interval

        def within(series: list[Times]) -> Times:
            times = merged(series)
            return times[(times > first - step) & (times < last + step)]

        running, started, finished = within(seen.running), within(seen.started), within(seen.finished)
        # OpenCost goes on reporting a finished pod for a moment, so only a longer stay shows that it is restarting.
        if len(running) and len(started) and started[-1] < running[-1] + _LONGEST_MISS:
            started = started[started <= running[-1]]
        ran = merged([running, started])
        alive = merged([ran, within(seen.pending)])
        start, is_start_seen = self._before(first, step)
        if is_start_exact := seen.scheduled_at is not None and seen.scheduled_at < first + step:
            start = seen.scheduled_at or start
        # The completion time is that of any container, so a pod that lives on can have one.
        is_end_exact = seen.completed_at is not None and len(finished) > 0 and (is_start_exact or len(alive) > 0)
        if seen.completed_at and is_end_exact and not np.any(alive > seen.completed_at + step):
            end, is_end_known = seen.completed_at, True
        elif len(alive):
            end, is_end_known = self._after(min(alive[-1], last), step)
        else:  # it may be pulling its image or have failed long ago, unless its phase says which
            return Life(first, first) if len(finished) else None
        if seen.started_at and seen.started_at <= (ran[0] if len(ran) else end):
            # After a restart it is the restart's time, so it counts only where the start was watched.
            ran_at = seen.started_at if is_start_seen or not len(ran) or ran[0] > first else start
        elif len(ran):
            ran_at = ran[0] - step / 2 if ran[0] > first + step / 2 else start
        else:
            ran_at = inf
        return Life(start, max(end, start), ran_at, is_start_exact or is_start_seen, is_end_known)

    def _before(self, first: float, step: float) -> tuple[float, bool]:
        """Half a step before a first sample, and whether a scrape went before. If none did, nothing began there."""
        is_known = self._any(-inf, first - step / 2) or not len(self.times)
        return first - (step / 2 if is_known else step), is_known

    def _after(self, last: float, step: float) -> tuple[float, bool]:
        is_known = self._any(last + step / 2, inf) or not len(self.times)
        return last + (step / 2 if is_known else step), is_known

    def _runs(self, times: Times) -> list[Times]:
        longest = max(_LONGEST_MISS, 3 * self.interval)
        breaks = [
            int(at) + 1
            for at in np.flatnonzero(np.diff(times) > longest)
            if self._any(times[at] + 1.5 * self.interval, times[at + 1] - 1.5 * self.interval)
        ]
        return np.split(times, breaks)

    def _any(self, after: float, before: float) -> bool:
        return bool(np.searchsorted(self.times, before) > np.searchsorted(self.times, after, side="right"))


def merged(series: Iterable[Times]) -> Times:
    return np.sort(np.concatenate([np.empty(0), *series]))


def _interval(series: list[Times]) -> float | None:
    """The shortest of the series' usual scrape intervals."""
    return min((float(np.median(np.diff(times))) for times in series if len(times) > 2), default=None)
