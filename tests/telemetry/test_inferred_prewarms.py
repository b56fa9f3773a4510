"""Pre-warms that nobody declared, from a bill and a real Prometheus. The five hours cross midnight, at minute 720."""

import pytest
from pytest import approx

from models.core.home import Home
from models.operations.current import open_snapshot
from tests.support.build import at, configure, costs, hold, load
from tests.support.cli import Goodspend
from tests.telemetry.autoscaled import MINUTE_COST, Replica, open_metrics, trigger
from tests.telemetry.prometheus_server import backfill, serving

FIRST, LAST, NEW = 540, 840, "58d7c6b9f4"
MINUTES = range(FIRST, LAST + 1)


def steady(controller, start=FIRST, end=LAST, suffix="first", **other):
    return Replica(controller, suffix, start, end, tuple(range(start + 5, end, 10)), **other)


# Each case's replicas, and its minutes of pre-warm.
CASES = {
    "scale_up": ([steady("up"), Replica("up", "extra", 550, 570)], {"prewarm_miss": 20}),
    "from_zero": ([Replica("zero", "extra", 590, 620)], {"prewarm_miss": 30}),
    "overlapping_scale_ups": (
        [steady("two"), Replica("two", "aaaaa", 550, 580), Replica("two", "bbbbb", 570, 595)],
        {"prewarm_miss": 55},
    ),
    "stateful_set": (
        [steady("set", suffix="0", revision=None), Replica("set", "1", 550, 565, revision=None)],
        {"prewarm_miss": 15},
    ),
    "over_midnight": ([Replica("night", "extra", 690, 800)], {"prewarm_miss": 110}),
    "used_once": ([steady("used"), Replica("used", "extra", 550, 570, (560,))], {}),
    "still_up": ([steady("still"), Replica("still", "extra", 800, LAST)], {}),
    "up_before_the_bill": ([Replica("early", "extra", FIRST, 570)], {}),
    "rollout": (
        [Replica("roll", "aaaaa", 550, 575), Replica("roll", "bbbbb", 570, 600, revision=NEW)],
        {},
    ),
    "rollout_rolled_back": ([steady("back"), Replica("back", "extra", 550, 570, revision=NEW)], {}),
    "scale_up_beside_a_canary": (
        [steady("bird"), steady("bird", 560, 700, revision=NEW), Replica("bird", "extra", 600, 620)],
        {"prewarm_miss": 20},
    ),
    "never_ready": ([steady("unready"), Replica("unready", "extra", 550, 570, is_ready=False)], {}),
    "never_answered": ([steady("mute"), Replica("mute", "extra", 550, 570, loading=99)], {}),
    "crash_loop": ([steady("crash"), Replica("crash", "extra", 550, 570, crashes=True)], {}),
    "spot_eviction": ([steady("spot"), Replica("spot", "extra", 550, 570, is_evicted=True)], {}),
    "lost_and_replaced_after_a_wait": (
        [Replica("lost", "aaaaa", 550, 570), Replica("lost", "bbbbb", 580, 620, pending=10)],
        {},
    ),
    "replaces_a_busy_replica": ([steady("busy", end=570), Replica("busy", "extra", 569, 600)], {}),
    "gap_in_the_middle": ([Replica("gap", "extra", 550, 590, gap=(555, 580))], {"prewarm_miss": 40}),
    "request_in_a_gap": ([Replica("hidden", "extra", 550, 590, (560,), gap=(555, 580))], {}),
    "gap_until_the_end": ([Replica("tail", "extra", 550, 590, gap=(560, 600))], {}),
    "declared": ([Replica("told", "extra", 550, 570)], {"prewarm_hit": 5}),
    "cron_used": ([Replica("cron", "extra", 601, 700, (630, 650))], {"prewarm_hit": 29}),
    "cron_used_after_midnight": ([Replica("late", "extra", 701, 820, (790,))], {"prewarm_hit": 89}),
    "cron_unused": ([Replica("vain", "extra", 601, 665)], {"prewarm_miss": 64}),
    "cron_undecided": ([Replica("open", "extra", 801, LAST)], {"prewarm_open": 39}),
    "another_trigger": ([Replica("queue", "extra", 601, 700, (630,))], {}),
}
REPLICAS = [replica for replicas, _ in CASES.values() for replica in replicas]
TRIGGERS = [
    *trigger("cron", 600, 695, MINUTES),
    *trigger("late", 700, 815, MINUTES),
    *trigger("vain", 600, 660, MINUTES),
    *trigger("open", 800, 900, MINUTES),
    *trigger("queue", 600, 695, MINUTES, "s0-prometheus"),
]


