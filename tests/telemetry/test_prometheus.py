"""`pull prometheus` against a real Prometheus. Two hours from noon; every pod costs 3.60 an hour."""

from datetime import UTC

import pytest
from pytest import approx

from ingest.remote.source import HourRange, TooLarge
from ingest.sources.prometheus.source import sources
from models.core.errors import Refused
from models.core.home import Home
from models.core.settings import Settings
from models.operations.current import open_snapshot
from tests.support.build import at, configure, costs, load, pod
from tests.support.cli import Goodspend
from tests.telemetry.prometheus_server import backfill, lines, serving

SCRAPES = [minute / 4 for minute in range(-40, 4 * 125)]
BOTH_HOURS = HourRange(at(), at(hours=2))
DAY = ("--from", "2026-11-02", "--to", "2026-11-02")


def series(name, value, minutes=SCRAPES, **labels):
    read = value if callable(value) else lambda _: value
    labels = {"namespace": "ml", "job": "engines", "instance": labels.get("pod")} | labels
    return lines(name, [(at(minute), float(read(minute))) for minute in minutes], **labels)


def unix(minute):
    return at(minute).replace(tzinfo=UTC).timestamp()


def vllm(name, minutes=SCRAPES, tokens=lambda m: 7e6 + m * 100, **labels):
    labels |= {"pod": name, "model_name": "llama"}
    return [
        *series("vllm:num_requests_running", lambda m: 3 * (0 < m % 60 <= 15), minutes, **labels),
        *series("vllm:prompt_tokens_total", tokens, minutes, **labels),
        *series("vllm:generation_tokens_total", 0, minutes, **labels),
    ]


def state(name, **times):
    labels = {"job": "ksm", "pod": name, "uid": name, "instance": "ksm"}
    return [
        line
        for metric, value in times.items()
        for line in series(f"kube_pod_status_{metric}_time", value, range(20, 125), **labels)
    ]


def dcgm(value, name="DCGM_FI_PROF_GR_ENGINE_ACTIVE", **labels):
    return series(name, value, job="dcgm", pod="exporter-0", namespace="gpu-operator", **labels)


