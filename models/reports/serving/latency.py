"""Percentiles of a period's latencies, from bins that were added up over its days."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

Bin = Sequence[float]
"""The lowest value, the highest value and the number of requests."""


class Percentile(NamedTuple):
    value: float | None = None
    """None if nothing was measured, or if it lies above the engine's last bucket."""
    at_most: float | None = None
    """Set where `value` is interpolated in one of the engine's buckets: that bucket's upper edge."""


def percentile(percent: int, recorded: Sequence[Bin], buckets: Sequence[Bin] = ()) -> Percentile:
    """The lowest latency that this many percent of the requests stayed within."""
    wanted = sum(count for *_, count in (*recorded, *buckets)) * percent / 100
    if not wanted:
        return Percentile()
    if not buckets:
        return Percentile(_nearest_rank(math.ceil(wanted), recorded))
    bins = [*recorded, *buckets]
    edges = sorted({edge for low, high, _ in bins for edge in (low, high) if math.isfinite(edge)})
    place = bisect_left(edges, wanted - 1e-9, key=lambda edge: _count_up_to(edge, bins))
    if place == len(edges):
        return Percentile()
    low, high = edges[max(place - 1, 0)], edges[place]
    # Between two edges the count rises evenly, apart from the requests that lie exactly on the upper one.
    below = _count_up_to(low, bins)
    rise = _count_up_to(high, bins) - below - sum(count for a, b, count in bins if a == b == high)
    value = low + (high - low) * min((wanted - below) / rise, 1) if rise > 1e-9 else high
    return Percentile(value, max((b for a, b, _ in buckets if a < value <= b < math.inf), default=None))


def _nearest_rank(rank: int, bins: Sequence[Bin]) -> float:
    totals = list(accumulate(count for *_, count in bins))
    place = bisect_left(totals, rank)
    low, high, count = bins[place]
    return high - (high - low) * (totals[place] - rank) / max(count - 1, 1)


def _count_up_to(edge: float, bins: Sequence[Bin]) -> float:
    return sum(
        count if high <= edge else count * (edge - low) / (high - low) for low, high, count in bins if low <= edge
    )
