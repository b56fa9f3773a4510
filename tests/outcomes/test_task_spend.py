"""Pods cost $60 an hour here, so a minute of a request is a dollar."""

from datetime import date

import pytest

from models.core.filters import Filters
from models.core.home import Home
from models.operations.current import open_snapshot
from models.reports.outcomes import outcomes
from models.reports.outcomes.funnel import funnel
from models.reports.outcomes.spend import spend_by_result
from models.reports.outcomes.tasks import dearest_tasks, latest_days, task_costs
from tests.outcomes.helpers import assert_has, by, counted, outcome
from tests.support.build import at, configure, idle, load, pod, request
from tests.support.cli import Goodspend


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("tasks"))
    configure(home, '[services.llm]\nteam = "ml"')
    bill = [pod(f"{name}-0", 60) for name in ("llm", "chat", "unfed", "blind")]
    load(
        home,
        allocations=[*bill, idle(40), pod("llm-0", 60, window=at(days=1))],
        outcomes=[
            outcome("retried", "fail", at(4), task_type="hard"),
            outcome("retried", "pass", at(10, days=1), attempt=2, task_type="hard"),
            outcome("quick", "pass", at(12), task_type="easy"),
            outcome("wrong", "fail", at(20), task_type="easy"),
            outcome("slow", "pass", at(30), on_time=False, task_type="easy"),
            *(counted(v, n, service="chat") for v, n in (("pass", 6), ("fail", 3), ("pending", 1))),
        ],
    )
    minutes = {"retried": (0, 4), "quick": (10, 12), "wrong": (12, 15), "slow": (20, 25), "lost": (30, 37)}
    load(
        home,
        requests=[
            *(request(at(start), at(end), task_id=task) for task, (start, end) in minutes.items()),
            request(at(0, days=1), at(8, days=1), task_id="retried", team="other"),
            request(at(0), at(20), "chat-0"),
            request(at(0), at(5), "unfed-0"),
        ],
    )
    return home


@pytest.fixture(scope="module")
def snapshot(stocked):
    return open_snapshot(stocked)


def steps(snapshot, **filters):
    return by(funnel(snapshot, Filters(**filters)), "step")


def test_cost_per_task_and_where_it_went(snapshot):
    [row] = task_costs(snapshot)
    assert_has(row, traced_tasks=4, median_cost=(3 + 5) / 2, p95_cost=5 + 0.85 * (12 - 5), mean_cost=22 / 4)
    assert_has(row, working_cost=29, verified_cost=14, late_cost=5, failed_cost=3, ungraded_cost=7)
    assert_has(row, retry_cost=8, unnamed_cost=0)


def test_the_dearest_tasks(stocked):
    rows = Goodspend(stocked).json("report", "tasks", "--dearest", 2)
    assert [(r["task_id"], r["cost"], r["retry_cost"], r["result"]) for r in rows] == [
        ("retried", 12, 8, "verified"),
        ("slow", 5, 0, "late"),
    ]


def test_a_member_sees_no_part_of_a_shared_task(snapshot):
    member = snapshot.for_teams(frozenset({"ml"}))
    assert task_costs(member) == dearest_tasks(member) == []
    assert_has(steps(member, services=("llm",))["verified"], cost=4 + 2)
    assert len(dearest_tasks(snapshot.for_teams(frozenset({"ml", "other"})))) == 4


def test_types_share_the_cost_by_their_requests(snapshot):
    types = by(outcomes(snapshot, Filters(services=("llm",)), "direct", "task_type"), "task_type")
    assert_has(types["hard"], cost=120 * 12 / 22, cost_divided_by="request cost")
    assert_has(types["easy"], cost=120 * 10 / 22)


def test_spend_by_result(snapshot):
    rows = by(spend_by_result(snapshot, basis="direct"))
    assert_has(rows["llm"], failed_cost=120 * 3 / 29, ungraded_cost=120 * 7 / 29, divided_by="task_id")
    assert_has(rows["chat"], verified_cost=36, failed_cost=18, ungraded_cost=6, divided_by="share of tasks")


def test_the_funnel_keeps_the_unknown_apart(snapshot):
    found = steps(snapshot)
    assert [row["cost"] for row in found.values()] == pytest.approx([340, 300, 29 + 20 + 5, 14 + 12])
    assert_has(found["busy"], unknown=60, lost=340 - 60 - 54)
    assert_has(found["verified"], unknown=60 + 5 + 7 + 2, method="task_id and share of tasks")


def test_the_funnel_says_how_it_knows(snapshot):
    assert_has(steps(snapshot, services=("llm",))["verified"], cost=14, method="task_id")
    assert_has(steps(snapshot, services=("chat",))["verified"], cost=12, method="share of tasks")
    assert_has(steps(snapshot, services=("unfed",))["verified"], cost=None, unknown=5, method=None)
    assert_has(steps(snapshot, services=("blind",))["busy"], cost=None, unknown=60)
    assert funnel(snapshot, Filters(services=("nobody",))) == []


def test_the_funnel_follows_the_day_and_the_payer_of_the_work(snapshot):
    assert_has(steps(snapshot, services=("llm",), last_day=date(2026, 11, 2))["verified"], cost=4 + 2)
    assert_has(steps(snapshot, teams=("other",))["verified"], cost=8)


def test_a_page_reads_only_the_latest_days(snapshot):
    assert latest_days(snapshot, Filters(), 2) == Filters()
    assert latest_days(snapshot, Filters(), 1) == Filters(date(2026, 11, 3), date(2026, 11, 3))


def test_late_requests_reach_a_task_however_long_it_took(home):
    bill = [pod(cost=60, window=at(days=day)) for day in (0, 6, 7)]
    tasks = [outcome(f"day {day}", "pass", at(days=day)) for day in (6, 7)]
    load(home, allocations=bill, outcomes=tasks)
    load(home, requests=[request(at(0), at(2), task_id="day 6"), request(at(2), at(5), task_id="day 7")])
    assert [(row["task_id"], row["cost"]) for row in dearest_tasks(open_snapshot(home))] == [("day 7", 3), ("day 6", 2)]
