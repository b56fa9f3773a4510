"""Corrects a judge's count of verified tasks by a reviewed random sample of them."""

from collections.abc import Sequence
from math import ceil, hypot, sqrt
from typing import Literal, NamedTuple, TypedDict

from models.reports.outcomes.intervals import Z_95, wilson

MIN_REVIEWED = 30
_CLOSE = 0.1


class Stratum(TypedDict):
    """The tasks that the judge passed, or those that it failed, and what review made of some of them."""

    service: str
    judge_passed: bool
    judged: int
    reviewed: int
    passed: int
    verified: int


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def reviewed(strata: Sequence[Stratum]) -> int:
    return sum(one["reviewed"] for one in strata)


def agreement(strata: Sequence[Stratum]) -> float | None:
    agreed = sum(one["passed"] if one["judge_passed"] else one["reviewed"] - one["passed"] for one in strata)
    return agreed / reviewed(strata) if reviewed(strata) else None


def is_close(strata: Sequence[Stratum]) -> bool:
    """Whether the corrected count is near the truth, be the reviews a random sample or only about themselves."""
    as_graded = sum(one["passed"] + one["judge_passed"] * (one["judged"] - one["reviewed"]) for one in strata)
    count, low, high = corrected({one["judge_passed"]: one["judged"] for one in strata}, strata, "passed")
    return max(abs(as_graded - count), (high - low) / 2) <= _CLOSE * count


def corrected(
    judged: dict[bool, int], strata: Sequence[Stratum], measure: Literal["passed", "verified"], more: float = 1
) -> Estimate:
    """How many of the `judged` tasks, by the judge's verdict, review would find so. `more` scales the reviews.

    Each verdict is a stratum with a Wilson interval of its own. Their margins add in quadrature (Newcombe's MOVER).
    """
    count, below, above = 0.0, [], []
    by_verdict = {one["judge_passed"]: one for one in strata if one["reviewed"]}
    for verdict, tasks in judged.items():
        rate, low, high = float(verdict), 0.0, 1.0
        if one := by_verdict.get(verdict):
            rate = one[measure] / one["reviewed"]
            # Reviewed tasks are known, so only the rest is in doubt.
            unreviewed = max(1 - more * one["reviewed"] / one["judged"], 0) if tasks == one["judged"] else 1
            tries = more * one["reviewed"]
            low, high = wilson(rate * tries, tries, Z_95 * sqrt(unreviewed)) or (0, 1)
        count += tasks * rate
        below.append(tasks * (rate - low))
        above.append(tasks * (high - rate))
    return Estimate(count, count - hypot(*below), count + hypot(*above))


def reviews_to_halve(judged: dict[bool, int], strata: Sequence[Stratum]) -> int | None:
    """How many more random reviews would halve the interval, if they went like those so far."""

    def width(more: float) -> float:
        _, low, high = corrected(judged, strata, "verified", more)
        return high - low

    target = width(1) / 2
    steps = (1 + step / 100 for step in range(1, 1000)) if target > 1e-9 else ()
    return next((ceil((more - 1) * reviewed(strata) - 1e-9) for more in steps if width(more) <= target), None)
