"""What a load of outcomes leaves open, which the upload's preview and `load` both ask."""

from collections.abc import Sequence

from models.core.errors import Message, Setting
from models.core.filters import Filters
from models.published.snapshot import Snapshot
from models.reports.outcomes import tallies
from models.reports.outcomes.figures import Figures, answers, figures, is_settled

MAX_ASKED = 5
_QUESTION = Message(
    "Are the graded tasks all of a service's tasks, a random sample, or only the successes?",
    Setting(
        "services.NAME",
        "Answer once <how> in goodspend.toml: `sampled = false` for all tasks or all successes, and `sampled = true` "
        "for a sample, with its `sample_rate` if nothing else lists the tasks.",
    ),
)


def how_much_is_graded(row: Figures) -> str:
    known = row["known_tasks"] or 0
    if known > (decided := row["tasks"] - row["pending"] + row["disputed"]):
        return f"{decided:,} of its {known:,} known tasks have a verdict ({100 * decided / known:.3g}%)."
    if row["is_traced"]:
        return f"All of its {known:,} known tasks have a verdict."
    return "Nothing else lists its tasks, so it may have more than these."


def after_loads(snapshot: Snapshot, load_ids: Sequence[int]) -> list[str]:
    """Why these loads' tasks do not count, and the question for the services whose traces do not answer it."""
    services = snapshot.column(str, "reports/outcomes/loaded_services", loads=list(load_ids))
    found = tallies(snapshot, Filters(services=tuple(services)), with_caveats=False) if services else {}
    rows = {name: figures(tally, snapshot.settings.service(name)) for (name, _), tally in sorted(found.items())}
    notes = [Message(f"{name}:", row["not_counted"]) for name, row in rows.items() if row["not_counted"]]
    notes += [Message(f"{name}:", row["why"], answers(row)) for name, row in rows.items() if row["needs_review_answer"]]
    asked = [
        Message(f"{name}:", how_much_is_graded(row), answers(row))
        for name, row in sorted(rows.items(), key=lambda item: not item[1]["needs_answer"])
        if _is_open(row)
    ]
    others = [f"The same is open for {len(asked) - MAX_ASKED:,} more."] * (len(asked) > MAX_ASKED)
    return [*notes[:MAX_ASKED], *asked[:MAX_ASKED], *others, *[_QUESTION] * bool(asked)]


def _is_open(row: Figures) -> bool:
    is_answered = row["sampled"] is not None or (row["is_traced"] and is_settled(row))
    return row["tasks"] > row["pending"] and not is_answered and not row["needs_review_answer"]
