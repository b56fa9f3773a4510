"""One cluster for each trap, loaded once."""

from datetime import date

import pytest

from ingest.sources.opencost.response import read_allocations, read_assets
from models.core.days import DAY
from models.core.filters import Filters
from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from models.reports.findings import findings
from models.reports.nodes import idle_nodes
from models.warehouse.batch import Batch
from tests.support.build import HOUR, NOON, at, batch
from tests.support.opencost_server import allocation_body, assets_body, container, idle_row, node

ONE, MIDNIGHT = NOON + HOUR, at(hours=12)
CLUSTERS = {
    "sound": (
        [[container(hour), idle_row(hour, 9 + 2)] for hour in (NOON, ONE)],
        [node(hour, *spec) for hour in (NOON, ONE) for spec in (("node-1",), ("node-2", 1, 2), ("cpu", 0))],
    ),
    "sliced": ([[container(NOON, cost=18, gpus=6), idle_row(NOON, -6)]], [node(NOON)]),
    "negative": ([[container(NOON, cost=18, gpus=4), idle_row(NOON, -6)]], [node(NOON)]),
    "clamped": ([[container(NOON, cost=18, gpus=4), idle_row(NOON, 0)]], [node(NOON)]),
    "phantom": ([[container(NOON, gpus=0), idle_row(NOON, 5)]], [node(NOON, gpus=0)]),
    "mig": (
        [[container(NOON, gpus=0, gpuAllocation={"gpuUsageAverage": 0.6}), idle_row(NOON, 12)]],
        [node(NOON)],
    ),
    "no-nodes": ([[container(NOON, gpus=0), idle_row(NOON, 7)]], []),
    "unused": ([[container(NOON, gpus=0), idle_row(NOON, 12)]], [node(NOON)]),
    "exporter": (
        [
            [
                container(NOON),
                container(NOON, "nvidia-dcgm-exporter-x", 0.1, gpus=0, gpuAllocation={"gpuUsageAverage": 0.02}),
                idle_row(NOON),
            ]
        ],
        [node(NOON)],
    ),
    "dcgm": ([[container(NOON, "slice-0", gpus=0), idle_row(NOON, 12)]], []),
    "cheap": ([[container(NOON, cost=0.001), idle_row(NOON, 0.003)]], [node(NOON, price=0.001)]),
    "null": ([[container(NOON, totalCost=None, gpuCost=None), container(NOON, "credit-0", -2)]], []),
    "gappy": ([[container(at(hours=n))] for n in (0, 3, 4, 30)], []),
    "half-billed": ([[container(NOON)]], [node(NOON, end=NOON + DAY / 2)]),
    "by-namespace": ([[container(NOON, None, properties={"node": None})]], [node(NOON)]),
    "overnight": (
        [[container(MIDNIGHT + n * HOUR)] for n in (-1, 0, 1)],
        [node(MIDNIGHT - HOUR, end=MIDNIGHT + 2 * HOUR)],
    ),
}


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    # A later load replaces this node's hour, although their windows start apart.
    batches = [Batch("assets", read_assets(assets_body([node(MIDNIGHT)]), "old", "overnight"), "old")]
    for name, (steps, assets) in CLUSTERS.items():
        batches.append(Batch("allocations", read_allocations(allocation_body(*steps), name, name), name, adds=True))
        batches.append(Batch("assets", read_assets(assets_body(assets), name, name), name))
    sample = {"pod": "slice-0", "name": "DCGM_FI_PROF_GR_ENGINE_ACTIVE", "value": 0.5}
    writer.load(home, [*batches, batch("metrics", [sample | {"time": at(n)} for n in range(1, 60)])])
    return open_snapshot(home)


def nodes(snapshot, cluster, **days):
    rows = idle_nodes(snapshot, Filters(clusters=(cluster,), **days))
    return [(row["node"], row["idle_gpu_hours"], row["idle_gpu_cost"], row["idle_share"]) for row in rows]


def test_idle_by_node_and_model_in_hours_and_money(snapshot):
    assert nodes(snapshot, "sound") == [("node-1", 6, 18, 0.75), ("node-2", 2, 4, 1)]
    assert {row["gpu_model"] for row in idle_nodes(snapshot, Filters(clusters=("sound",)))} == {"NVIDIA-H100"}


def test_pods_billed_beyond_their_node_fill_it(snapshot):
    assert nodes(snapshot, "sliced") == [("node-1", 0, 0, 0)]


def test_a_nodes_window_is_cut_at_midnight_and_counted_once(snapshot):
    assert nodes(snapshot, "overnight") == [("node-1", 9, 27, 0.75)]
    assert nodes(snapshot, "overnight", first_day=date(2026, 11, 3)) == [("node-1", 6, 18, 0.75)]


def test_the_exporters_own_pod_is_not_taken_for_mig(snapshot):
    assert nodes(snapshot, "exporter") == [("node-1", 3, 9, 0.75)]


def test_idle_that_cannot_be_told_is_not_shown(snapshot):
    assert nodes(snapshot, "mig") == [("node-1", None, None, None)]
    assert nodes(snapshot, "half-billed") == nodes(snapshot, "by-namespace") == []
    assert idle_nodes(snapshot.for_teams(frozenset({"ml"}))) == []


@pytest.mark.parametrize(
    ("cluster", "expected"),
    [
        ("sound", {}),
        ("sliced", {"gpu_time_slicing": 6}),
        ("negative", {"negative_idle": -6}),
        ("clamped", {"idle_mismatch": 6}),
        ("phantom", {"idle_mismatch": 5, "idle_without_gpus": 5}),
        ("no-nodes", {"idle_without_gpus": 7}),
        ("unused", {}),
        ("exporter", {}),
        ("mig", {"gpu_without_cost": None}),
        ("dcgm", {"gpu_without_cost": None, "idle_without_gpus": 12}),
        ("cheap", {"odd_gpu_price": 0.004}),
        ("null", {"null_cost": None, "negative_cost": -2}),
        ("gappy", {"missing_hours": None}),
    ],
)
def test_each_bill_problem_raises_its_warning_with_its_cost(snapshot, cluster, expected):
    codes = {"gpu_time_slicing", "negative_idle", "idle_mismatch", "gpu_without_cost", "odd_gpu_price"}
    codes |= {"null_cost", "negative_cost", "missing_hours", "idle_without_gpus"}
    found = [row for row in findings(snapshot, Filters(clusters=(cluster,))) if row["code"] in codes]
    assert {row["code"]: row["cost"] for row in found} == expected
    assert all(row["severity"] == "warning" and cluster in row["message"] for row in found)


def test_missing_hours_are_counted_and_come_with_the_command(snapshot):
    [gaps] = snapshot.rows("reports/findings/missing_hours")
    assert "lacks 27 h in 2 gaps" in gaps["message"]
    assert gaps["command"] == "pull --from 2026-11-02 --to 2026-11-03"
    assert snapshot.rows("reports/findings/missing_hours", Filters(first_day=date(2026, 11, 4))) == []


def test_a_bill_without_idle_says_so(snapshot):
    without, sound = (snapshot.rows("reports/findings/no_idle", Filters(clusters=(one,))) for one in ("gappy", "sound"))
    assert "no idle rows on 2 of its days" in without[0]["message"]
    assert sound == []
