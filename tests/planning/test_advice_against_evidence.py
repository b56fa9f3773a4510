"""No cut is advised where the evidence says that a workload may be in use. Each cluster is one case."""

import pytest

from models.core.filters import EVERYTHING, Filters
from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from models.planning import keep_alive
from models.planning.capacity import sizings
from models.planning.recommendations import recommendations, withheld
from models.planning.self_hosting import self_hosting
from tests.support.build import HOUR, at, batch, configure, pod, request

DAYS = 8
START = at(hours=12)


def days_of(name, cluster, gpus=1, usage=None, days=range(DAYS)):
    """A pod at 2 a GPU-hour, billed day by day."""
    return [
        pod(f"{name}-0", 48 * gpus, gpus=gpus, window=START + day * 24 * HOUR, length=24 * HOUR, cluster=cluster)
        | {"gpu_usage": usage(day) if callable(usage) else usage}
        for day in days
    ]


def dcgm(name, percent_on):
    times = (START + step * HOUR / 12 for step in range(DAYS * 24 * 12))
    sample = {"pod": f"{name}-0", "name": "DCGM_FI_DEV_GPU_UTIL"}
    return [sample | {"time": time, "value": float(percent_on((time - START).days))} for time in times]


def asked(name, day=0, **other):
    start = START + (24 * day + 1) * HOUR
    return request(start, start + HOUR / 60, name and f"{name}-0", **other)


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("advice"))
    allocations = [
        *days_of("quiet", "quiet", usage=0.01),
        *days_of("checked", "checked"),
        *days_of("lora", "lora", usage=0.9),
        *days_of("warm", "warm", usage=0.1),
        *days_of("pool", "pool"),
        *days_of("notebook", "shared", 4, usage=0.0),
        *days_of("training", "shared", usage=0.8),
        *days_of("weekly", "shared", usage=lambda day: 0.04 if day == 5 else 0.0),
        *days_of("alone", "alone", 4),
        *days_of("unproven", "unproven", 4),
        *days_of("upgraded", "upgraded", 4, usage=lambda day: 0.5 if day == 0 else 0.0),
        *days_of("beside", "broken", 4),
        *days_of("chat", "broken"),
    ]
    requests = [
        *(asked(name) for name in ("quiet", "checked", "lora", "warm", "pool")),
        *(asked("checked", day, handled_as="health_check") for day in range(DAYS)),
        *(asked("chat", day) for day in range(DAYS)),
        asked(None, 5, model="adapter-7", cluster="pool"),
    ]
    metrics = [
        *dcgm("alone", lambda day: 60 if day == 0 else 0),
        *dcgm("unproven", lambda day: 0),
        *dcgm("beside", lambda day: 60 if day == 0 else 0),
        *dcgm("chat", lambda day: 0),
    ]
    covered = batch("requests", requests, covers_from=START, covers_to=START + DAYS * 24 * HOUR)
    writer.load(home, [batch("allocations", allocations), batch("metrics", metrics), covered])
    return open_snapshot(home)


@pytest.mark.parametrize(
    ("cluster", "action", "gpus"),
    [
        ("quiet", "Switch off quiet, which served nothing for 7 days", 1),
        ("checked", "Switch off checked, which served nothing for 7 days", 1),
        ("shared", "Release notebook, which held 4 GPUs at 0% for 7 days", 4),
        ("alone", "Release alone, which held 4 GPUs at 0% for 7 days", 4),
    ],
)
def test_an_unused_workload_is_recommended_for_removal(snapshot, cluster, action, gpus):
    [advice] = recommendations(snapshot, Filters(clusters=(cluster,)))
    assert (advice.action, advice.monthly_saving) == (action, pytest.approx(gpus * 2 * 730))


@pytest.mark.parametrize("cluster", ["lora", "warm", "pool", "unproven", "upgraded", "broken"])
def test_a_workload_that_may_be_in_use_gets_no_recommendation(snapshot, cluster):
    assert recommendations(snapshot, Filters(clusters=(cluster,))) == []


def test_a_withheld_recommendation_gives_its_reason(snapshot):
    assert withheld(snapshot, EVERYTHING) == [
        "No cut is advised for beside, unproven: Its GPUs read 0% for a week, but nothing shows that the cluster's "
        "exporter works.",
        "No cut is advised for pool: Some requests matched no billed pod. "
        "If they are part of its traffic, the figure is "
        "incomplete.",
    ]


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """Two workloads of three pods with the same little traffic. The GPUs of `busy` work all the time."""
    home = Home(tmp_path_factory.mktemp("twins"))
    configure(home, "[services.calm]\nttft_ms = 500\n[services.busy]\nttft_ms = 500")
    allocations = [
        row | {"pod": f"{name}-{number}"}
        for name, usage in (("calm", 0.01), ("busy", 0.9))
        for row in days_of(name, "prod", usage=usage)
        for number in range(3)
    ]
    requests = [
        request(start, start + HOUR / 360, f"{name}-0", input_tokens=100, output_tokens=100)
        for name in ("calm", "busy")
        for start in (START + hour * HOUR for hour in range(DAYS * 24))
    ]
    tests = [{"workload": name, "request_rate": 5.0, "throughput": 5.0, "ttft_ms": 100.0} for name in ("calm", "busy")]
    covered = batch("requests", requests, covers_from=START, covers_to=START + DAYS * 24 * HOUR)
    writer.load(home, [batch("allocations", allocations), batch("loadtests", tests), covered])
    return open_snapshot(home)


def test_no_planner_cuts_a_workload_whose_standby_was_busy(twins):
    assert [one.action for one in recommendations(twins, EVERYTHING)] == ["Resize calm: 3 → 2 replicas"]
    savings = {one.row["workload"]: one.row["monthly_saving"] for one in sizings(twins, EVERYTHING)}
    assert savings == {"prod/ml/busy": None, "prod/ml/calm": pytest.approx(2 * 730)}

    hosting = self_hosting(twins, EVERYTHING, {"api": (1, 1)})
    cheaper = {row["workload"]: row["self_hosting_is_cheaper"] for row in hosting}
    assert cheaper == {"prod/ml/busy": None, "prod/ml/calm": False}

    calm, busy = (keep_alive.history_of(twins, EVERYTHING, name) for name in ("calm", "busy"))
    assert keep_alive.advice(calm, keep_alive.replay(calm, [60], 30, 1), 1).endswith("is 60 s.")
    assert keep_alive.advice(busy, keep_alive.replay(busy, [60], 30, 1), 1).startswith("No time-out is advised")
