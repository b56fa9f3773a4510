"""Spark's shares stand only while the lives and holds that cut their window do. A minute costs 0.06."""

from datetime import UTC

import pytest
from pytest import approx

from models.operations import writer
from models.operations.current import open_snapshot
from tests.lives.test_late_lives import life
from tests.support.build import HOUR, NOON, at, batch, costs, hold, load, pod
from tests.telemetry.test_metrics_evidence import scraped

WHOLE = life("a", "node-1", 0, 60) | {"gpu_hourly": 3.6}
LOADED_BY_10 = [
    *scraped("llm-0", at(-5).replace(tzinfo=UTC).timestamp(), [11], "kube_pod_status_scheduled_time"),
    *scraped("llm-0", at(10).replace(tzinfo=UTC).timestamp(), [11], "kube_pod_status_ready_time"),
]


def store_sweep(home, inputs="bill [1], holds []", start=NOON):
    """What formats 1 to 3 kept of a pod that served from minute 20 to 50."""
    window = {"workload": "prod/ml/llm", "window_start": NOON, "window_end": NOON + HOUR}
    share = {"pod": "llm-0", "start": start, "served": 1800 * 10**9, "busy": 1800 * 10**9}
    rows = [window | {"part": "window", "inputs": inputs}, window | {"part": "share"} | share]
    writer.load(home, [batch("sweeps", rows, covers_from=NOON, covers_to=NOON + HOUR)])


def is_stale(home):
    return bool(open_snapshot(home).select("from stale_sweeps"))


@pytest.mark.parametrize(
    "later",
    [
        {"metrics": LOADED_BY_10},
        {"lives": [WHOLE | {"ran_at": at(10)}]},
        {"lives": [WHOLE | {"start": at(2), "ran_at": at(2)}]},
        {"lives": [WHOLE | {"end": at(40)}]},
    ],
    ids=["load", "start", "later life", "shorter life"],
)
def test_a_later_cut_outdates_it_until_that_is_undone(home, later):
    load(home, allocations=[pod()])
    store_sweep(home)
    [late] = load(home, **later)
    assert is_stale(home) and not {"serving", "standby"} & costs(home, "state").keys()
    writer.undo(home, late.id)
    assert not is_stale(home) and costs(home, "state") == approx({"serving": 1.8, "standby": 1.8})


def test_it_stands_while_later_samples_and_lives_cut_nothing_new(home):
    load(home, allocations=[pod()], metrics=LOADED_BY_10)
    store_sweep(home, start=at(10))
    load(home, metrics=scraped("llm-0", 0), lives=[WHOLE])
    assert not is_stale(home)
    assert costs(home, "state") == approx({"cold_start": 0.6, "serving": 1.8, "standby": 1.2})


def test_a_hold_in_another_hour_that_displaces_one_of_its_own_outdates_it(home):
    load(home, allocations=[pod()], holds=[hold("load", at(-10), at(10), derived=True)])
    store_sweep(home, "bill [1], holds [2]", at(10))
    assert costs(home, "state")["serving"] == approx(1.8)
    load(home, holds=[hold("load", at(-10), at(-5))])
    assert is_stale(home) and "standby" not in costs(home, "state")
