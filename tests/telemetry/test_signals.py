"""Gauges that need a second look, from a file and through a real Prometheus alike. A minute costs 0.06."""

import pytest
from pytest import approx

from models.core.home import Home
from models.operations.current import open_snapshot
from models.reports.findings import findings
from tests.support.build import at, configure, costs, load, pod, request
from tests.support.cli import Goodspend
from tests.telemetry.prometheus_server import backfill, lines, serving

RUNNING, WAITING, AWAKE = "vllm:num_requests_running", "vllm:num_requests_waiting", "vllm:engine_sleep_state"
MADE, ACTIVE, UTIL = "vllm:generation_tokens_total", "DCGM_FI_PROF_GR_ENGINE_ACTIVE", "DCGM_FI_DEV_GPU_UTIL"
SCRAPES = [quarter / 4 for quarter in range(249)]


def series(name, value, minutes=SCRAPES, **labels):
    return name, [(m, float(value(m) if callable(value) else value)) for m in minutes], labels


def engine(is_awake, is_busy, **labels):
    return [
        series(RUNNING, is_busy, **labels),
        series(AWAKE, is_awake, sleep_state="awake", **labels),
        series(AWAKE, lambda m: not is_awake(m), sleep_state="weights_offloaded", **labels),
    ]


def sticks_at(minute):
    return [series(RUNNING, 3), series(MADE, lambda m: 500 + 400 * min(m, minute))]