def everything():
    trainer = {"exported_pod": "train-0", "exported_namespace": "ml"}
    return [
        *vllm("plain-0"),
        *series("vllm:num_requests_waiting", lambda m: 4 * (0 <= m < 30), pod="plain-0"),
        *(
            line
            for reason in ("stop", "length")
            for line in series(
                "vllm:request_success_total", lambda m: 50 + m // 1, pod="plain-0", finished_reason=reason
            )
        ),
        *(
            line
            for le, share in (("0.1", 2), ("1", 4), ("+Inf", 4))
            for line in series(
                "vllm:time_to_first_token_seconds_bucket",
                lambda m, n=share: 99 + n * (m // 1),
                pod="plain-0",
                le=le,
            )
        ),
        *vllm("twice-0"),
        *vllm("twice-0", [m + 0.1 for m in SCRAPES], job="monitors", extra="label"),
        *vllm("reset-0", tokens=lambda m: 5000 + m * 100 if m <= 37 else (m - 37) * 100),
        *vllm("gone-0", [m for m in SCRAPES if m <= 10]),
        *vllm("new-0", [m for m in SCRAPES if m >= 20], lambda m: 500 + (m - 20) * 100),
        *state("new-0", scheduled=unix(12), ready=lambda m: unix(20 if m < 90 else 90)),
        *state("web-0", scheduled=unix(12), ready=unix(20)),
        *series("request_success_total", lambda m: 100 + m, pod="web-0"),
        *(
            line
            for rank in "01"
            for name, value in (("num_running_reqs", 1), ("prompt_tokens_total", lambda m: 900 + m * 10))
            for line in series(f"sglang_{name}", value, pod="sglang-0", tp_rank=rank)
        ),
        *series("tgi_batch_current_size", lambda m: "nan" if 0 < m < 10 else 0, pod="tgi-0"),
        *dcgm(0.2, UUID="a", **trainer),
        *dcgm(0.6, UUID="b", **trainer),
        *dcgm(0.0, UUID="unassigned"),
        *series("two_clusters", 1, pod="x-0", cluster="eu"),
        *series("two_clusters", 1, pod="x-0", cluster="us"),
    ]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prometheus")
    backfill(folder, everything())
    # Enough for an hour of any one metric, and not for two.
    with serving(folder, "--query.max-samples=2000") as url:
        yield url


@pytest.fixture(scope="module")
def pulled(tmp_path_factory, url):
    home = Home(tmp_path_factory.mktemp("home"))
    configure(home, f'[prometheus]\nurl = "{url}"\ncluster = "prod"')
    names = [f"{name}-0" for name in ("plain", "twice", "reset", "gone", "sglang", "tgi", "train", "exporter")]
    load(
        home,
        allocations=[
            *(pod(name, window=at(hours=hours)) for name in names for hours in (0, 1)),
            *(pod("new-0", 2.88, start=at(12)), pod("new-0", window=at(hours=1)), pod("web-0", gpus=0)),
        ],
    )
    Goodspend(home)("pull", "prometheus", *DAY)
    return home


@pytest.fixture(scope="module")
def minutes(pulled):
    lines = costs(pulled, "pod", "state")
    return lambda name: {state: cost / 0.06 for (one, state), cost in lines.items() if one == name}


@pytest.fixture(scope="module")
def rows(pulled):
    return {row["workload"].split("/")[-1]: row for row in Goodspend(pulled).json("report", "serving")}


def source(url, profiles=None, **other):
    [found] = sources(Settings(prometheus={"url": url, **other}, profiles=profiles or {}))
    return found


def test_a_url_and_a_cluster_give_warm_hold_tokens_and_latency(minutes, rows):
    assert minutes("plain-0") == approx({"serving": 30, "standby": 90})
    expected = {"requests": 240, "input_tokens": 12_000, "cost_per_million_tokens": 600, "p95_ttft_ms": 910}
    expected |= {"mean_queue_depth": 1, "peak_queue_depth": 4}
    assert {name: rows["plain"][name] for name in expected} == approx(expected)


def test_two_scrape_jobs_and_tensor_ranks_count_work_once(minutes, rows):
    assert (rows["twice"]["input_tokens"], rows["sglang"]["input_tokens"]) == (12_000, 1200)
    assert minutes("twice-0") == approx({"serving": 30, "standby": 90})


def test_downsampling_keeps_a_reset(rows):
    assert rows["reset"]["input_tokens"] == 12_000


def test_a_series_that_ends_is_given_no_extra_life(minutes):
    assert minutes("gone-0") == approx({"serving": 10, "unmeasured": 110})


def test_a_new_pod_has_a_load_hold_to_its_first_ready_time_and_counts_from_zero(pulled, minutes, rows):
    assert minutes("new-0") == approx({"cold_start": 8, "serving": 15, "standby": 85})
    assert rows["new"]["input_tokens"] == 500 + 100 * 100
    holds = open_snapshot(pulled).select("select pod, derived from hold_days")
    assert holds == [{"pod": "new-0", "derived": True}]


def test_other_programs_metrics_are_left_alone(minutes, rows):
    assert minutes("web-0") == approx({"general": 60}) and "web" not in rows


def test_nan_is_a_gap(minutes):
    assert minutes("tgi-0") == approx({"standby": 110, "unmeasured": 10})


def test_gpu_activity_goes_to_the_exported_pod_and_never_to_the_exporter(pulled, minutes):
    assert minutes("train-0") == approx({"active": 48, "inactive": 72})
    assert "exporter-0" not in str(open_snapshot(pulled).select("from unused_metrics"))


def test_the_engines_model_label_names_its_workloads(pulled):
    found = open_snapshot(pulled).select("select model from model_workloads where workload = 'prod/ml/plain'")
    assert found == [{"model": "llama"}]


def test_too_many_samples_asks_for_a_smaller_window(url):
    with pytest.raises(TooLarge):
        source(url).fetch(BOTH_HOURS)


def test_an_hour_is_the_same_whatever_it_was_fetched_with(url):
    narrow = source(url, selector='pod=~"plain-0|reset-0|new-0"')
    apart = [batch.digest for hour in BOTH_HOURS.hours for batch in narrow.fetch(hour)]
    assert len(apart) == 3 and apart == [batch.digest for batch in narrow.fetch(BOTH_HOURS)]


def test_pulling_again_stores_nothing(pulled):
    before = Goodspend(pulled).json("loads")
    Goodspend(pulled)("pull", "prometheus", *DAY)
    assert Goodspend(pulled).json("loads") == before


def test_an_hour_without_samples_gives_no_batch(url):
    assert source(url).fetch(HourRange(at(hours=5), at(hours=6))) == []


def test_several_clusters_are_refused_until_they_are_told_apart(url):
    options = {"profiles": {"mine": {"running": ["two_clusters"]}}, "selector": 'pod="x-0"'}
    with pytest.raises(Refused, match="several clusters"):
        source(url, **options).fetch(BOTH_HOURS)
    batch, _ = source(url, cluster_label="cluster", **options).fetch(BOTH_HOURS)
    assert set(batch.rows["cluster"].to_pylist()) == {"eu", "us"}


def test_the_connection_test_says_what_is_there_and_what_is_not(url, monkeypatch):
    monkeypatch.setattr("ingest.sources.prometheus.probe.now", lambda: at(hours=3))
    checks = source(url, selector='pod=~"plain-0|tgi-0"').probe()
    assert [check.status for check in checks] == ["found", "found", "found", "missing", "missing"]
    assert "2 pods, from vllm, tgi" in checks[0].message and "dcgm-exporter" in checks[3].message
