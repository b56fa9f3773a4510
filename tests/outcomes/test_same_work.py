"""The cost and the count describe the same work. One home holds a service for each story, and day 0 is a Monday."""

import shutil
from collections import defaultdict
from datetime import date

import pytest

from models.core.filters import Filters
from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from models.planning.compare import between_services
from models.reports.findings import findings
from models.reports.outcomes import outcomes
from models.reports.outcomes.tasks import dearest_tasks, task_costs
from tests.outcomes.helpers import assert_has, by, counted, outcome
from tests.support.build import at, batch, configure, load, pod, request
from tests.support.cli import Goodspend

SETTINGS = """
[services]
random-tenth.sampled = true
by-rate = { sampled = true, sample_rate = 0.1 }
unknown-rate.sampled = true
successes.sampled = false
lenient = { sampled = true, graders = ["review", "judge"], min_pass_rate = 0.8 }
unchecked = { sampled = true, graders = ["review", "judge"] }
undeclared = { graders = ["review", "judge"], min_pass_rate = 0.8 }
handpicked = { sampled = false, graders = ["review", "judge"] }
trusted.graders = ["Rubric"]
"""


class Stories:
    def __init__(self):
        self.bill, self.requests, self.outcomes = [], [], defaultdict(list)

    def billed(self, name, cost, days=(0,), hours=(0,)):
        self.name = name
        self.bill += [pod(f"{name}-0", cost, window=at(days=day, hours=hour)) for day in days for hour in hours]

    def served(self, task, start, seconds=5):
        self.requests.append(request(start, start + (at(seconds=seconds) - at()), f"{self.name}-0", task_id=task))

    def graded(self, task, passed, finished_at=None, load="files", **other):
        self.outcomes[load].append(
            outcome(task, "pass" if passed else "fail", finished_at or at(50), self.name, **other)
        )


def samples(story):
    """$45 buys 500 tasks. Every tenth is graded, and 45 of those pass."""
    for name in ("tenth", "random-tenth", "by-rate", "unknown-rate", "other-ids"):
        story.billed(name, 45)
        for n in range(500 if name.endswith(("tenth", "ids")) else 0):
            story.served(f"{'x' * (name == 'other-ids')}t{n}", at(seconds=5 * n))
        for n in range(0, 500, 10):
            story.graded(f"t{n}", n >= 50)
    story.billed("outnumbered", 45)
    for n in range(1500):
        story.served(None, at(seconds=2 * n), 1)
    story.outcomes["files"].append(counted("pass", 45, service="outnumbered"))
    story.billed("ungraded", 45)
    for n in range(9):
        story.served(f"t{n}", at(n))


def long_tasks(story):
    for name, merged in (("friday", range(6)), ("successes", range(7, 10))):
        story.billed(name, 240, range(5))
        for day in range(5):
            for n in range(10):
                story.served(f"t{n}", at(2 * n, days=day), 60)
        for n in merged:
            story.graded(f"t{n}", True, at(50, days=4))
    story.billed("runs", 100, range(4))
    story.graded("long", False, at(10, days=3), started_at=at())
    story.graded("short", True, at(50, days=3), started_at=at(11, days=3))
    story.billed("ten-days", 60, range(11))
    for day in range(11):
        story.served("one", at(days=day), 600)
    story.graded("one", True, at(50, days=10))


def days(story):
    story.billed("straggler", 240, range(7))
    story.graded("early", False)
    for n in range(100):
        story.graded(f"t{n}", True, at(50, days=6))
    story.billed("weekend", 100, range(3, 9))
    for day in (3, 4, 7, 8):
        for n in range(50):
            story.graded(f"t{day}-{n}", True, at(50, days=day), "files" if day < 5 else "second")
    # Wednesday's verdicts are lost although it worked as usual. Thursday was a holiday.
    story.billed("lost-day", 100, range(5))
    for day in (0, 1, 2, 4):
        for n in range(40):
            story.served(None, at(n, days=day))
            if day != 2:
                story.graded(f"t{day}-{n}", True, at(50, days=day))
    # Half of Thursday's verdicts are lost, which its traces show.
    story.billed("half-a-day", 120, range(8))
    for day in range(8):
        for n in range(24):
            story.served(f"t{day}-{n}", at(n, days=day))
            if day != 3 or n % 2:
                story.graded(f"t{day}-{n}", n >= 4, at(50, days=day))
    story.billed("overnight", 100, (0, 1))
    for n in range(40):
        story.graded(f"t{n}", True, at(50, days=1), started_at=at(hours=11, minutes=59) if n == 0 else at(days=1))


