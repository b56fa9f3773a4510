"""Stories of how work is graded: a lenient judge that review corrects, and a coding agent's pull requests."""

from typing import Any

import numpy as np
import pandas as pd

from sample_data.generator.owned import call_hosted
from sample_data.generator.period import DAY, HOUR, Period, Rhythm
from sample_data.generator.world import World, numbered

_REPOSITORY = "https://git.example/example-company/storefront"


def judged_answers(world: World) -> None:
    """A judge grades a third of the answers, and passes half of the bad ones. People review a tenth of its tasks."""
    name = "help-answers"
    starts = world.arrivals(Rhythm(400, night=0.4, weekend=0.8, is_steady=True))
    tasks, is_good = numbered("Q-", len(starts)), world.chance(0.74, len(starts))
    call_hosted(world, name, "knowledge", starts, tasks, (4000, 300))
    is_judged, is_passed = world.chance(1 / 3, len(starts)), world.chance(np.where(is_good, 0.97, 0.5), len(starts))
    is_reviewed = is_judged & world.chance(0.1, len(starts))
    for grader, chosen, passed in (("judge", is_judged, is_passed), ("review", is_reviewed, is_good)):
        verdicts = np.where(passed[chosen], "pass", "fail")
        finished_at = starts[chosen] + 90
        world.add(
            "outcomes", service=name, task_id=tasks[chosen], finished_at=finished_at, verdict=verdicts, grader=grader
        )


def coding_agent(world: World) -> None:
    """Works on a branch for up to two days. Seven in ten of its pull requests are merged."""
    starts = world.arrivals(Rhythm(6, night=0.5, weekend=0.5))
    count, branches = len(starts), numbered("agent/change-", len(starts))
    lengths, calls = world.random.uniform(2 * HOUR, 2 * DAY, count), world.random.integers(8, 30, count)
    times = np.repeat(starts, calls) + np.repeat(lengths, calls) * world.random.random(calls.sum())
    is_past = times < world.period.end - HOUR
    call_hosted(world, "coding-agent", "analytics", times[is_past], np.repeat(branches, calls)[is_past], (20_000, 900))
    ends = starts + lengths + HOUR
    states = np.where(ends >= world.period.end, "OPEN", np.where(world.chance(0.7, count), "MERGED", "CLOSED"))
    world.add("pull_requests", branch=branches, start=starts, end=ends, state=states)


def pull_requests(period: Period, rows: pd.DataFrame) -> list[dict[str, Any]]:
    """As `gh pr list --json` prints them."""

    def stamp(seconds: float) -> str:
        return f"{pd.Timestamp(period.first_day) + pd.Timedelta(seconds=round(seconds)):%Y-%m-%dT%H:%M:%SZ}"

    return [
        {
            "number": number,
            "url": f"{_REPOSITORY}/pull/{number}",
            "headRefName": row["branch"],
            "state": row["state"],
            "createdAt": stamp(row["start"]),
            "mergedAt": stamp(row["end"]) if row["state"] == "MERGED" else None,
            "closedAt": None if row["state"] == "OPEN" else stamp(row["end"]),
        }
        for number, row in enumerate(rows.to_dict("records"), 1)
    ]
