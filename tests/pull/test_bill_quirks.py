"""Bills that are not what they seem, a cluster each, loaded once."""

import json

import pytest
from pytest import approx

from models.core.filters import Filters
from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from tests.support.build import HOUR, NOON, at, batch, configure, costs, idle, pod


def short(cluster, minutes, hours=4):
    """A pod at 6 an hour and idle at 12, of which OpenCost misses each hour's first minutes."""
    share = (60 - minutes) / 60
    return [
        row | {"cluster": cluster}
        for hour in range(hours)
        for late in [{"window": at(hours=hour), "start": at(minutes, hours=hour)}]
        for row in (pod("llm-0", 6 * share, **late), pod("web-0", 0, gpus=0, **late), idle(12 * share, **late))
    ]


def on_a_teams_node(cluster, system_team="pool"):
    """The node's label `team = pool` is merged into every pod that has none of its own."""
    pods = [("merged-0", "ml", "pool"), ("own-0", "ml", "search"), ("unlisted-0", "lab", "pool")]
    pods += [("proxy-0", "kube-system", system_team)] * bool(system_team)
    return [
        pod(name, 1, cluster=cluster, namespace=namespace, labels=json.dumps({"team": team}))
        for name, namespace, team in pods
    ]


def asset(cluster, team):
    window = {"window_start": NOON, "window_end": NOON + HOUR}
    return window | {"cluster": cluster, "node": "node-1", "labels": json.dumps({"team": team})}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    configure(home, '[owners.namespaces]\nml = "research"\n[policy]\noverhead = "platform"')
    allocations = [
        *short("five", 5),
        *(pod("volume-0", window=at(hours=hour), cluster="five") for hour in range(4)),
        *short("one", 1),
        *short("whole", 0),
        *short("once", 5, hours=1),
        *(pod(f"job-{n}", window=at(hours=n), start=at(5, hours=n), cluster="jobs") for n in range(4)),
        *on_a_teams_node("assets", system_team=None),
        *on_a_teams_node("no-assets"),
        *on_a_teams_node("pods-own", system_team="platform"),
        *on_a_teams_node("other-node"),
    ]
    kept, dropped = pod("kept-0", cluster="again"), pod("old-0", 2.5, cluster="again", namespace="gone")
    writer.load(
        home,
        [
            batch("allocations", allocations),
            batch("assets", [asset("assets", "pool"), asset("other-node", "elsewhere")]),
            batch("allocations", [kept, dropped], source="opencost", is_pull=True),
            batch("allocations", [kept], source="opencost", is_pull=True),
            batch("allocations", [kept | {"cluster": "files"}], adds=True),
            batch("allocations", [dropped | {"cluster": "files"}], adds=True),
        ],
    )
    return home


def found(home, code, *clusters):
    return open_snapshot(home).rows(f"reports/findings/{code}", Filters(clusters=clusters))


def test_a_lost_first_step_is_billed_for_what_ran_in_the_hour_before(home):
    expected = {"five": 4 * 3.6 + 18 * (4 - 5 / 60), "one": 18 * (4 - 1 / 60), "once": 18 * 55 / 60, "jobs": 4 * 3.6}
    assert {cluster: costs(home, "cluster")[cluster] for cluster in expected} == approx(expected)


@pytest.mark.parametrize(
    ("cluster", "owner"),
    [("assets", "research"), ("no-assets", "research"), ("pods-own", "pool"), ("other-node", "pool")],
)
def test_a_nodes_team_label_yields_to_the_namespaces_owner_and_a_pods_own_does_not(home, cluster, owner):
    owners = {name: team for place, name, team in costs(home, "cluster", "pod", "team") if place == cluster and name}
    assert owners == {"merged-0": owner, "own-0": "search", "unlisted-0": "pool"}


def test_a_namespace_that_a_later_pull_lacks_is_still_billed_and_says_so(home):
    [row] = found(home, "dropped_namespace")
    assert (row["subject"], row["cost"]) == ("again/gone", 2.5)
    assert "from load 3." in row["message"]
    assert costs(home, "cluster")["again"] == approx(3.6 + 2.5)
