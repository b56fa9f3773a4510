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


def test_two_thousand_cases_are_one_row_with_their_total_and_the_costliest(home):
    [row] = [row for row in findings(open_snapshot(home)) if row["code"] == "unmeasured_spend"]
    assert (row["cases"], row["cost"]) == (2000, 2000 * 2001 / 2)
    assert row["message"].startswith("prod/batch/job2000 holds GPUs")
    assert row["message"].endswith("prod/batch/job1999, prod/batch/job1998, prod/batch/job1997 and 1,996 more.")


def test_the_command_lists_every_case_on_request(home):
    goodspend = Goodspend(home)
    short, long = ([row["code"] for row in goodspend.json("check", *flags)] for flags in ([], ["--all"]))
    assert len(short) == len(set(long))
    assert long.count("unmeasured_spend") == 2000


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


@pytest.fixture(scope="module")
def incomplete(tmp_path_factory):
    """A namespace a case, each with a served pod whose service has outcomes."""
    home = Home(tmp_path_factory.mktemp("incomplete"))
    names = ("worker", "peer", "labelled", "job", "brief", "adapter", "stray", "caller", "sound")

    def beside(name, namespace, cost=3.6, service=None, **other):
        labels = f'{{"team": "ml", "service": "{service or name}"}}'
        return pod(name, cost, namespace=namespace, labels=labels, **other)

    def asked(name, namespace, **other):
        return request(at(), at(5), name, namespace=namespace, input_tokens=1, output_tokens=1, **other)

    gauge = {"pod": "peer-0", "name": "vllm:num_requests_running", "value": 1.0}
    load(
        home,
        allocations=[
            *(served(name, "ml") for name in names),
            beside("shard-0", "worker", 7),
            beside("peer-1", "peer", 5),
            beside("helper-0", "labelled", 2, service="labelled"),
            beside("training-0", "job", gpu_usage=0.9),
            beside("next-0", "brief", 0.1),
        ],
        requests=[
            *(asked(f"{name}-0", name) for name in names if name != "peer"),
            *(asked("stray-0", "stray") for _ in range(100)),
            *(asked(None, name, model="unknown") for name in ("adapter", "stray")),
            asked("gone-0", "elsewhere", service="caller"),
        ],
        metrics=[gauge | {"time": at(minute), "value": float(minute % 2)} for minute in range(61)],
        outcomes=[{"service": name, "finished_at": at(5), "verdict": "pass"} for name in names],
    )
    return open_snapshot(home)


BESIDE = "GPU pods beside it have no telemetry. If they are part of it, the figure is too low."
UNMATCHED = "Some requests matched no billed pod. If they are part of its traffic, the figure is incomplete."


def test_a_price_says_when_pods_or_requests_may_be_missing_from_it(incomplete):
    said = {row["workload"].split("/")[1]: row["caveat"] for row in serving(incomplete) if row["caveat"]}
    assert said == {"worker": BESIDE, "peer": BESIDE, "labelled": BESIDE, "adapter": UNMATCHED}
    [row] = [row for row in findings(incomplete) if row["code"] == "unexplained_gpus"]
    assert (row["cases"], row["cost"]) == (3, 7 + 5 + 2)


def test_a_service_that_pays_for_the_pods_beside_it_has_its_whole_cost(incomplete):
    said = {row["service"]: row["caveat"] for row in outcomes(incomplete) if row["caveat"]}
    assert said == {"worker": BESIDE, "peer": BESIDE, "adapter": UNMATCHED, "caller": UNMATCHED}