@pytest.fixture(scope="module")
def pulled(tmp_path_factory):
    """The bill's last hour comes by itself, and decides pre-warms that began the day before."""
    folder, home = tmp_path_factory.mktemp("prometheus"), Home(tmp_path_factory.mktemp("home"))
    backfill(folder, open_metrics([*(one for replica in REPLICAS for one in replica.series()), *TRIGGERS]))
    bill = [row for replica in REPLICAS for row in replica.billed()]
    declared = hold("prewarm", at(555), at(560), "told-7d9f8b6c54-extra", result="used", team="search")
    with serving(folder) as url:
        configure(home, f'[prometheus]\nurl = "{url}"\ncluster = "prod"')
        load(home, allocations=[row for row in bill if row["window_start"] < at(780)], holds=[declared])
        Goodspend(home)("pull", "prometheus", "--from", "2026-11-02", "--to", "2026-11-03")
    load(home, allocations=[row for row in bill if row["window_start"] >= at(780)])
    return home


@pytest.fixture(scope="module")
def lines(pulled):
    return costs(pulled, "workload", "state")


@pytest.mark.parametrize("case", CASES)
def test_minutes_of_prewarm(lines, case):
    replicas, expected = CASES[case]
    own = {state: cost for (workload, state), cost in lines.items() if workload == f"prod/ml/{replicas[0].controller}"}
    assert {state: cost / MINUTE_COST for state, cost in own.items() if "prewarm" in state} == approx(expected)


def test_without_kube_state_metrics_a_replacement_that_waited_for_a_node_is_still_no_scale_up(home, tmp_path):
    replicas = [*CASES["scale_up"][0], *CASES["lost_and_replaced_after_a_wait"][0]]
    backfill(tmp_path, open_metrics(one for replica in replicas for one in replica.series(with_state=False)))
    with serving(tmp_path) as url:
        configure(home, f'[prometheus]\nurl = "{url}"\ncluster = "prod"')
        load(home, allocations=[row for replica in replicas for row in replica.billed()])
        Goodspend(home)("pull", "prometheus", "--from", "2026-11-02", "--to", "2026-11-03")
    wrong = {pod: cost for (pod, state), cost in costs(home, "pod", "state").items() if state == "prewarm_miss"}
    assert wrong == approx({"up-7d9f8b6c54-extra": 20 * MINUTE_COST})


def test_the_report_says_what_was_inferred_and_rates_only_the_schedules(pulled):
    minutes = sum(expected.get("prewarm_miss", 0) for _, expected in CASES.values())
    owner, declared = Goodspend(pulled).json("report", "prewarms")
    expected = {"team": "ml", "prewarms": 12, "inferred": 12, "hits": 2, "misses": 9, "open": 1, "hit_rate": 2 / 3}
    expected |= {"miss_cost": minutes * MINUTE_COST, "inferred_miss_cost": minutes * MINUTE_COST}
    assert {name: owner[name] for name in expected} == approx(expected)
    assert (declared["team"], declared["inferred"]) == ("search", 0)
    assert "engine counters" in Goodspend(pulled)("report", "prewarms").err


def test_inferred_lines_are_marked_and_the_owners(pulled):
    rows = open_snapshot(pulled).select(
        "select distinct team, hold_id[:9] as mark from ledger where state = 'prewarm_miss'"
    )
    assert rows == [{"team": "ml", "mark": "inferred/"}]
