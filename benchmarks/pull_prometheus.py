"""The time and memory that it takes to pull a day of scraped vLLM pods from Prometheus.

    python -m benchmarks.pull_prometheus [--pods 200] [--keep DIR]

A real Prometheus on loopback is backfilled with synthetic samples. The pull is a process of its own.
"""

import argparse
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import requests
from numpy.typing import NDArray

from benchmarks.measuring import goodspend, say
from models.core.home import Home
from models.operations.current import open_snapshot
from tests.support.build import configure, load, pod
from tests.telemetry.prometheus_server import backfill, serving

DAY = datetime(2026, 11, 2)
SCRAPE_S = 15
BUCKETS = [*(f"{0.001 * 2**power:g}" for power in range(21)), "+Inf"]
Scraped = tuple[str, NDArray[np.int64], NDArray[np.int64]]


def pod_name(number: int) -> str:
    return f"model{number % 20}-{number}"


def series_of(number: int) -> Iterator[Scraped]:
    """One pod's series, each with its Unix times and values."""
    random = np.random.default_rng(number)
    times = np.arange(number % SCRAPE_S, 86_400, SCRAPE_S) + int(DAY.replace(tzinfo=UTC).timestamp())
    running = random.poisson(0.7, len(times))
    finished = np.cumsum(running)
    name = pod_name(number)
    target = f'job="vllm",instance="{name}:8000",namespace="ml",pod="{name}"'
    labels = f'{target},engine="0",model_name="m{number % 20}"'
    yield f"vllm:num_requests_running{{{labels}}}", times, running
    yield f"vllm:num_requests_waiting{{{labels}}}", times, np.maximum(running - 2, 0)
    yield f"vllm:prompt_tokens_total{{{labels}}}", times, finished * 900
    yield f"vllm:generation_tokens_total{{{labels}}}", times, finished * 100
    for reason, every in (("stop", 1), ("length", 20), ("abort", 200)):
        yield f'vllm:request_success_total{{{labels},finished_reason="{reason}"}}', times, finished // every
    # The server sums these up, so fewer samples give as large an answer, and a quicker backfill.
    for histogram in ("time_to_first_token_seconds", "request_queue_time_seconds"):
        for place, edge in enumerate(BUCKETS, 1):
            counts = finished[::60] * place // len(BUCKETS)
            yield f'vllm:{histogram}_bucket{{{labels},le="{edge}"}}', times[::60], counts
    gpu = f'job="dcgm",pod="dcgm-exporter-0",UUID="GPU-{number}",exported_namespace="ml",exported_pod="{name}"'
    yield f"DCGM_FI_DEV_GPU_UTIL{{{gpu}}}", times[::20], random.integers(0, 100, len(times[::20]))
    yield f"DCGM_FI_PROF_GR_ENGINE_ACTIVE{{{gpu}}}", times[::20], random.integers(0, 2, len(times[::20]))


def fill(folder: Path, pods: int) -> None:
    """A two-hour block at a time, since promtool reads its whole input again for every block."""
    series = [one for number in range(pods) for one in series_of(number)]
    for block in range(12):
        start = DAY.replace(tzinfo=UTC).timestamp() + block * 7200
        backfill(
            folder,
            (
                f"{name} {value} {moment}"
                for name, times, values in series
                for part in [slice(*np.searchsorted(times, [start, start + 7200]))]
                for moment, value in zip(times[part].tolist(), values[part].tolist(), strict=True)
            ),
        )


def server_seconds(url: str) -> float:
    """The time that the server has spent on answering, by its own account."""
    page = requests.get(f"{url}/metrics", timeout=10).text
    prefix = 'prometheus_http_request_duration_seconds_sum{handler="/api/'
    return sum(float(line.split()[-1]) for line in page.splitlines() if line.startswith(prefix))


def measure(url: str, home: Home, pods: int) -> None:
    configure(home, f'[prometheus]\nurl = "{url}"\ncluster = "prod"')
    hours = [DAY + timedelta(hours=hour) for hour in range(24)]
    load(home, allocations=[pod(pod_name(number), window=hour) for number in range(pods) for hour in hours])
    took = goodspend(home.path, "pull", "--from", DAY.date(), "--to", DAY.date())
    waited, snapshot = server_seconds(url), open_snapshot(home)
    [found] = snapshot.select("select sum(rows) as rows from loads where kind = 'metrics'")
    [served] = snapshot.select("select sum(samples) as samples from serving_daily")
    print(f"{pods} pods: {found['rows']:,} rows stored, {served['samples']:,} gauge samples in the ledger")
    say(f"Without {waited:.1f} s on the server", took._replace(seconds=took.seconds - waited))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pods", type=int, default=200)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the server's data here, for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)) / f"{arguments.pods}-pods"
        if not folder.exists():
            folder.mkdir(parents=True)
            fill(folder, arguments.pods)
        with serving(folder) as url:
            measure(url, Home(Path(scratch) / "home"), arguments.pods)


if __name__ == "__main__":
    main()