def partial_days(story):
    """Each hour costs $10 and has 10 tasks."""
    for name in ("noon", "noon-traced", "nightly", "evaluation"):
        story.billed(name, 10, (0, 1), range(-12, 12))
        for hour in range(-12, 36):
            for n in range(10):
                task, start = f"t{hour}-{n}", at(6 * n, hours=hour)
                story.served(task if name in ("noon-traced", "evaluation") else None, start, 60)
                if name == "nightly":
                    story.graded(task, True, at(n, hours=11, days=hour >= 12, seconds=hour + 12))
                elif (hour == 3 and n < 2) if name == "evaluation" else hour >= 0:
                    story.graded(task, True, at(6 * n + 1, hours=hour))


def graders(story):
    story.billed("reopened", 240, range(4))
    for n in range(10):
        story.graded(f"t{n}", True, grader="helpdesk")
        if n < 5:
            story.graded(f"t{n}", False, at(50, days=3), "second", grader="helpdesk")
    for name, grader in (("disputed", "rubric"), ("trusted", "rubric"), ("reviewed", "review")):
        story.billed(name, 240)
        for n in range(10):
            story.graded(f"t{n}", n < 5, load=grader)
            story.graded(f"t{n}", True, load="judge")
    # The judge passes 180 of 200. Review of every fifth fails a quarter of its passes.
    for name, step in (("lenient", 5), ("unchecked", 20), ("undeclared", 5), ("handpicked", 5), ("fair", 5)):
        story.billed(name, 27)
        for n in range(200):
            story.graded(f"t{n}", n < 180, grader="judge")
            if n % step == 0:
                story.graded(f"t{n}", n < (175 if name == "fair" else 135), grader="review")
    story.billed("trials", 12)
    for trial in range(4):
        story.graded("same", trial > 0, trial=str(trial))


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    home, story = Home(tmp_path_factory.mktemp("same-work")), Stories()
    for tell in (samples, long_tasks, days, partial_days, graders):
        tell(story)
    configure(home, SETTINGS)
    verdicts = [batch("outcomes", rows, source=source) for source, rows in story.outcomes.items()]
    writer.load(home, [batch("allocations", story.bill), batch("requests", story.requests), *verdicts])
    return home


@pytest.fixture(scope="module")
def snapshot(stocked):
    return open_snapshot(stocked)


@pytest.fixture(scope="module")
def rows(snapshot):
    return by(outcomes(snapshot))


@pytest.mark.parametrize(
    ("service", "expected"),
    [
        ("tenth", {"cost_per_verified": None, "graded_share": 0.1, "needs_answer": True, "known_tasks": 500}),
        ("tenth", {"cost_per_verified_if_sample": 0.1, "cost_per_verified_if_complete": 1}),
        ("random-tenth", {"cost_per_verified": 0.1, "estimated": True}),
        ("by-rate", {"cost_per_verified": 0.1, "estimated": True, "known_tasks": 500}),
        ("unknown-rate", {"cost_per_verified": None, "needs_answer": False}),
        ("other-ids", {"cost_per_verified": 1, "graded_share": 1}),
        ("outnumbered", {"cost_per_verified": None, "needs_answer": True, "cost_per_task": None}),
        ("ungraded", {"cost_per_verified": None, "cost_per_task": 5, "tasks": 0}),
        ("friday", {"cost_per_verified": 1200 / 6, "graded_share": 0.6}),
        ("successes", {"cost_per_verified": 1200 / 3, "pass_rate": 0.3}),
        ("runs", {"cost_per_verified": 400}),
        ("straggler", {"cost_per_verified": 2.4, "tasks_left_out": 1, "cost_left_out": 6 * 240}),
        ("weekend", {"cost_per_verified": 600 / 200}),
        ("lost-day", {"cost_per_verified": 400 / 120, "cost_left_out": 100}),
        ("half-a-day", {"cost_per_verified": 120 / 20, "cost_left_out": 60, "graded_share": 1}),
        ("overnight", {"cost_per_verified": 100 / 40}),
        ("noon", {"cost_per_verified": 1, "cost": 360}),
        ("noon-traced", {"cost_per_verified": 1, "cost": 360, "graded_share": 1}),
        ("nightly", {"cost_per_verified": 1, "cost": 480}),
        ("reopened", {"cost_per_verified": 48, "failed": 5, "days_covered": 1}),
        ("disputed", {"cost_per_verified": 48, "disputed": 5, "graded_share": 1}),
        ("trusted", {"cost_per_verified": 48, "failed": 5}),
        ("reviewed", {"cost_per_verified": 48, "failed": 5}),
        ("undeclared", {"cost_per_verified": None, "needs_review_answer": True, "meets_requirement": None}),
        ("undeclared", {"cost_per_verified_if_sample": 27 / 135, "cost_per_verified_if_complete": 27 / 171}),
        ("handpicked", {"cost_per_verified": 27 / 171, "judge_corrected": False}),
        ("fair", {"cost_per_verified": 27 / 175, "judge_corrected": True, "sampled": None}),
        ("lenient", {"cost_per_verified": 27 / 135, "estimated": True, "cost_per_verified_by_judge": 27 / 180}),
        ("lenient", {"judge_agreement": 31 / 40, "reviewed": 40, "pass_rate": 135 / 200, "meets_requirement": False}),
        ("unchecked", {"verified": 178, "cost_per_verified": 27 / 178, "judge_corrected": False}),
        ("trials", {"tasks": 4, "cost_per_verified": 4}),
    ],
)
def test_the_figures(rows, service, expected):
    assert_has(rows[service], **expected)


