"""Metrics in the ledger. Every pod costs 3.60 an hour, so a minute is 0.06, and is its own workload."""

from datetime import timedelta

import pytest
from pytest import approx

from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from models.reports.findings import findings
from tests.support.build import NOON, at, batch, costs, hold, load, pod, request

RUNNING = "vllm:num_requests_running"
ACTIVE, UTIL = "DCGM_FI_PROF_GR_ENGINE_ACTIVE", "DCGM_FI_DEV_GPU_UTIL"
HOUR = range(61)


def scraped(name, value, minutes=HOUR, metric=RUNNING, **other):
    read = value if callable(value) else lambda _: value
    return [{"time": at(m), "pod": name, "name": metric, "value": float(read(m))} | other for m in minutes]


def whole_hour(name, every=1, **other):
    return [request(at(m), at(m, seconds=6), name, **other) for m in range(0, 60, every)]


CASES = {
    "sample_stands_for_the_time_before_it": (
        scraped("a-0", lambda m: 7 * (m in (0, 5, 6)), [0, 5, 6, *range(10, 61)]),
        {"serving": 6, "standby": 54},
    ),
    "gap_of_five_minutes_counts_and_longer_is_unmeasured": (
        scraped("b-0", 1, [0, 5, 11, *range(12, 61)]),
        {"serving": 54, "unmeasured": 6},
    ),
    "sparse_samples_are_still_metrics_evidence": (scraped("c-0", 1, range(0, 61, 10)), {"unmeasured": 60}),
    "short_edges_of_a_life_are_no_gap": (scraped("d-0", 1, range(2, 58)), {"serving": 55, "standby": 5}),
    "long_edges_are_unmeasured": (scraped("e-0", 0, range(10, 41)), {"standby": 30, "unmeasured": 30}),
    "gap_that_crosses_the_edge_is_unmeasured": (
        scraped("f-0", 0, [*range(58), 64]),
        {"standby": 57, "unmeasured": 3},
    ),
    "each_engine_is_an_equal_part_of_its_pod": (
        scraped("g-0", lambda m: m <= 10, series="0") + scraped("g-0", lambda m: 5 < m <= 20, series="1"),
        {"serving": (10 + 15) / 2, "standby": 60 - (10 + 15) / 2},
    ),
    "underscore_for_colon": (scraped("h-0", 1, metric="sglang_num_running_reqs"), {"serving": 60}),
    "nan_is_no_sample": (
        scraped("i-0", lambda m: "nan" if 10 < m < 20 else 0),
        {"standby": 50, "unmeasured": 10},
    ),
    "dcgm_percent": (scraped("j-0", 25, range(60), UTIL), {"active": 15, "inactive": 45}),
    "dcgm_profiling_wins_and_gpus_are_averaged": (
        scraped("k-0", 100, range(60), UTIL)
        + scraped("k-0", 0.2, range(60), ACTIVE, series="gpu0")
        + scraped("k-0", 0.6, range(60), ACTIVE, series="gpu1"),
        {"active": 24, "inactive": 36},
    ),
    "dcgm_profiling_stuck_at_zero_is_cross_checked": (
        scraped("l-0", 90, range(60), UTIL) + scraped("l-0", 0, range(60), ACTIVE),
        {"active": 54, "inactive": 6},
    ),
    "dcgm_off_the_scale_is_dropped": (scraped("m-0", 9.2e18, range(60), UTIL), {"unmeasured": 60}),
    "gauge_wins_over_dcgm": (scraped("n-0", 0) + scraped("n-0", 80, range(60), UTIL), {"standby": 60}),
}
FINISHED, GENERATED = "vllm:request_success_total", "vllm:generation_tokens_total"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    names = [rows[0]["pod"] for rows, _ in CASES.values()] + ["full-0", "sampled-0", "stuck-0", "held-0"]
    load(
        home,
        allocations=[*map(pod, names), pod("twin-0"), pod("twin-0", namespace="other")],
        metrics=[
            *(row for rows, _ in CASES.values() for row in rows),
            *scraped("twin-0", 1),
            *scraped("ghost-0", 1),
            *scraped("a-0", 1, metric="my_gauge"),
            *scraped("full-0", 1) + scraped("full-0", lambda m: 500 + m * 1.1, metric=FINISHED),
            *scraped("sampled-0", 1) + scraped("sampled-0", lambda m: 500 + m, metric=FINISHED),
            *scraped("stuck-0", 106) + scraped("stuck-0", 9000, metric=GENERATED),
            *scraped("held-0", lambda m: m <= 10),
        ],
        requests=whole_hour("full-0") + whole_hour("sampled-0", 2, team="search"),
        holds=[hold("session", at(5), at(30), "held-0")],
    )
    return home


