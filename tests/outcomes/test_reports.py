"""One home with a service for each rule, small enough to add up by eye."""

from datetime import date

import pytest

from models.core.filters import Filters
from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from models.reports.findings import findings
from models.reports.outcomes import outcomes
from tests.outcomes.helpers import assert_has, by, counted, outcome
from tests.support.build import at, batch, configure, idle, load, pod, request
from tests.support.cli import Goodspend

SETTINGS = """
[services.strong]
min_pass_rate = 0.98
[services.small]
min_pass_rate = 0.98
aliases = ["tiny"]
[services.triage]
deadline_ms = 5000
review_hourly_rate = 30
[services.pool]
team = "a"
[services.audited]
sampled = true
"""
MIDNIGHT = at(hours=-12)
DAYS = (0, 1, 2, 7)


def lab(name, cost, day, **other):
    return pod(name, cost, window=at(days=day), cluster="lab", **other)


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("outcomes"))
    configure(home, SETTINGS)
    costs = {"strong": 2, "small": 0.5, "triage": 3, "audited": 2, "scored": 1, "support-bot": 1, "mixed": 12}
    bill = [pod(f"{name}-0", cost) for name, cost in costs.items()]
    bill += [lab(f"{name}-1", 10, day) for name in ("gappy", "declared", "pulled", "queried") for day in DAYS]
    bill += [pod("pool-0", 60, cluster="edge"), idle(30, cluster="edge")]
    records = [
        *(counted("pass", 990, service="strong"), counted("fail", 10, service="strong")),
        *(counted("pass", 900, service="tiny"), counted("fail", 100, service="Small")),
        counted("pass", 7, at(days=1), "strong"),  # only another cluster has a bill for that hour
        outcome("t1", "pass", at(10), "triage", latency_ms=5000, review_minutes=4),
        outcome("t1", "pass", at(20), "triage", latency_ms=900, attempt=2, review_minutes=6),
        outcome("t2", "fail", at(10), "triage", latency_ms=800),
        outcome("t2", "pass", at(20), "triage", latency_ms=700, attempt=2),
        outcome("t3", "pass", at(10), "triage", latency_ms=5001),
        outcome("t4", "error", at(10), "triage"),
        outcome("t5", "pass", at(10), "triage"),
        *(counted(v, n, service="audited") for v, n in (("pass", 45), ("fail", 5), ("pending", 950))),
        outcome("s", None, service="scored", score=0.99),
        counted("pass", 4, service="supportbot"),
        counted("pass", 10, service="mixed", task_type="easy", latency_ms=100),
        counted("pass", 2, service="mixed", task_type="hard", latency_ms=1000),
        *(counted("pass", 5, at(days=day), "gappy", task_type=str(day)) for day in (0, 2)),
        counted("pass", 9, service="pool"),
    ]
    days = {"covers_from": MIDNIGHT, "covers_to": at(hours=-12, days=2)}
    pull = {"source": "db", "is_pull": True}
    writer.load(
        home,
        [
            batch("allocations", bill),
            batch("requests", [request(at(m), at(m + 10), "pool-0", team=t) for m, t in ((0, "a"), (10, "b"))]),
            batch("outcomes", records),
            batch("outcomes", [counted("pass", 4, at(days=day), "declared") for day in (0, 7)], **days),
            batch("outcomes", [counted("pass", 5, service="pulled")], **days, **pull),
            *(
                batch("outcomes", [counted("pass", 1, at(days=d), "queried")], source="sql", is_pull=True)
                for d in (0, 2)
            ),
            batch("outcomes", [], covers_from=days["covers_to"], covers_to=at(hours=-12, days=3), **pull),
        ],
    )
    return home


@pytest.fixture(scope="module")
def snapshot(stocked):
    return open_snapshot(stocked)


@pytest.fixture(scope="module")
def rows(snapshot):
    return by(outcomes(snapshot))


def test_an_unsuitable_service_is_ranked_last_though_cheapest(rows):
    assert_has(rows["strong"], tasks=1000, cost_per_1000_verified=2000 / 990, meets_requirement=True)
    assert_has(rows["small"], tasks=1000, cost_per_1000_verified=500 / 900, meets_requirement=False)
    assert [*rows][-1] == "small"


def test_retries_and_deadlines(rows):
    assert_has(rows["triage"], tasks=5, verified=2, late=1, failed=1, pending=1, cost_per_verified=1.5)
    assert_has(rows["triage"], pass_rate=0.75, on_time_rate=2 / 3, review_minutes=10, review_cost=5, cost=3)


def test_a_sample_estimated(rows):
    assert_has(rows["audited"], cost_per_verified=2 / 900, estimated=True, verified=45)


def test_a_load_covers_from_its_first_record_to_its_last(rows):
    assert_has(rows["gappy"], cost=30, cost_left_out=10, days_covered=3, cost_per_verified=3)


def test_declared_days_bound_both_sides(rows):
    assert_has(rows["declared"], cost=20, cost_left_out=20, tasks=4, tasks_left_out=4)


