"""Each cluster is one synthetic case. A GPU costs 2 an hour."""

import pytest

from models.core.filters import Filters
from models.core.home import Home
from models.operations.current import open_snapshot
from models.planning.recommendations import recommendations
from models.reports.findings import findings
from tests.pools.cases import START, totals
from tests.support.build import HOUR, at, costs, idle, load, pod
from tests.support.cli import Goodspend


def held(team, gpus, cluster, **other):
    return pod(f"{team}-0", 2 * gpus, gpus=gpus, cluster=cluster, labels=f'{{"team": "{team}"}}') | other


def reserved(team, gpus, cluster=None, **other):
    return {"starts": START, "team": team, "gpus": float(gpus), "cluster": cluster} | other


def node(name, model, gpus, hourly):
    times = {"window_start": at(), "window_end": at(hours=1), "start": at(), "end": at(hours=1)}
    amounts = {"gpu_count": float(gpus), "gpu_hours": float(gpus), "gpu_cost": float(gpus * hourly)}
    return {"cluster": "models", "node": name, "gpu_model": model, "total_cost": amounts["gpu_cost"]} | times | amounts


@pytest.fixture(scope="module")
def goodspend(tmp_path_factory):
    goodspend = Goodspend(Home(tmp_path_factory.mktemp("reserved")))
    bill = [
        *(held("product", 8, "full"), held("research", 1, "full", gpu_usage=0.5), idle(14, cluster="full")),
        *(held("a", 2, "spare"), held("b", 2, "spare"), idle(24, cluster="spare")),
        *(held("borrower", 5, "short"), idle(6, cluster="short")),
        *(held("roamer", 1, "east"), held("roamer", 2, "west"), idle(10, cluster="east"), idle(30, cluster="west")),
        *(held("guest", 4, "models", node="big"), idle(4, cluster="models")),
    ]
    reservations = [
        *(reserved("product", 8, "full"), reserved("research", 8, "full"), reserved("a", 4, "spare")),
        *(reserved("x", 8, "short"), reserved("y", 4, "short"), reserved("roamer", 7, "*st")),
        reserved("waiter", 4, "models", gpu_model="*H100*"),
    ]
    nodes = [node("big", "NVIDIA-H100", 4, 2), node("little", "NVIDIA-L4", 8, 0.5)]
    load(goodspend.home, allocations=bill, assets=nodes, reservations=reservations)
    return goodspend


@pytest.mark.parametrize(
    ("cluster", "expected"),
    [
        ("full", {"product": 16, "research": 16}),
        ("spare", {"a": 4 + 4 + 10, "b": 4 + 10}),
        ("short", {"borrower": 10, "x": 4, "y": 2}),
        ("models", {"guest": 12}),
    ],
)
def test_unused_reservations_take_idle_cost_first(goodspend, cluster, expected):
    paid = {team: cost for (place, team), cost in costs(goodspend.home, "cluster", "team").items() if place == cluster}
    assert paid == pytest.approx(expected)


def test_the_report_has_reserved_held_and_working_hours(goodspend):
    columns = ("reserved_gpu_hours", "held_gpu_hours", "working_gpu_hours", "unused_cost")
    rows = {row["team"]: [row[name] for name in columns] for row in goodspend.json("report", "reservations")}
    assert rows["research"] == [8, 1, 0.5, 14]
    assert rows["roamer"] == pytest.approx([7, 3, None, 8])  # it counts once over its two clusters


def test_a_policy_trial_keeps_the_reservations(goodspend):
    tried = goodspend.json("month", "try", "2026-11", "--idle", "platform")
    assert {row["team"]: row["today"] for row in tried if row["today"]} == totals(goodspend)
    assert {row["team"]: row["trial"] for row in tried}["a"] == 8


def test_reserving_more_than_a_cluster_has_is_a_finding(goodspend):
    found = findings(open_snapshot(goodspend.home), each_case=True)
    assert [row["message"] for row in found if row["code"] == "over_reserved"] == [
        "On 2026-11-02, teams had reserved 12 GPUs in short, which had 8."
    ]


def test_quota_that_sat_unused_for_two_weeks_is_recommended(home):
    bill = []
    for day in range(14):
        whole = {"window": at(hours=-12, days=day), "length": 24 * HOUR}
        bill += [pod(cost=48 * (gpus := 3 if day == 5 else 1), gpus=gpus, **whole), idle(48 * (8 - gpus), **whole)]
    load(home, allocations=bill, reservations=[reserved("ml", 8)])

    def advice(days):
        found = recommendations(open_snapshot(home), Filters(last_day=at(days=days - 1).date()))
        return [(one.action, round(one.monthly_saving)) for one in found if one.planner == "reservation"]

    assert advice(14) == [("Release 5 of ml's 8 reserved GPUs, unused for 14 days", 5 * 2 * 730)]
    assert advice(13) == []