TRITON = series("nv_inference_request_duration_us", lambda m: 1e9 + min(m, 30) * 600e6)
CASES = {
    "renamed-profiling": ([series("DCGM_FI_PROF_GR_ENGINE_UTIL_RATIO", 0.25)], {"active": 15, "inactive": 45}),
    "renamed-utilization": (
        [series("DCGM_FI_PROF_GR_ENGINE_UTIL_RATIO", 0), series("DCGM_FI_DEV_GPU_UTIL_RATIO", 0.5)],
        {"active": 30, "inactive": 30},
    ),
    "junk": ([series(UTIL, lambda m: {12: 9.2e18, 41: 700}.get(m, 20))], {"active": 12, "inactive": 48}),
    "exporter-replaced": (
        [series(UTIL, 60, SCRAPES[:120], instance="old"), series(UTIL, 60, SCRAPES[120:], instance="new")],
        {"active": 36, "inactive": 24},
    ),
    "sticks": ([*sticks_at(12), series(ACTIVE, lambda m: 0.9 * (m <= 12))], {"serving": 12, "standby": 48}),
    "sticks-unseen": (sticks_at(10), {"serving": 10, "unmeasured": 50}),
    # A request of three seconds each minute.
    "clears-late": (
        [series(RUNNING, lambda m: 0 < m % 1 <= 0.5), series(MADE, lambda m: 50 * -(-m // 1)), series(ACTIVE, 0.05)],
        {"serving": 3, "standby": 57},
    ),
    "counts-at-the-end": (
        [series(RUNNING, 1), series(MADE, lambda m: 9000 * (m // 20)), series(ACTIVE, 0.3)],
        {"serving": 60},
    ),
    "hung": (
        [series(RUNNING, lambda m: m <= 20), series(WAITING, lambda m: 80 * (m > 20)), sticks_at(20)[1]],
        {"serving": 20, "unmeasured": 40},
    ),
    "sleeps": (engine(lambda m: m <= 15, lambda m: m <= 5), {"serving": 5, "standby": 10, "asleep": 45}),
    "recorded": (engine(lambda m: m <= 15, 0), {"serving": 2, "standby": 13, "asleep": 45}),
    "swaps": (
        [
            *engine(lambda m: m <= 15, lambda m: m <= 10, instance="pod:8000", model_name="small"),
            *engine(lambda m: 15 < m <= 45, lambda m: 15 < m <= 35, instance="pod:8001", model_name="large"),
        ],
        {"serving": 30, "standby": 15, "asleep": 15},
    ),
    "bounded": ([TRITON], {"unmeasured": 30, "standby": 30}),
    "bounded-and-seen": (
        [TRITON, series(ACTIVE, lambda m: 0.2 * (m <= 30))],
        {"serving": 6, "unmeasured": 24, "standby": 30},
    ),
    "four-choices": (
        [
            series(RUNNING, 4),
            series("vllm:kv_cache_usage_perc", lambda m: 0.1 if m <= 30 else 0.3),
            series("vllm:request_success_total", lambda m: 400 + 4 * (m // 1)),
            series("vllm:request_params_n_count", lambda m: 100 + m // 1),
        ],
        {"serving": 6, "standby": 54},
    ),
}
SERIES = [(f"{case}-0", *one) for case, (listed, _) in CASES.items() for one in listed]
BILL = [pod(f"{case}-0") for case in CASES]
REQUESTS = [request(at(m), at(m, seconds=6), "four-choices-0") for m in range(60)]
REQUESTS += [request(at(3), at(5), "recorded-0", team="search")]


@pytest.fixture(scope="module", params=["file", "prometheus"])
def built(request, tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    if request.param == "file":
        metrics = [
            {"time": at(m), "pod": name, "name": metric, "value": value, "model": labels.get("model_name")}
            | {"series": f"engine={labels.get('model_name')},sleep_state={labels.get('sleep_state', 'awake')}"}
            for name, metric, samples, labels in SERIES
            for m, value in samples
        ]
        load(home, allocations=BILL, requests=REQUESTS, metrics=metrics)
        return home
    text = [
        line
        for name, metric, samples, labels in SERIES
        for line in lines(metric, [(at(m), value) for m, value in samples], pod=name, namespace="ml", **labels)
    ]
    backfill(folder := tmp_path_factory.mktemp("prometheus"), text)
    with serving(folder) as url:
        configure(home, f'[prometheus]\nurl = "{url}"\ncluster = "prod"')
        load(home, allocations=BILL, requests=REQUESTS)
        Goodspend(home)("pull", "prometheus", "--from", "2026-11-02", "--to", "2026-11-02")
    return home


@pytest.fixture(scope="module")
def ledger(built):
    return costs(built, "pod", "state")


@pytest.mark.parametrize("case", CASES)
def test_minutes_in_each_state(ledger, case):
    found = {state: cost / 0.06 for (name, state), cost in ledger.items() if name == f"{case}-0"}
    assert found == approx(CASES[case][1])


def test_a_pod_that_swaps_models_has_a_cost_for_each(built):
    rows = Goodspend(built).json("report", "models")
    # They share the last quarter of an hour, in which both sleep.
    assert {row["model"]: row["cost"] / 0.06 for row in rows} == approx({"small": 15 + 7.5, "large": 30 + 7.5})


def test_concurrency_adds_up_a_pods_engines_and_the_kv_cache_is_a_mean(built):
    rows = {row["workload"].removeprefix("prod/ml/"): row for row in Goodspend(built).json("report", "serving")}
    assert (rows["four-choices"]["mean_concurrency"], rows["four-choices"]["kv_cache_use"]) == approx((4, 0.2))
    assert rows["swaps"]["mean_concurrency"] == approx(30 / 60)


def test_the_standby_policy_pays_for_sleep(built):
    assert costs(built, "pod", "state", "team")["recorded-0", "asleep", "search"] == approx(45 * 0.06)


def test_a_wrong_gauge_and_a_hung_engine_are_findings(built):
    rows = findings(open_snapshot(built), each_case=True)
    found = {
        (row["code"], row["message"].split()[0].removeprefix("prod/ml/")): row["cost"] / 0.06
        for row in rows
        if row["code"] in ("stuck_gauge", "hung_engine", "sampled_traces")
    }
    stuck = {("stuck_gauge", name): minutes for name, minutes in (("sticks", 48), ("sticks-unseen", 50))}
    assert found == approx(stuck | {("stuck_gauge", "clears-late"): 27, ("hung_engine", "hung"): 40})
