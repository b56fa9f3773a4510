"""For random lives, each pod pays for its life, and pods plus idle equal the nodes."""

from collections import Counter
from datetime import timedelta

import pytest
from pytest import approx

from models.core.home import Home
from models.operations.current import open_snapshot
from tests.lives.random_clusters import CARDS, CLUSTERS, CORE_PRICE, CORES, HOURS, START, hours_of
from tests.support.build import configure, costs, load
from tests.support.cli import Goodspend

each_cluster = pytest.mark.parametrize("cluster", CLUSTERS, ids=lambda one: one.name)


@pytest.fixture(scope="module")
def home(prometheus, tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    source = f"url = '{prometheus}'\nselector = 'setup=\"random\"'\ncluster_label = 'cluster'"
    configure(home, f"[prometheus]\n{source}\n[policy]\nidle = 'platform'")
    bills = [cluster.bill() for cluster in CLUSTERS]
    load(
        home, allocations=[row for rows, _ in bills for row in rows], assets=[row for _, rows in bills for row in rows]
    )
    Goodspend(home)("pull", "--from", START.date(), "--to", START.date() + timedelta(days=1))
    return home


def of(cluster, home, *columns, measure="cost"):
    found = costs(home, "cluster", *columns, measure=measure)
    return {key[1:]: amount for key, amount in found.items() if key[0] == cluster.name and key[1]}


@each_cluster
def test_each_pod_pays_for_its_life_on_its_node(home, cluster):
    expected = Counter()
    for life in cluster.lives:
        hourly = life.gpus * life.node.price + CORE_PRICE
        expected[life.name, life.node.name, life.name[:3]] += hours_of(life.start, life.end) * hourly
    assert of(cluster, home, "pod", "node", "team") == approx(+expected, abs=1e-5)


@each_cluster
def test_the_time_before_a_pod_first_ran_is_a_cold_start(home, cluster):
    expected = sum(life.gpus * hours_of(life.start, life.ran) for life in cluster.lives)
    assert of(cluster, home, "state", measure="gpu_hours")["cold_start",] == approx(expected, abs=1e-5)


@each_cluster
def test_pods_plus_idle_equal_the_nodes_in_every_window(home, cluster):
    expected = {
        (START + timedelta(hours=hour),): sum(
            hours_of(node.start, node.end, hour) * (CARDS * node.price + CORES * CORE_PRICE) for node in cluster.nodes
        )
        for hour in range(HOURS)
    }
    assert of(cluster, home, "window_start") == approx(expected, abs=1e-5)


def test_the_ledger_balances_and_nothing_is_negative(home):
    assert not {"out_of_balance", "negative_idle", "idle_mismatch"} & {
        row["code"] for row in Goodspend(home).json("check")
    }
    assert open_snapshot(home).select("from ledger where cost < 0") == []
