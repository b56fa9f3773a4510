"""What a service did and cost, and how many of its tasks were verified."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot, sqrt
from typing import Literal

from models.core.settings.accounting import Service
from models.reports.outcomes import judge
from models.reports.outcomes.intervals import Z_95, scaled_count, wilson
from models.reports.outcomes.judge import Estimate, Stratum

MAX_REQUESTS_PER_TASK = 12
MIN_REQUESTS = 300
"""Beyond both, outcomes that share no task ids with the requests may well cover only part of the work."""
FEW_TASKS_A_DAY = 15
"""A trickle like this is what grading by hand leaves, and nothing in it tells a sample from a small service."""


@dataclass(frozen=True)
class Tally:
    """One period, or one type of task. `tasks` are those with an outcome record."""

    tasks: int = 0
    verified: int = 0
    late: int = 0
    failed: int = 0
    pending: int = 0
    needs_min_score: int = 0
    needs_timing: int = 0
    disputed: int = 0
    """Pending because their graders disagree."""
    cross_checked: int = 0
    """Graded by several graders, none of them listed."""
    rerun: int = 0
    """Their id finished on three days or more."""
    unrecorded: float | None = None
    """Traced tasks without an outcome record. None unless traces and outcomes use the same ids."""
    graded_untraced: int = 0
    """Graded on days whose tasks no traces list."""
    judge_passed: int = 0
    judge_failed: int = 0
    judge_verified: int = 0
    unjudged_passed: int = 0
    unjudged_verified: int = 0
    reviews: Sequence[Stratum] = ()
    tasks_left_out: int = 0
    unbilled_tasks: int = 0
    undeclared_tasks: int = 0
    timed_tasks: int | None = None
    latency_ms: float | None = None
    review_minutes: float | None = None
    requests: float | None = None
    requests_ever: float | None = None
    usual_tasks: float | None = None
    """On a day that has any, once its outcomes span two weeks."""
    never_fails: bool = False
    cost: float | None = None
    cost_left_out: float = 0.0
    unmeasured_cost: float = 0.0
    days_covered: int = 0
    has_lines: bool = False
    is_picked: bool = False
    is_partial: bool = False
    """Other teams pay for part of it, and the viewer may not see their lines."""
    caveat: str | None = None
    price_question: str | None = None
    """Set while some of its cost is only OpenCost's placeholder."""

    @property
    def hides_cost(self) -> bool:
        return self.is_partial or self.price_question is not None

    @property
    def passed(self) -> int:
        return self.verified + self.late

    @property
    def graded(self) -> int:
        return self.passed + self.failed

    @property
    def decided(self) -> int:
        """Those that no verdict is missing for."""
        return self.graded + self.disputed

    @property
    def named(self) -> float:
        """Those that an outcome, a request or a span names."""
        return self.tasks + (self.unrecorded or 0)

    @property
    def judged(self) -> dict[bool, int]:
        return {True: self.judge_passed, False: self.judge_failed}

    @property
    def has_unexplained_requests(self) -> bool:
        return (
            self.unrecorded is None
            and (self.requests_ever or 0) >= MIN_REQUESTS
            and (self.requests or 0) > MAX_REQUESTS_PER_TASK * self.tasks
        )

    @property
    def is_trickle(self) -> bool:
        """Each task takes a request, so with at most two for each, at least half of the tasks are here."""
        is_vouched_for = self.unrecorded is not None or 0 < (self.requests or 0) <= 2 * self.tasks
        return self.usual_tasks is not None and self.usual_tasks < FEW_TASKS_A_DAY and not is_vouched_for

    @property
    def hides_failures(self) -> bool:
        """It looks like a log of successes, and nothing lists the other tasks."""
        return self.never_fails and self.unrecorded is None

    @property
    def is_checked(self) -> bool:
        """Enough of a judge's tasks are reviewed to speak for the others."""
        has_unreviewed = any(one["reviewed"] < one["judged"] for one in self.reviews)
        return judge.reviewed(self.reviews) >= judge.MIN_REVIEWED and has_unreviewed and any(self.judged.values())


def all_tasks(tally: Tally, service: Service) -> float | None:
    """How many tasks the cost paid for. None if the outcomes may be a sample of an unknown number."""
    if service.sampled is None:
        return None if tally.has_unexplained_requests or tally.is_trickle else tally.named
    if not service.sampled:
        return tally.named
    if service.sample_rate and _goes_by_rate(tally, service.sample_rate):
        return tally.decided / service.sample_rate
    if tally.unrecorded is not None:
        traced = tally.decided - tally.graded_untraced
        return tally.named + (tally.graded_untraced * tally.unrecorded / traced if traced else 0)
    is_judged = any(tally.judged.values()) if service.graders else tally.is_checked
    lists_the_rest = tally.pending > tally.disputed or is_judged
    is_mostly_graded = 2 * tally.decided > tally.tasks
    return tally.named if lists_the_rest and not (is_mostly_graded and tally.has_unexplained_requests) else None


def is_corrected(tally: Tally, service: Service) -> bool:
    """Reviews that are not declared random correct a judge only by so little that the figure holds either way."""
    return (
        tally.is_checked
        and not has_handpicked_reviews(service)
        and bool(service.sampled or judge.is_close(tally.reviews))
    )


def has_handpicked_reviews(service: Service) -> bool:
    return service.sampled is False and bool(service.graders)


def among_decided(tally: Tally, service: Service, measure: Literal["passed", "verified"]) -> Estimate:
    """How many of the decided tasks passed, or were verified."""
    if not is_corrected(tally, service):
        count = tally.passed if measure == "passed" else tally.verified
        low, high = wilson(count, tally.decided) or (0, 0)
        return Estimate(count, low * tally.decided, high * tally.decided)
    others = tally.unjudged_passed if measure == "passed" else tally.unjudged_verified
    return Estimate(*(others + count for count in judge.corrected(tally.judged, tally.reviews, measure)))


def verified_tasks(tally: Tally, service: Service) -> Estimate | None:
    """The count behind the figure. A random sample speaks for the tasks without a verdict too."""
    found, total = among_decided(tally, service, "verified"), all_tasks(tally, service)
    if not service.sampled:
        return found
    if not (total and tally.decided):
        return None
    scale, is_by_rate = total / tally.decided, bool(service.sample_rate and _goes_by_rate(tally, service.sample_rate))
    if is_by_rate:  # the size of the sample is chance too
        low, high = scaled_count(found.value, 1 / scale)
    elif is_corrected(tally, service):
        low, high = (total * end for end in wilson(found.value, tally.decided, Z_95 * sqrt(1 - 1 / scale)) or (0, 0))
    else:
        low, high = scale * found.low, scale * found.high
    count = scale * found.value
    if is_corrected(tally, service):
        low = count - hypot(count - low, scale * (found.value - found.low))
        high = count + hypot(high - count, scale * (found.high - found.value))
    return Estimate(count, max(low, 0), high)


def _goes_by_rate(tally: Tally, rate: float) -> bool:
    """Nothing else lists the ungraded tasks: the graded share is nearer to all of them than to the rate."""
    return 2 * tally.decided >= (1 + rate) * tally.named
