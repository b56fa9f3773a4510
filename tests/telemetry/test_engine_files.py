"""Engines' samples from a file, through the ledger. One hour from noon; every pod costs 3.60, or 0.06 a minute."""

import pytest
from pytest import approx

from models.core.home import Home
from tests.support.build import at, costs, load, pod
from tests.support.cli import Goodspend


def samples(name, metric, value, series=None, minutes=range(61)):
    read = value if callable(value) else lambda _: value
    return [{"time": at(m), "pod": name, "name": metric, "value": float(read(m)), "series": series} for m in minutes]


def first_half(value):
    return lambda minute: value * (minute <= 30)


RUNNING, QUEUE, TRITON = "sglang:num_running_reqs", "sglang:num_queue_reqs", "nv_inference_request_duration_us"
METRICS = [
    samples("priority-0", RUNNING, first_half(3), 'priority=""'),
    samples("priority-0", RUNNING, first_half(3), "priority=1"),
    samples("priority-0", RUNNING, 0, "priority=None"),
    samples("priority-0", QUEUE, 5, "priority="),
    samples("priority-0", QUEUE, 4, "priority=1"),
    samples("priority-0", QUEUE, 1, "priority=None"),
    samples("blank-0", RUNNING, first_half(3)),
    samples("blank-0", RUNNING, 0, "priority=2"),
    samples("blank-0", RUNNING, first_half(3), "priority=1"),
    samples("blank-0", QUEUE, 5),
    samples("blank-0", QUEUE, 4, "priority=1"),
    samples("pulled-0", RUNNING, first_half(3), "0123456789ab"),
    samples("pulled-0", RUNNING, 0, "ba9876543210"),
    *(samples("ranks-0", RUNNING, 1 - rank // 2, f'{{dp_rank="{rank // 2}",tp_rank="{rank}"}}') for rank in range(4)),
    *(samples("ranks-0", "sglang:prompt_tokens_total", lambda m: m * 10, f"tp_rank={rank}") for rank in range(2)),
    samples("ranks-0", "sglang:generation_tokens_total", 0),
    samples("dynamo-0", "dynamo_component_inflight_requests", first_half(1), "dynamo_endpoint=generate"),
    samples("dynamo-0", "dynamo_component_inflight_requests", 1, "dynamo_endpoint=load_metrics"),
    samples("ray-0", "ray_serve_replica_processing_queries", first_half(1), "deployment=embed"),
    samples("ray-0", "ray_serve_replica_processing_queries", 0, "deployment=rank"),
    samples("tgi-0", "tgi_queue_size", 0),
    samples("woken-0", "tgi_queue_size", 0),
    samples("woken-0", "tgi_batch_current_size", 1, minutes=range(41, 61)),
    samples("gaugeless-0", "tgi_queue_size", 0),
    samples("gaugeless-0", "tgi_request_success", lambda m: 9 + m),
    # Two models gain 6 s a minute each for half an hour, and one restarts on the way.
    samples("triton-0", TRITON, lambda m: 1e9 + min(m, 30) * 6e6, "model=a"),
    samples("triton-0", TRITON, lambda m: (min(m, 30) - 10 if m > 10 else 500 + m) * 6e6, "model=b"),
    samples("triton-0", "nv_inference_compute_infer_duration_us", lambda m: m * 1e6),
    samples("long-0", TRITON, lambda m: 150e6 * (m >= 20)),
    samples("batched-0", TRITON, lambda m: m * 900e6),
    samples("quiet-0", TRITON, 7e9, minutes=[*range(21), *range(40, 61)]),
    samples("tei-0", "te_request_inference_duration_sum", lambda m: 100 + m * 15),
    samples("tei-0", "te_request_input_length_sum", lambda m: m * 1000),
    samples("llama-0", "llamacpp:requests_processing", 1),
    samples("llama-0", "llamacpp:prompt_tokens_total", lambda m: m * 10),
    samples("llama-0", "llamacpp:prompt_tokens_cached_total", lambda m: m * 90),
    samples("llama-0", "llamacpp:tokens_predicted_total", lambda m: m * 5),
    samples("amd-0", "amd_gpu_gfx_activity", 25),
    samples("dcgm-exporter-0", "DCGM_FI_DEV_GPU_UTIL", 3),
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    pods = [pod(name, gpus=int("exporter" not in name)) for name in {one[0]["pod"] for one in METRICS}]
    load(home, allocations=pods, metrics=[row for one in METRICS for row in one])
    return home


@pytest.fixture(scope="module")
def rows(home):
    return {row["workload"].split("/")[-1]: row for row in Goodspend(home).json("report", "serving")}


HALF = {"serving": 30, "standby": 30}


@pytest.mark.parametrize(
    ("name", "minutes"),
    [
        *((name, HALF) for name in ("priority", "blank", "pulled", "ranks", "dynamo", "ray")),
        ("tgi", {"standby": 60}),
        ("woken", {"standby": 40, "serving": 20}),
        ("gaugeless", {"unmeasured": 60}),
        ("triton", {"unmeasured": 6, "standby": 54}),
        ("long", {"unmeasured": 2.5, "standby": 57.5}),
        ("batched", {"unmeasured": 60}),
        ("quiet", {"standby": 40, "unmeasured": 20}),
        ("tei", {"unmeasured": 15, "standby": 45}),
        ("amd", {"active": 15, "inactive": 45}),
        ("dcgm-exporter", {"general": 60}),
    ],
)
def test_states(home, name, minutes):
    lines = costs(home, "pod", "state")
    assert {state: cost / 0.06 for (one, state), cost in lines.items() if one == f"{name}-0"} == approx(minutes)


def test_a_queue_by_priority_and_tokens_by_tensor_rank_count_once(rows):
    assert [rows[name]["mean_queue_depth"] for name in ("priority", "blank")] == [5, 5]
    assert rows["ranks"]["input_tokens"] == 600


def test_llama_cpps_cached_tokens_are_input_tokens(rows):
    assert (rows["llama"]["input_tokens"], rows["llama"]["output_tokens"]) == (6000, 300)


def test_embeddings_have_a_price_per_token(rows):
    assert rows["tei"]["cost_per_million_tokens"] == approx(3.6 / 60_000 * 1e6)


def test_a_bound_says_so_beside_the_figure(home, rows):
    assert {name for name, row in rows.items() if "upper bound" in str(row)} == {"triton", "long", "batched", "tei"}
    assert (rows["triton"]["busy_share"], rows["triton"]["busy_share_margin"]) == (approx(0.1), None)
    [found] = [row for row in Goodspend(home).json("check") if row["code"] == "busy_time_bound"]
    assert found["cost"] == approx((6 + 2.5 + 60 + 15) * 0.06)
