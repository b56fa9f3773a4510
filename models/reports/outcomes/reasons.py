"""Why a service has no cost per verified outcome."""

from models.core.errors import Command, Flag, Message, Setting
from models.core.settings.accounting import Service
from models.reports.outcomes.judge import MIN_REVIEWED, agreement, reviewed
from models.reports.outcomes.tally import Tally, all_tasks, has_handpicked_reviews, is_corrected, verified_tasks

MIN_GRADED_SHARE = 0.5
_MAX_DOUBTFUL = 0.05
_MIN_RERUN = 5
_ANSWER = Setting(
    "services.NAME",
    "Set `sampled` <how>: true if the graded tasks are a random sample, false if they are all tasks or all successes.",
)


def why_empty(tally: Tally, service: Service) -> str | None:
    return (
        _why_no_cost(tally)
        or _why_no_count(tally, service)
        or _question(tally, service)
        or _review_question(tally, service)
    )


def needs_answer(tally: Tally, service: Service) -> bool:
    """Only the unset `sampled` stands between the service and its figure."""
    return not (_why_no_cost(tally) or _why_no_count(tally, service)) and _question(tally, service) is not None


def needs_review_answer(tally: Tally, service: Service) -> bool:
    """Only the question of how its reviews were picked stands between the service and its figure."""
    question = _review_question(tally, service)
    return question is not None and question == why_empty(tally, service)


def is_countable(tally: Tally, service: Service) -> bool:
    """Whether the verdicts speak for the work, even if none passed."""
    doubt = _question(tally, service) or _review_question(tally, service) or _doubt_of_records(tally)
    return not doubt and all_tasks(tally, service) is not None


def why_not_counted(tally: Tally) -> list[str]:
    """What keeps tasks pending that may have passed."""
    lacks = (
        (tally.needs_min_score, "have a score and no verdict", "Set the service's `min_score` <how>."),
        (tally.needs_timing, "passed, but have a deadline and no timing", "Load `latency_ms` or `on_time`."),
        (tally.disputed, "have graders that disagree", "List the `graders`, the most trusted first, <how>."),
    )
    return [
        Message(
            f"{count:,} of its {tally.tasks:,} tasks {cause}.", Setting("services.NAME", fix) if "<" in fix else fix
        )
        for count, cause, fix in lacks
        if count
    ]


def _why_no_cost(tally: Tally) -> str | None:
    if not tally.tasks:
        return _why_no_tasks(tally)
    if tally.price_question:
        return tally.price_question
    if tally.is_partial:
        return "Other teams pay for part of this service, and outcomes have no team. An admin can see it."
    if not tally.has_lines:
        return Message(
            "No cost is booked to this service on these days.",
            Command("check", "Look for unpriced or unmatched calls <how>."),
            Setting("services.NAME", "If the bill has it under another name, add that name to its `aliases` <how>."),
        )
    if tally.cost is None:
        return "None of its cost is on this basis. Working cost needs request records or metrics."
    if tally.cost <= 0:
        return "Its cost on these days is zero or negative. Check OpenCost's prices."
    return None


def _why_no_tasks(tally: Tally) -> str:
    if tally.unbilled_tasks:
        return "Its tasks finished outside the billed windows. Load its allocations or requests for that time."
    if tally.undeclared_tasks:
        return "Its tasks finished outside the period given when they were loaded."
    if tally.tasks_left_out:
        return "The verdicts for these days are missing, or have not come yet."
    if tally.unrecorded:
        return (
            "Its traced tasks have no verdicts. Send pass or fail evaluations, or load outcomes with their `task_id`."
        )
    return "No task finished on these days." if tally.days_covered else "No outcomes cover these days."


def _why_no_count(tally: Tally, service: Service) -> str | None:
    if 2 * (tally.needs_min_score + tally.needs_timing) > tally.tasks or not tally.verified:
        if lacks := why_not_counted(tally):
            return Message(*lacks)
        if not tally.graded:
            return "No task has been graded yet."
        return "Every task that passed was late." if tally.late else "No graded task passed."
    if doubt := _doubt_of_records(tally):
        return doubt
    if (verified := verified_tasks(tally, service)) is None:
        return Message(
            "It is marked as sampled, but the total number of tasks is unknown.",
            Setting("services.NAME", "Set `sample_rate` <how>, or load the other tasks as pending."),
        )
    return None if verified.value else "Review failed every task that it checked."


def _doubt_of_records(tally: Tally) -> str | None:
    if tally.rerun >= _MIN_RERUN and 2 * tally.rerun > tally.tasks:
        return Message(
            f"{tally.rerun:,} of its {tally.tasks:,} task ids finished on three days or more, but count once each.",
            "Undo those loads, and say what the rows are.",
            Flag("map trial=COLUMN", "If they are separate runs, name the run <how>."),
            Flag("map recorded_at=COLUMN", "If they are updates, give their time <how>."),
        )
    # Where one grader has checked a part of another's work, the rest is as doubtful as that part.
    doubtful = tally.disputed * (tally.decided - tally.cross_checked) / (tally.cross_checked or 1)
    if tally.cross_checked >= MIN_REVIEWED and doubtful > _MAX_DOUBTFUL * tally.verified:
        return Message(
            f"Its graders disagree on {tally.disputed:,} of the {tally.cross_checked:,} tasks that had "
            "several graders.",
            "Which is right?",
            Setting("services.NAME", "List the `graders` <how>, the most trusted first."),
            "If that one's tasks are a random sample, set `sampled = true` too.",
        )
    return None


def _question(tally: Tally, service: Service) -> str | None:
    if service.sampled is not None:
        return None
    if all_tasks(tally, service) is None:
        counts = f"It has about {tally.usual_tasks or 0:,.0f} outcomes a day, and nothing else lists its tasks."
        if tally.has_unexplained_requests:
            counts = f"It served {tally.requests:,.0f} requests for {tally.tasks:,} recorded tasks."
        return Message(counts, "Are those a sample of its tasks?", _ANSWER)
    if tally.decided < MIN_GRADED_SHARE * tally.named:
        counts = f"Only {tally.decided:,} of its {tally.named:,.0f} known tasks have a verdict."
        return Message(counts, "Are they a random sample, or did the others not succeed?", _ANSWER)
    return None


def _review_question(tally: Tally, service: Service) -> str | None:
    if not tally.is_checked or is_corrected(tally, service) or has_handpicked_reviews(service):
        return None
    count = reviewed(tally.reviews)
    return Message(
        f"Review and the judge disagree on {count * (1 - (agreement(tally.reviews) or 0)):,.0f} of the {count:,} tasks "
        "that both graded. Were those picked at random?",
        Setting(
            "services.NAME",
            "If so, set `sampled = true` <how>, and review corrects the judge. "
            "If not, list the `graders` and set it to false.",
        ),
    )