def test_a_pull_that_found_nothing_still_covers_its_range(rows):
    assert_has(rows["pulled"], cost=30, tasks=5)


def test_pulls_without_a_range_cover_the_days_between_them(rows):
    assert_has(rows["queried"], cost=30, tasks=2)


def test_a_bill_for_another_cluster_does_not_admit_a_task(rows):
    assert_has(rows["strong"], verified=990, tasks_left_out=7)


def test_a_service_without_cost_keeps_its_tasks_and_has_no_figure(rows):
    assert_has(rows["supportbot"], verified=4, cost=None, cost_per_verified=None)
    assert "support-bot" not in rows


@pytest.mark.parametrize(("basis", "cost"), [("loaded", 90), ("direct", 60), ("working", 20)])
def test_bases(snapshot, basis, cost):
    assert_has(by(outcomes(snapshot, basis=basis))["pool"], cost=cost, cost_per_verified=cost / 9)


def test_unmeasured_pods_have_no_working_cost_rather_than_zero(snapshot):
    assert_has(by(outcomes(snapshot, basis="working"))["strong"], cost=None, cost_per_verified=None)


def test_by_day_and_week(snapshot):
    gappy = Filters(services=("GAPPY",))
    days = [(row["day"].day, row["cost"], row["cost_per_verified"]) for row in outcomes(snapshot, gappy, by="day")]
    assert days == [(2, 10, 2), (3, 10, None), (4, 10, 2)]
    [week] = outcomes(snapshot, gappy, by="week")
    assert (week["week"], week["cost"], week["verified"]) == (date(2026, 11, 2), 30, 10)
    [later] = outcomes(snapshot, Filters(first_day=date(2026, 11, 3), services=("gappy",)))
    assert_has(later, cost=20, verified=5)


def test_types_share_the_cost_by_latency_else_by_count(snapshot):
    types = by(outcomes(snapshot, Filters(services=("mixed", "gappy")), by="task_type"), "task_type")
    assert_has(types["easy"], cost=4, cost_per_verified=0.4, cost_divided_by="latency")
    assert_has(types["hard"], cost=8, cost_per_verified=4)
    assert_has(types["0"], cost=15, cost_divided_by="task count")


@pytest.mark.parametrize("filters", [Filters(teams=("a",)), Filters(clusters=("edge",))])
def test_a_team_or_cluster_filter_picks_whole_services(snapshot, filters):
    [row] = outcomes(snapshot, filters)
    assert_has(row, service="pool", cost=90, cost_per_verified=10)


def test_a_member_gets_a_figure_only_for_a_service_that_they_see_whole(snapshot):
    shared = by(outcomes(snapshot.for_teams(frozenset({"a"}))))["pool"]
    assert_has(shared, cost=None, cost_per_verified=None, cost_per_verified_best=None)
    assert "Other teams pay" in shared["why"]
    assert_has(by(outcomes(snapshot.for_teams(frozenset({"a", "b"}))))["pool"], cost_per_verified=10)


def test_findings(snapshot):
    said = [(f["code"], f["message"]) for f in findings(snapshot, each_case=True) if f["code"].startswith("outcomes_")]
    expected = [
        ("outcomes_left_out", "declared has tasks that finished outside the period"),
        ("outcomes_left_out", "strong has tasks that finished outside the billed windows"),
        ("outcomes_without_cost", "nearest names on the bill: support-bot"),
        ("outcomes_without_min_score", "scored has"),
        ("outcomes_without_timing", "triage has"),
    ]
    assert len(said) == len(expected)
    assert all(code == c and part in m for (code, part), (c, m) in zip(expected, sorted(said), strict=True))


def test_the_command(stocked, rows):
    goodspend = Goodspend(stocked)
    assert by(goodspend.json("report", "outcomes")) == rows
    table = goodspend("report", "outcomes", "--by", "week", "--service", "scored")
    assert "2026-11-02" in table.out
    assert "min_score" in table.err
    empty = goodspend("report", "outcomes", "--to", "2020-01-01", "--format", "csv")
    assert empty.out == ",".join(rows["strong"]) + "\n"
    goodspend("report", "outcomes", "--basis", "cheap", code=2)


def test_editing_min_score_grades_stored_scores(home):
    load(home, allocations=[pod(cost=3)], outcomes=[outcome(str(n), None, score=n / 4) for n in range(5)])
    assert_has(outcomes(open_snapshot(home))[0], pending=5, cost_per_verified=None)
    configure(home, "[services.llm]\nmin_score = 0.5")
    assert_has(outcomes(open_snapshot(home))[0], verified=3, failed=2, cost_per_verified=1)


def test_a_services_cost_is_an_exact_sum_of_its_days(home):
    bill = [pod(cost=0.1), pod(cost=0.2, window=at(days=1))]
    load(home, allocations=bill, outcomes=[counted("pass", 1), counted("pass", 1, at(30, days=1))])
    assert [row["cost"] for row in outcomes(open_snapshot(home))] == [0.3]
