"""Findings of one kind are one row, and those that touch a unit cost say so beside it."""

import pytest

from models.core.filters import Filters
from models.core.home import Home
from models.operations.current import open_snapshot
from models.reports.findings import findings
from models.reports.outcomes import outcomes
from models.reports.serving import serving
from tests.support.build import at, configure, load, pod, request
from tests.support.cli import Goodspend

NEGATIVE = "Some of its cost is negative, which lowers the figure."


def served(name, team, cost=3.6, **other):
    return pod(f"{name}-0", cost, namespace=name, labels=f'{{"team": "{team}", "service": "{name}"}}', **other)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("findings"))
    configure(home, "[services.Chat]")
    silent = [pod(f"job{number}-0", number, namespace="batch") for number in range(1, 2001)]
    allocations = [served("chat", "care"), served("chat", "care", -1, window=at(hours=1)), served("docs", "legal")]
    load(
        home,
        allocations=[*silent, *allocations],
        requests=[
            request(at(minutes), at(minutes + 5), f"{name}-0", input_tokens=10, output_tokens=10)
            for name, minutes in (("chat", 0), ("chat", 60), ("docs", 0))
        ],
        outcomes=[{"service": name, "finished_at": at(5), "verdict": "pass"} for name in ("chat", "docs")],
    )
    return home


def test_two_thousand_cases_are_one_row_with_their_total_and_the_dearest(home):
    [row] = [row for row in findings(open_snapshot(home)) if row["code"] == "unmeasured_spend"]
    assert (row["cases"], row["cost"]) == (2000, 2000 * 2001 / 2)
    assert row["message"].startswith("prod/batch/job2000 holds GPUs")
    assert row["message"].endswith("prod/batch/job1999, prod/batch/job1998, prod/batch/job1997 and 1,996 more.")


def test_a_workloads_finding_stands_beside_its_price_and_its_services(home):
    snapshot = open_snapshot(home)
    assert {row["workload"]: row["caveat"] for row in serving(snapshot)} == {
        "prod/chat/chat": NEGATIVE,
        "prod/docs/docs": None,
    }
    assert {row["service"]: row["caveat"] for row in outcomes(snapshot)} == {"Chat": NEGATIVE, "docs": None}
    assert [row["caveat"] for row in outcomes(snapshot, Filters(teams=("care",)), by="day")] == [NEGATIVE]
    assert all(NEGATIVE in Goodspend(home)("report", name).out for name in ("outcomes", "serving"))


@pytest.mark.parametrize(("team", "caveat"), [("care", NEGATIVE), ("legal", None)])
def test_a_member_is_told_of_their_own_figures_alone(home, team, caveat):
    member = open_snapshot(home).for_teams(frozenset({team}))
    assert [row["caveat"] for row in (*outcomes(member), *serving(member))] == [caveat] * 2
