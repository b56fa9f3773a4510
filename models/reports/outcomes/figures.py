"""From one service's tally to its figures."""

from decimal import Decimal
from typing import TypedDict

from models.core.arithmetic import ratio
from models.core.errors import Message, Setting
from models.core.settings.accounting import Service
from models.reports.outcomes import judge
from models.reports.outcomes.intervals import wilson
from models.reports.outcomes.reasons import needs_answer, needs_review_answer, why_empty, why_not_counted
from models.reports.outcomes.tally import Tally, all_tasks, among_decided, is_corrected, verified_tasks

SETTLED_SHARE = 0.98
_UNLIKE = 3


class Figures(TypedDict):
    tasks: int
    verified: int
    late: int
    failed: int
    pending: int
    cost: float | None
    cost_per_verified: float | None
    cost_per_1000_verified: float | None
    pass_rate: float | None
    on_time_rate: float | None
    meets_requirement: bool | None
    min_pass_rate: float | None
    min_on_time_rate: float | None
    graded_share: float | None
    pass_rate_low: float | None
    pass_rate_high: float | None
    cost_per_verified_low: float | None
    cost_per_verified_high: float | None
    cost_per_verified_best: float | None
    cost_per_verified_worst: float | None
    estimated: bool
    estimated_verified: float | None
    review_minutes: float | None
    review_cost: float | None
    review_cost_per_verified: float | None
    tasks_left_out: int
    cost_left_out: float | None
    unmeasured_cost: float | None
    days_covered: int
    why: str | None
    """Why there is no cost per verified outcome, if there is none."""
    caveat: str | None
    """Why the cost is incomplete or doubtful, if a finding says that it is."""
    known_tasks: int | None
    is_traced: bool
    """Requests or spans name its tasks by the outcomes' ids."""
    cost_per_task: float | None
    requests_per_task: float | None
    disputed: int
    sampled: bool | None
    needs_answer: bool
    """The figure is empty until the settings say whether the graded tasks are a sample."""
    needs_review_answer: bool
    """It is empty until they say whether the reviewed tasks are one."""
    cost_per_verified_if_sample: float | None
    cost_per_verified_if_complete: float | None
    not_counted: str | None
    """Why tasks that may have passed are pending."""
    judged: int
    reviewed: int
    """The judged tasks that the most trusted grader has graded too."""
    judge_agreement: float | None
    cost_per_verified_by_judge: float | None
    judge_corrected: bool
    reviews_to_halve: int | None


def figures(tally: Tally, service: Service) -> Figures:
    why, asks = why_empty(tally, service), needs_answer(tally, service)
    cost = None if tally.hides_cost else tally.cost
    priced = None if why else cost
    total, corrected = all_tasks(tally, service), is_corrected(tally, service)
    verified, fewest, most = verified_tasks(tally, service) or (None, None, None)
    estimated = corrected or bool(service.sampled and total and total > tally.decided)
    pass_rate, pass_low, pass_high = _pass_rate(tally, service)
    each = ratio(priced, verified)
    rate, minutes = service.review_hourly_rate, tally.review_minutes
    review_cost = None if rate is None or minutes is None else rate * minutes / 60
    bounded = cost if cost is not None and cost > 0 and total and not corrected else None
    asks_of_reviews = needs_review_answer(tally, service)
    is_open = service.sampled is None or asks_of_reviews
    if_sample = verified_tasks(tally, service.model_copy(update={"sampled": True})) if is_open else None
    judged = sum(tally.judged.values())
    by_judge = ratio(tally.judge_verified * (total or 0 if service.sampled else tally.decided), judged)
    meets = _meets_requirement(tally, service, pass_rate)
    return {
        "tasks": tally.tasks,
        "verified": tally.verified,
        "late": tally.late,
        "failed": tally.failed,
        "pending": tally.pending,
        "cost": cost,
        "cost_per_verified": each,
        "cost_per_1000_verified": None if each is None else 1000 * each,
        "pass_rate": pass_rate,
        "on_time_rate": ratio(tally.verified, tally.passed),
        "meets_requirement": None if asks and meets else meets,
        "min_pass_rate": service.min_pass_rate,
        "min_on_time_rate": service.required_on_time_rate,
        "graded_share": ratio(tally.decided, total),
        "pass_rate_low": pass_low,
        "pass_rate_high": pass_high,
        "cost_per_verified_low": ratio(priced, most),
        "cost_per_verified_high": ratio(priced, fewest),
        "cost_per_verified_best": ratio(bounded, (total or 0) - tally.late - tally.failed),
        "cost_per_verified_worst": ratio(bounded, tally.verified),
        "estimated": estimated,
        "estimated_verified": verified if estimated else None,
        "review_minutes": minutes,
        "review_cost": review_cost,
        "review_cost_per_verified": None if asks or asks_of_reviews else ratio(review_cost, verified),
        "tasks_left_out": tally.tasks_left_out,
        "cost_left_out": None if tally.hides_cost else tally.cost_left_out,
        "unmeasured_cost": None if tally.hides_cost else tally.unmeasured_cost,
        "days_covered": tally.days_covered,
        "why": why,
        "caveat": tally.caveat,
        "known_tasks": None if total is None else round(total),
        "is_traced": tally.unrecorded is not None,
        "cost_per_task": ratio(cost, total),
        "requests_per_task": None if tally.is_partial else ratio(tally.requests, total or tally.named),
        "disputed": tally.disputed,
        "sampled": service.sampled,
        "needs_answer": asks,
        "needs_review_answer": asks_of_reviews,
        "cost_per_verified_if_sample": ratio(cost, if_sample.value) if if_sample else None,
        "cost_per_verified_if_complete": ratio(cost, tally.verified) if is_open else None,
        "not_counted": Message(*why_not_counted(tally)) or None,
        "judged": judged,
        "reviewed": judge.reviewed(tally.reviews),
        "judge_agreement": judge.agreement(tally.reviews),
        "cost_per_verified_by_judge": ratio(cost if asks_of_reviews else priced, by_judge),
        "judge_corrected": corrected,
        "reviews_to_halve": judge.reviews_to_halve(tally.judged, tally.reviews) if corrected else None,
    }


