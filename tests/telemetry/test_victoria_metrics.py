"""`pull prometheus` against a real VictoriaMetrics. Two hours from noon; the pods cost 3.60 an hour."""

import shutil
import socket
import subprocess
import time
from contextlib import suppress

import pytest
import requests
from pytest import approx

from ingest.remote.source import TooLarge
from tests.support.build import at, configure, costs, load, pod
from tests.telemetry.test_prometheus import BOTH_HOURS, DAY, dcgm, series, source, state, unix, vllm

pytestmark = [
    pytest.mark.outside,
    pytest.mark.skipif(not shutil.which("victoria-metrics"), reason="victoria-metrics is not installed"),
]


def samples():
    buckets = (("0.1", 2), ("1", 4), ("+Inf", 4))
    name = "vllm:time_to_first_token_seconds_bucket"
    return [
        *vllm("plain-0"),
        *(line for le, n in buckets for line in series(name, lambda m, n=n: 99 + n * (m // 1), pod="plain-0", le=le)),
        *vllm("gone-0", [minute / 4 for minute in range(-40, 41)]),
        *vllm("new-0", [minute / 4 for minute in range(80, 500)], lambda m: 500 + (m - 20) * 100),
        *state("new-0", scheduled=unix(12), ready=unix(20)),
        *dcgm(0.25, UUID="a", exported_pod="train-0", exported_namespace="ml"),
    ]


def until(is_done):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(requests.RequestException):
            if is_done():
                return
        time.sleep(0.1)
    pytest.fail("VictoriaMetrics did not get ready")


@pytest.fixture
def url(request, tmp_path):
    folder, lines = tmp_path / "victoria", samples()
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{free.getsockname()[1]}"
    flags = [f"-storageDataPath={folder}", f"-httpListenAddr={address}", "-retentionPeriod=50y"]
    flags += getattr(request, "param", [])
    with subprocess.Popen(["victoria-metrics", *flags], stderr=subprocess.DEVNULL) as server:
        url = f"http://{address}"

        def has_all():
            requests.get(f"{url}/internal/force_flush", timeout=10)
            exported = requests.get(f"{url}/api/v1/series", {"match[]": '{pod!=""}', "start": 1}, timeout=10)
            return len(exported.json()["data"]) == len({line.split()[0] for line in lines})

        try:
            until(lambda: requests.get(f"{url}/health", timeout=2).ok)
            requests.post(f"{url}/api/v1/import/prometheus", "\n".join(lines), timeout=30).raise_for_status()
            until(has_all)
            yield url
        finally:
            server.terminate()


@pytest.mark.parametrize("url", [["-search.maxSamplesPerQuery=1000"]], indirect=True, ids=["limited"])
def test_too_many_samples_asks_for_a_smaller_window(url):
    with pytest.raises(TooLarge, match="maxSamplesPerQuery=1000"):
        source(url).fetch(BOTH_HOURS)


def test_a_pull_gives_the_figures_that_prometheus_does(home, goodspend, url):
    configure(home, f'[prometheus]\nurl = "{url}"\ncluster = "prod"')
    steady = [pod(f"{name}-0", window=at(hours=hours)) for name in ("plain", "gone", "train") for hours in (0, 1)]
    load(home, allocations=[*steady, pod("new-0", 2.88, start=at(12)), pod("new-0", window=at(hours=1))])
    goodspend("pull", "prometheus", *DAY)
    minutes = {key: cost / 0.06 for key, cost in costs(home, "pod", "state").items()}
    assert minutes == approx(
        {("plain-0", "serving"): 30, ("plain-0", "standby"): 90}
        | {("gone-0", "serving"): 10, ("gone-0", "unmeasured"): 110}
        | {("new-0", "cold_start"): 8, ("new-0", "serving"): 15, ("new-0", "standby"): 85}
        | {("train-0", "active"): 30, ("train-0", "inactive"): 90}
    )
    rows = {row["workload"]: row for row in goodspend.json("report", "serving")}
    assert (rows["prod/ml/plain"]["input_tokens"], rows["prod/ml/plain"]["p95_ttft_ms"]) == (12_000, approx(910))
    assert rows["prod/ml/new"]["input_tokens"] == 500 + 100 * 100
