"""Each packaged profile, read from a real Prometheus: which series become engines, and with what values."""

import pytest

from ingest.remote.source import HourRange
from ingest.sources.prometheus.source import sources
from models.core.settings import Settings
from tests.support.build import at
from tests.telemetry.prometheus_server import backfill, lines, serving

MINUTES = range(-10, 70)


def series(name, value, pod, minutes=MINUTES, port=8000, **labels):
    read = value if callable(value) else lambda _: value
    labels = {"namespace": "ml", "job": "engines", "pod": pod, "instance": f"{pod}.ml:{port}"} | labels
    return lines(name, [(at(minute), float(read(minute))) for minute in minutes], **labels)


def sglang(name, value, **labels):
    return [line for rank in "01" for line in series(f"sglang:{name}", value, "sglang-0", tp_rank=rank, **labels)]


def scraped(pod, page=0, up=1, **labels):
    return series("up", up, pod, **labels) + series("scrape_samples_scraped", page, pod, **labels)


RAY, DYNAMO = "ray_serve_replica_processing_queries", "dynamo_component_inflight_requests"
SAMPLES = [
    series("vllm:num_requests_running", 5, "parallel-0", engine="0"),
    series("vllm:num_requests_running", 0, "parallel-0", engine="1"),
    series("vllm:num_requests_running", 5, "ports-0", engine="0"),
    series("vllm:num_requests_running", 0, "ports-0", engine="0", port=8001),
    *(
        sglang(name, value, **labels)
        for name in ("num_running_reqs", "num_queue_reqs")
        for value, labels in ((3, {}), (2, {"priority": "1"}), (1, {"priority": "None"}))
    ),
    sglang("prompt_tokens_total", lambda m: 100 + m),
    sglang("prompt_tokens_total", lambda m: 100 + m, priority="1"),
    series("trtllm_num_requests_running", 4, "trt-0", pid="7"),
    series("trtllm_num_requests_running", 0, "trt-0", pid="1"),
    series("llamacpp:requests_processing", 1, "llama-0"),
    series(DYNAMO, 2, "dynamo-0", dynamo_endpoint="generate"),
    series(DYNAMO, 1, "dynamo-0", dynamo_endpoint="load_metrics"),
    series(RAY, 0, "ray-0", deployment="embed", replica="a"),
    series(RAY, 2, "ray-0", deployment="embed", replica="b"),
    series(RAY, 1, "ray-0", deployment="rank", replica="c"),
    series("ray_vllm_num_requests_running", 1, "models-0", model_name="small", ReplicaId="a"),
    series("ray_vllm_num_requests_running", 2, "models-0", model_name="large", ReplicaId="b"),
    scraped("tgi-0"),
    scraped("by-container-0", container="text-generation-inference"),
    scraped("tgi-down-0", up=0),
    scraped("tgi-sidecar-0", page=400),
    scraped("trainer-0"),
    scraped("woken-0", page=lambda m: 200 * (m >= 30)),
    series("tgi_batch_current_size", 1, "woken-0", range(30, 70)),
    series("tgi_queue_size", 0, "queue-0"),
    series("nv_inference_request_duration_us", lambda m: 1e9 + m * 6e6, "triton-0", model="resnet"),
    series("nv_inference_compute_infer_duration_us", lambda m: 1e9 + m * 5e6, "triton-0", model="resnet"),
    series("amd_gpu_gfx_activity", 60, "amd-0", gpu_id="0", gpu_partition_id="0"),
    series("amd_gpu_gfx_activity", 0, "amd-0", gpu_id="1", gpu_partition_id="1"),
    series("amd_gpu_gfx_activity", 0, "amdgpu-metrics-exporter-x", gpu_id="2"),
]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prometheus")
    backfill(folder, [line for one in SAMPLES for line in one])
    with serving(folder) as url:
        yield url


@pytest.fixture(scope="module")
def stored(url):
    [source] = sources(Settings(prometheus={"url": url}))
    [batch] = source.fetch(HourRange(at(), at(60)))
    rows = batch.rows.to_pylist()
    return lambda pod, name="": [row for row in rows if row["pod"] == pod and name in row["name"]]


def levels(rows):
    """The values that each series takes."""
    found = {}
    for row in rows:
        found.setdefault(row["series"], set()).add(row["value"])
    return sorted(map(sorted, found.values()))


@pytest.mark.parametrize(
    ("pod", "name", "expected"),
    [
        ("parallel-0", "running", [[0], [5]]),
        ("ports-0", "running", [[0], [5]]),
        ("sglang-0", "running", [[3]]),
        ("sglang-0", "queue", [[3]]),
        ("trt-0", "running", [[4]]),
        ("llama-0", "processing", [[1]]),
        ("dynamo-0", "inflight", [[2]]),
        ("ray-0", "processing", [[3]]),
        ("models-0", "running", [[3]]),
        ("amd-0", "activity", [[60]]),
        ("amdgpu-metrics-exporter-x", "", []),
    ],
)
def test_each_engine_has_one_series_with_each_request_in_it_once(stored, pod, name, expected):
    assert levels(stored(pod, name)) == expected


def test_counters_by_priority_have_no_total_so_all_are_read(stored):
    assert len(levels(stored("sglang-0", "prompt_tokens"))) == 2


def test_an_engine_with_several_models_is_found_by_each(stored):
    assert {row["model"] for row in stored("models-0")} == {"small", "large"}


@pytest.mark.parametrize("pod", ["tgi-0", "by-container-0", "queue-0"])
def test_a_scraped_tgi_without_a_gauge_reads_zero(stored, pod):
    assert [row["value"] for row in stored(pod, "tgi_batch_current_size")] == [0] * 61


def test_tgi_reads_zero_until_its_gauge_appears(stored):
    rows = stored("woken-0")
    assert ([row["value"] for row in rows], levels(rows)) == ([0] * 30 + [1] * 31, [[0, 1]])


@pytest.mark.parametrize("pod", ["tgi-down-0", "tgi-sidecar-0", "trainer-0"])
def test_other_targets_without_a_gauge_stay_unknown(stored, pod):
    assert stored(pod) == []


def test_one_busy_counter_is_stored_by_the_minute(stored):
    rows = stored("triton-0")
    assert {(row["name"], row["model"]) for row in rows} == {("nv_inference_request_duration_us", "resnet")}
    assert [row["time"] for row in rows] == [at(minute) for minute in range(61)]
