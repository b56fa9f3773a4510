"""A real OpenCost's bills without lives, a cluster each."""

import gzip
from datetime import date

import pytest
from pytest import approx

from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from models.statements.readiness import billed_hours, blockers
from tests.lives.recordings import FOLDER, bill
from tests.support.build import at, batch, costs, idle, pod
from tests.support.cli import Goodspend


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home, export = Home(tmp_path_factory.mktemp("home")), tmp_path_factory.mktemp("files") / "export.csv"
    export.write_bytes(gzip.decompress((FOLDER / "export.csv.gz").read_bytes()))
    saved_without_idle = batch("allocations", [pod(cluster="mixed", window=at(hours=1))])
    rate = batch("rates", [{"starts": date(2026, 12, 1), "cluster": "prod", "gpu_hourly": 2.0}])
    mixed = [batch("allocations", [pod(cluster="mixed"), idle(1, cluster="mixed")]), saved_without_idle]
    writer.load(home, [*bill("down", "down"), *bill("first-step-lost", "late"), *mixed, rate])
    Goodspend(home)("load", "allocations", export)
    return home


def test_an_hour_in_which_opencost_was_down_is_a_gap_that_blocks_a_close(home):
    assert sorted(start.hour for cluster, start in costs(home, "cluster", "window_start") if cluster == "down") == [
        14,
        16,
    ]
    assert {row["cluster"]: row["hours_billed"] for row in billed_hours(open_snapshot(home), "2026-12")}["down"] == 2
    assert "Cluster down has unbilled hours" in " ".join(blockers(open_snapshot(home), "2026-12"))
    [gap] = [row for row in Goodspend(home).json("check") if row["code"] == "missing_hours"]
    assert "down lacks 1 h" in gap["message"]


def test_a_file_saved_without_idle_is_no_gap(home):
    assert costs(home, "cluster")["mixed"] == approx(3.6 * 2 + 1)


def test_a_lost_first_step_is_billed_wherever_the_hour_before_shows_what_ran(home):
    hours = costs(home, "workload", measure="gpu_hours")
    assert hours["late/support/embed"] == approx((55 + 60 + 60) / 60 / 4, abs=1e-4)
    assert hours["late/research/tune"] == approx(3 * 2)
    by_hour = [
        cost
        for key, cost in sorted(costs(home, "cluster", "window_start", measure="gpu_cost").items())
        if key[0] == "late"
    ]
    scaled_node = 16 * 35 / 60
    assert by_hour == approx([28 * 55 / 60 + scaled_node, 28 + scaled_node, 28 + scaled_node], abs=1e-3)


def test_the_csv_export_has_its_cluster_and_the_hours_that_its_costs_show(home):
    assert costs(home, "workload", measure="gpu_hours")["prod/research/tune"] == approx(48)
    assert costs(home, "workload", measure="gpu_cost")["prod/research/tune"] == approx(96)
