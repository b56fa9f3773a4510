import json

import pytest

from ingest.files.reading import rows_of
from ingest.intake import read_file
from models.core.settings import Settings

VLLM = {
    "date": "20261102-120000",
    "model_id": "llama",
    "num_prompts": 100,
    "request_rate": 20.0,
    "max_concurrency": None,
    "completed": 100,
    "total_input_tokens": 20_000,
    "total_output_tokens": 5000,
    "request_throughput": 19.2,
    "request_goodput:": None,
    "mean_ttft_ms": 90,
    "p50_ttft_ms": 80,
    "p99_ttft_ms": 230,
    "p99_tpot_ms": 31,
}


def guidellm(strategy, throughput):
    def measured(mean, p95=None):
        return {"successful": {"mean": mean, "percentiles": {"p95": p95}}}

    metrics = {
        "request_totals": {"successful": 50, "errored": 0, "incomplete": 4},
        "requests_per_second": measured(throughput),
        "prompt_token_count": measured(256),
        "output_token_count": measured(128),
        "time_to_first_token_ms": measured(40, 70),
        "inter_token_latency_ms": measured(9, 12),
    }
    config = {"strategy": strategy, "backend": {"model": "qwen"}}
    return {"config": config, "metrics": metrics, "start_time": 1793620800.0}


def test_both_tools_results_load_as_they_are_saved(goodspend, tmp_path):
    lines, one, report = (tmp_path / name for name in ("ramp.json", "one.json", "report.json"))
    ramp = [VLLM, VLLM | {"request_rate": "inf", "request_throughput": 28.5, "completed": 90}]
    lines.write_text("\n".join(map(json.dumps, ramp)))
    one.write_text(json.dumps(VLLM | {"request_rate": 30, "request_throughput": 27.9, "failed": 0}, indent=1))
    runs = [
        guidellm({"type_": "poisson", "rate": 2.0}, 1.98),
        guidellm({"type_": "concurrent", "streams": 8}, 9),
    ]
    report.write_text(json.dumps({"metadata": {"version": 2}, "benchmarks": runs}))
    goodspend("load", "loadtests", lines, one, report, "--set", "hardware=H100")

    rows = goodspend.json("plan", "capacity", "--ttft-ms", 500)
    assert {(row["model"], row["hardware"], row["mix"], row["sustainable_rate"]) for row in rows} == {
        ("llama", "H100", "200 tokens in, 50 out", 20),
        ("qwen", "H100", "256 tokens in, 128 out", 2),
    }
    columns = ("request_rate", "concurrency", "ttft_ms", "tpot_ms", "percentile", "failed", "tested_at")
    runs = {run["throughput"]: [run[name] for name in columns] for run in goodspend.json("plan", "capacity", "--runs")}
    assert runs[28.5] == [None, None, 230, 31, 99, 10, "2026-11-02T12:00:00Z"]
    assert runs[9] == [None, 8, 70, 12, 95, 0, "2026-11-02T12:00:00Z"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"request_throughput": 3, "model_id": "m"}, "run 1: not a complete"),
        (VLLM | {"request_rate": "fast"}, "run 1: not a complete"),
        ({"benchmarks": [{"metrics": None}]}, "benchmark 1"),
    ],
)
def test_a_damaged_result_is_refused(goodspend, tmp_path, content, message):
    file = tmp_path / "result.json"
    file.write_text(json.dumps(content))
    assert message in goodspend("load", "loadtests", file, code=1).err


def loaded(tmp_path, text):
    (tmp_path / "result.json").write_text(text)
    return rows_of(read_file(tmp_path / "result.json", "loadtests", Settings()))


def two_ramps(first, second):
    runs = [
        VLLM | own | {"request_rate": rate, "note": f"rate {rate}"} for own in (first, second) for rate in (1, 4, 16)
    ]
    return "\n".join(json.dumps(run | {"date": f"20261102-120{n}00", "run": f"r{n}"}) for n, run in enumerate(runs))


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ({"tp": "1"}, {"tp": "2"}, ["tp=1", "tp=2"]),
        ({}, {"label": "fp8"}, [None, "label=fp8"]),
        ({}, {"request_throughput": 3}, ["ramp 1", "ramp 2"]),
        ({"hardware": "L4"}, {"hardware": "H100"}, [None, None]),
        ({}, {"total_input_tokens": 90_000}, [None, None]),
    ],
)
def test_set_ups_at_the_same_rates_are_told_apart(tmp_path, first, second, names):
    assert [row["settings"] for row in loaded(tmp_path, two_ramps(first, second))] == [names[0]] * 3 + [names[1]] * 3


def test_both_set_ups_reach_the_planner(goodspend, tmp_path):
    (tmp_path / "runs.json").write_text(two_ramps({"tp": "1", "request_throughput": 4}, {"tp": "2"}))
    assert "several set-ups" in goodspend("load", "loadtests", tmp_path / "runs.json").err
    rows = goodspend.json("plan", "capacity")
    assert {row["settings"]: row["sustainable_rate"] for row in rows} == {"tp=1": 4, "tp=2": 16}


def test_guidellm_of_mid_2025_reads_like_todays(tmp_path):
    new = guidellm({"type_": "constant", "rate": 2.0, "max_concurrency": None}, 1.98)
    metrics = dict(new["metrics"])
    old = {
        "args": {"strategy": new["config"]["strategy"]},
        "worker": {"backend_model": "qwen"},
        "request_totals": metrics.pop("request_totals"),
        "metrics": metrics,
        "start_time": new["start_time"],
    }
    [first, second] = loaded(tmp_path, json.dumps({"benchmarks": [old, new]}))
    assert first == second and (first["model"], first["request_rate"], first["completed"]) == ("qwen", 2, 50)