@pytest.fixture(scope="module")
def minutes(built):
    lines = costs(built, "pod", "state")
    return lambda name: {state: cost / 0.06 for (one, state), cost in lines.items() if one == name}


@pytest.mark.parametrize("case", CASES)
def test_states(minutes, case):
    rows, expected = CASES[case]
    assert minutes(rows[0]["pod"]) == approx(expected)


def test_a_session_hold_gets_what_the_gauge_leaves(minutes):
    assert minutes("held-0") == approx({"serving": 10, "session_hold": 20, "standby": 30})


def test_records_under_nine_tenths_of_the_engines_count_only_decide_who_pays(built, minutes):
    assert minutes("full-0") == approx({"serving": 6, "standby": 54})  # 60 of 66
    assert costs(built, "pod", "evidence", "team")["sampled-0", "metrics", "search"] == approx(3.6 * 30 / 60)


def test_a_name_billed_twice_is_not_guessed(minutes, built):
    assert {key[1:] for key in costs(built, "pod", "state", "evidence") if key[0] == "twin-0"} == {
        ("unmeasured", "none")
    }


def test_findings(built):
    found = findings(open_snapshot(built), each_case=True)

    def of(code):
        return [row for row in found if row["code"] == code]

    [stuck], [sampled], [unknown] = of("stuck_gauge"), of("sampled_traces"), of("unknown_metrics")
    assert "prod/ml/stuck " in stuck["message"] and stuck["cost"] == approx(3.6)
    assert "prod/ml/sampled has records of 30 requests" in sampled["message"] and "60" in sampled["message"]
    assert "my_gauge" in unknown["message"]
    assert sorted(row["message"].split(": ")[1] for row in of("unmatched_metrics")) == ["ghost-0.", "twin-0."]


def test_the_newest_load_wins_until_it_is_undone(home):
    load(home, allocations=[pod()], metrics=scraped("llm-0", 1))
    [receipt] = load(home, metrics=scraped("llm-0", 0, range(31, 61)))
    assert (receipt.added, receipt.replaced) == (0, 30)
    assert costs(home, "state") == approx({"serving": 1.8, "standby": 1.8})
    writer.undo(home, receipt.id)
    assert costs(home, "state") == approx({"serving": 3.6})


def test_midnight_comes_out_the_same_built_together_or_apart(tmp_path, monkeypatch):
    """Samples every 4 minutes from 23:01; the counter gains 1 a minute."""
    eleven, times = NOON + timedelta(hours=11), range(11 * 60 + 1, 13 * 60, 4)
    batches = [
        batch("allocations", [pod(window=eleven), pod(window=eleven + timedelta(hours=1))]),
        batch("metrics", scraped("llm-0", 1, times) + scraped("llm-0", lambda m: m, times, GENERATED)),
    ]
    for rows in (500_000, 1):
        monkeypatch.setattr("models.builder.staleness.BATCH_ROWS", rows)
        writer.load(home := Home(tmp_path / str(rows)), batches)
        by_day = {(day.day, state): cost / 0.06 for (day, state), cost in costs(home, "day", "state").items()}
        assert by_day == approx({(2, "serving"): 59, (2, "standby"): 1, (3, "serving"): 57, (3, "standby"): 3})
        tokens = open_snapshot(home).select("select output_tokens from serving_windows order by day")
        assert [row["output_tokens"] for row in tokens] == [56, 60]
