"""An hour that a real OpenCost billed, through a real Prometheus, with and without kube-state-metrics.

Scrapes were a minute apart, 23 s past it. Where kube-state-metrics gives an exact start and the pod was deleted,
so that its end is known only to half a scrape, the life is 7 s short.
"""

from datetime import datetime, timedelta

import pytest
from pytest import approx

from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from tests.lives.recordings import bill
from tests.support.build import configure, costs
from tests.support.cli import Goodspend

DAY, HOUR = "2026-12-30", datetime(2026, 12, 30, 14)


@pytest.fixture(scope="module", params=["with", "without"])
def setup(request):
    return request.param


@pytest.fixture(scope="module")
def home(prometheus, setup, tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    configure(home, f"[prometheus]\nurl = '{prometheus}'\nselector = 'setup=\"{setup}\"'")
    writer.load(home, bill("hour"))
    Goodspend(home)("pull", "--from", DAY, "--to", DAY)
    return home


@pytest.fixture
def short(setup):
    """The minutes that the life of a deleted pod lacks."""
    return 7 / 60 if setup == "with" else 0


def gpu_minutes(home, *columns):
    return {key: 60 * hours for key, hours in costs(home, *columns, measure="gpu_hours").items()}


def test_each_workload_holds_what_it_reserved_for_as_long_as_it_lived(home, short):
    held = {name.rpartition("/")[2]: minutes for name, minutes in gpu_minutes(home, "workload").items()}
    assert held == approx(
        {"chat": 204 - 4 * 2 * short, "ranker": 40 - 2 * short, "tune": 148, "evals": 18}
        | {"embed": 15, "rerank": 15, "ocr": 15, "guard": 60 / 7, "speller": 180 / 7, "coder": 60}
    )


def test_scale_ups_are_billed_for_their_minutes(home, short):
    held = sorted(minutes / 2 for pod, minutes in gpu_minutes(home, "pod").items() if pod.startswith("chat"))
    assert held == approx([3 - short, 8 - short, 13 - short, 18 - short, 60])


def test_the_two_scale_ups_that_served_nothing_are_wrong_prewarms(home, short):
    wrong = {pod: minutes for (state, pod), minutes in gpu_minutes(home, "state", "pod").items() if "prewarm" in state}
    assert wrong == approx({"chat-7d9f8b6c54-b7mbd": 2 * (3 - short), "chat-7d9f8b6c54-c8nbd": 2 * (8 - short)})
    [row] = Goodspend(home).json("report", "prewarms")
    assert (row["team"], row["misses"], row["inferred"], row["hit_rate"]) == ("search", 2, 2, None)


def test_a_claimed_card_costs_its_nodes_price(home):
    assert costs(home, "workload", measure="gpu_cost")["prod/research/coder"] == approx(2)


def test_fetching_weights_is_the_teams_cold_start(home):
    starts = {
        key[1:]: minutes for key, minutes in gpu_minutes(home, "state", "team", "pod").items() if key[0] == "cold_start"
    }
    assert starts == approx({("search", "chat-7d9f8b6c54-f9vbd"): 16})


def test_jobs_that_the_bill_never_saw_have_an_owner_and_their_nodes_prices(home):
    payers = {key[1:] for key in costs(home, "workload", "team", "service") if key[0] == "prod/research/evals"}
    assert payers == {("research", "evals")}
    assert costs(home, "workload", measure="gpu_cost")["prod/research/evals"] == approx(18 / 60 * 2)


def test_a_pod_that_came_back_is_billed_on_both_nodes_and_not_in_between(home, short):
    held = {node: minutes for (pod, node), minutes in gpu_minutes(home, "pod", "node").items() if pod == "ranker-0"}
    assert held == approx({"h100-b": 22 - short, "h100-a": 18 - short})


def test_a_mig_slice_under_single_costs_its_part_of_a_card(home):
    assert costs(home, "workload", measure="gpu_cost")["prod/support/guard"] == approx(2 / 7)


def test_pods_plus_idle_equal_the_nodes(home):
    assert costs(home, "cluster", measure="gpu_cost") == approx({"prod": 28 + 16 * 43 / 60})
    other = 3 * 0.736 + 2 * 1.232 + 1.984 + 6.976 * (1 + 43 / 60)
    assert costs(home, "cluster") == approx({"prod": 28 + 16 * 43 / 60 + other}, abs=1e-3)


def test_a_pod_without_a_gpu_keeps_the_bills_figure(home):
    assert costs(home, "workload")["prod/gateway/litellm"] == approx(0.038)


def test_a_short_lived_pods_metrics_find_its_lines_and_set_prices_raise_no_question(home):
    assert {key[1] for key in costs(home, "pod", "evidence") if key[0] == "chat-7d9f8b6c54-b7mbd"} == {"metrics"}
    codes = {row["code"] for row in Goodspend(home).json("check")}
    assert not codes & {"unmatched_metrics", "unset_price", "idle_mismatch", "negative_idle", "out_of_balance"}


def test_the_bridge_shows_what_time_changed(home):
    [row] = Goodspend(home).json("month", "invoices", DAY[:7])
    listed = sum(
        cost for batch in bill("hour") if batch.kind == "allocations" for cost in batch.rows["total_cost"].to_pylist()
    )
    assert row["opencost"] == approx(listed, abs=0.005)
    assert row["time"] == approx(22.976 * 3 / 60, abs=0.011)  # a node lived 43 minutes, and was billed for 40
    assert row["opencost"] + row["time"] + row["shared_gpus"] == approx(row["ledger"])


def test_a_life_says_when_it_was_scheduled_first_ran_and_ended(home, setup):
    [life] = open_snapshot(home).select("from lives where pod = 'chat-7d9f8b6c54-f9vbd'")
    for name, minute in {"scheduled_at": 36, "ran_at": 44, "ended_at": 54}.items():
        assert abs(life[name] - HOUR - timedelta(minutes=minute)) <= timedelta(seconds=7)
    assert life["ready_at"] == (HOUR + timedelta(minutes=44) if setup == "with" else None)


def test_pulling_again_stores_nothing(home):
    assert [row["status"] for row in Goodspend(home).json("pull", "--from", DAY, "--to", DAY)] == ["nothing new"]