def test_a_short_evaluation_carries_only_its_own_work(rows):
    assert rows["evaluation"]["cost_per_verified"] == pytest.approx(1, abs=1e-3)


def test_an_empty_figure_asks_which_holds(rows):
    assert "Only 50 of its 500 known tasks" in rows["tenth"]["why"]
    assert "1,500 requests for 45" in rows["outnumbered"]["why"]
    assert "`sample_rate`" in rows["unknown-rate"]["why"]


def test_graders_that_disagree_raise_a_finding(snapshot):
    found = [one["message"] for one in findings(snapshot, each_case=True) if one["code"] == "graders_disagree"]
    assert [message.split()[0] for message in found] == ["disputed"]


def test_a_task_is_followed_for_its_whole_life(snapshot):
    last_day = Filters(date(2026, 11, 12), services=("ten-days",))
    [task], [totals] = dearest_tasks(snapshot, last_day), task_costs(snapshot, last_day)
    assert task["cost"] == 110
    assert_has(totals, traced_tasks=1, mean_cost=110, verified_cost=110, working_cost=110)


def test_services_with_very_unlike_requests_per_task_are_not_compared(snapshot):
    comparison = between_services(snapshot, Filters(), "other-ids", "noon")
    assert comparison.winner is None
    assert "10.0 against 1.0" in comparison.verdict


def test_a_review_sample_uploads_back_and_halves_the_interval(stocked, rows, tmp_path):
    goodspend = Goodspend(Home(shutil.copytree(stocked.path, tmp_path / "home")))
    before, more = rows["lenient"], rows["lenient"]["reviews_to_halve"]
    header, *lines = goodspend(
        "report", "review-sample", "--service", "lenient", "--size", more, "--format", "csv"
    ).out.splitlines()
    numbers = [int(line.split(",")[1][1:]) for line in lines]
    assert len(numbers) == more and all(n % 5 for n in numbers)
    filled = [line + ("pass" if n < 135 else "fail") for line, n in zip(lines, numbers, strict=True)]
    (file := tmp_path / "reviews.csv").write_text("\n".join([header, *filled]))
    assert f"{more} rows added, 0 replaced" in goodspend("load", "outcomes", file).out
    after = by(goodspend.json("report", "outcomes"))["lenient"]

    def width(row):
        return 27 / row["cost_per_verified_low"] - 27 / row["cost_per_verified_high"]

    assert_has(after, reviewed=40 + more, tasks=200)
    assert width(after) == pytest.approx(width(before) / 2, rel=0.15)


def test_requests_and_outcomes_meet_in_any_order_and_after_an_undo(home):
    def seen():
        row = outcomes(open_snapshot(home))[0]
        return row["cost"], row["known_tasks"]

    load(home, allocations=[pod(cost=60, window=at(days=day)) for day in (0, 20)], outcomes=[counted("pass", 0)])
    [early] = load(home, requests=[request(at(0), at(2), task_id="t")])
    [verdict] = load(home, outcomes=[outcome("t", "pass", at(days=20))])
    assert seen() == (120, 1)
    writer.undo(home, early.id)
    assert seen() == (60, 1)
    load(home, requests=[request(at(0), at(3), task_id="t")])
    assert seen() == (120, 1)
    writer.undo(home, verdict.id)
    assert open_snapshot(home).select("select result from task_work") == [{"result": None}]