def awaited_share(row: Figures) -> float:
    """The share of tasks whose verdicts may yet lower the figure."""
    if row["sampled"] is None:
        return 1 - (row["graded_share"] or 0)
    return 0 if row["sampled"] else ratio(row["pending"] - row["disputed"], row["tasks"]) or 0


def is_settled(row: Figures) -> bool:
    """Whether the figure can be compared with another period's."""
    return row["cost_per_verified"] is not None and 1 - awaited_share(row) >= SETTLED_SHARE


def why_not_comparable(first: Figures, second: Figures) -> str | None:
    """Far more requests for each task suggest that one side's outcomes are a sample."""
    one, other = first["requests_per_task"], second["requests_per_task"]
    if None in (first["sampled"], second["sampled"]) and one and other and max(one / other, other / one) > _UNLIKE:
        return Message(
            f"Their requests per task differ, {one:,.1f} against {other:,.1f}, so one's outcomes may be a sample.",
            Setting("services.NAME", "Set `sampled` for both <how>."),
        )
    return None


def answers(row: Figures) -> str | None:
    """What a verified outcome would cost under each answer."""
    costs = {"a sample": row["cost_per_verified_if_sample"], "no sample": row["cost_per_verified_if_complete"]}
    ways = [f"{_rounded(each)} if they are {answer}" for answer, each in costs.items() if each]
    return f"A verified outcome costs {', and '.join(ways)}." if ways else None


def _rounded(cost: float) -> str:
    return f"{cost:,.2f}" if cost >= 1 else f"{Decimal(f'{cost:.3g}'):f}"


def caveats(row: Figures, basis: str = "loaded") -> list[str]:
    """What to know before quoting the figures."""
    notes = [note for note in (row["why"], row["caveat"]) if note]
    if row["needs_answer"] or row["needs_review_answer"]:
        notes += filter(None, [answers(row)])
    if not row["why"]:
        notes += _how_it_was_counted(row)
    if row["meets_requirement"] is False:
        notes.append("It misses its requirement, so it is not ranked as a cheaper choice.")
    if row["tasks_left_out"] and row["tasks"]:
        notes.append(
            f"Tasks left out, as the bill or the verdicts for that time are missing: {row['tasks_left_out']:,}."
        )
    if basis == "working" and row["unmeasured_cost"] and not row["why"]:
        notes.append("Some of its GPU time has no telemetry, so its working cost may be higher.")
    return notes


def _how_it_was_counted(row: Figures) -> list[str]:
    notes, known = [], row["known_tasks"] or 0
    decided = row["tasks"] - row["pending"] + row["disputed"]
    if row["sampled"] and known > decided:
        notes.append(f"Estimated from a random sample of {decided:,} of its {known:,} tasks.")
    elif (awaited := (row["tasks"] if row["sampled"] is False else known) - decided) > 0:
        notes.append(f"{awaited:,} of its {known:,} tasks have no verdict, so the figure may still fall.")
    if row["pass_rate"] is None:
        notes.append("It has never recorded a failure, as in a log of successes, so its pass rate is unknown.")
    if row["judge_corrected"]:
        notes.append(f"The judge's count is corrected by {row['reviewed']:,} reviewed tasks.")
    elif row["judged"] > row["reviewed"]:
        needed = f"{judge.MIN_REVIEWED} reviewed tasks, picked at random, and `sampled = true`"
        notes.append(f"The judge is unchecked. Checking it takes {needed}.")
    return [*notes, *filter(None, [row["not_counted"]])]


def _pass_rate(tally: Tally, service: Service) -> tuple[float | None, float | None, float | None]:
    if tally.hides_failures or needs_review_answer(tally, service):
        return None, None, None
    if is_corrected(tally, service):
        count, low, high = among_decided(tally, service, "passed")
        return count / tally.graded, low / tally.graded, high / tally.graded
    # In a log of successes, a task that is missing did not pass.
    tries = tally.graded + (tally.unrecorded or 0 if service.sampled is False and tally.graded else 0)
    least, most = wilson(tally.passed, tries) or (None, None)
    return ratio(tally.passed, tries), least, most


def _meets_requirement(tally: Tally, service: Service, pass_rate: float | None) -> bool | None:
    floors = ((service.min_pass_rate, pass_rate), (service.required_on_time_rate, ratio(tally.verified, tally.passed)))
    met = [rate >= floor for floor, rate in floors if floor is not None and rate is not None]
    if pass_rate is None and service.min_pass_rate is not None and all(met):
        return None
    return all(met) if met and tally.graded >= service.min_graded else None
