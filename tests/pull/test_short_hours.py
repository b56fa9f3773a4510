"""Six hours, of which OpenCost loses the first five minutes from the second on. A pod costs 6 an hour."""

import pytest
from pytest import approx

from models.core.filters import EVERYTHING
from models.core.home import Home
from models.operations.current import open_snapshot
from models.planning.keep_alive import history_of
from tests.support.build import at, costs, idle, load, pod, request
from tests.support.cli import Goodspend


def billed(name, hours):
    return [pod(name, 5.5, window=at(hours=hour), start=at(5, hours=hour)) if hour else pod(name, 6) for hour in hours]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    guess = pod("llm-3", 1, window=at(hours=2), start=at(20, hours=2), end=at(30, hours=2))
    unused = [idle(0, window=at(hours=hour), start=at(5, hours=hour)) for hour in range(1, 6)]
    load(
        home,
        allocations=[
            *billed("llm-0", range(6)),
            *billed("llm-1", range(6)),
            *billed("llm-2", range(3)),
            guess,
            *unused,
        ],
        requests=[request(at(30, hours=hour), at(31, hours=hour)) for hour in range(6)],
    )
    return home


def test_every_hour_is_billed_in_full(home):
    assert costs(home, "state") == approx({"serving": 0.6, "standby": 15 * 6 + 1 - 0.6})


def test_only_a_pod_that_really_came_and_went_is_a_suspected_prewarm(home):
    assert [row["pod"] for row in Goodspend(home).json("report", "prewarms", "--by", "unused_pod")] == ["llm-3"]


def test_the_missing_minutes_are_no_cold_starts(home):
    history = history_of(open_snapshot(home), EVERYTHING, "llm")
    assert (history.gap_count, history.today["cold_starts"]) == (5, 0)
    assert history.today["cost"] == approx((5 * 60 + 1) * 0.1)
