"""What lives cost: fetching them beside fetching engine metrics, and a build with them beside one without.

    python -m benchmarks.lives [--pods 4000] [--hours 24]

A real Prometheus on loopback is backfilled with synthetic samples. One pod in ten is replaced in each hour.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, timedelta
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.measuring import goodspend, say
from benchmarks.pull_prometheus import DAY, series_of
from ingest.remote.source import HOUR, HourRange
from ingest.sources.prometheus.api import Api
from ingest.sources.prometheus.lives import Lives
from ingest.sources.prometheus.reading import MetricsReader
from ingest.sources.prometheus.source import PrometheusSource
from models.core.home import Home
from models.core.settings import Settings
from models.core.settings.telemetry import Prometheus
from models.operations import writer
from tests.support.build import batch, idle, pod
from tests.telemetry.prometheus_server import backfill, serving

ZERO = int(DAY.replace(tzinfo=UTC).timestamp())
SCRAPE_S, LIFE_S, PODS_A_NODE, PRICE = 60, 36_000, 8, 2.0


class Life(NamedTuple):
    """Times are seconds into the day."""

    slot: int
    name: str
    node: str
    start: int
    end: int


def lives_of(pods: int, hours: int) -> list[Life]:
    return [
        Life(slot, f"model{slot % 20}-{slot}x{turn}", f"node-{slot // PODS_A_NODE}", start, start + LIFE_S - 120)
        for slot in range(pods)
        for turn, start in enumerate(range(-(slot * 3617 % LIFE_S), hours * 3600, LIFE_S))
    ]


def samples(lives: list[Life], since: int, until: int) -> Iterator[str]:
    def lines(name: str, labels: str, value: float, start: int = since, end: int = until) -> Iterator[str]:
        times = (at for at in range(since + 7, until, SCRAPE_S) if start <= at < end)
        return (f"{name}{{{labels}}} {value} {ZERO + at}" for at in times)

    for node in sorted({life.node for life in lives}):
        for name, value in (("gpu_count", PODS_A_NODE), ("gpu_hourly_cost", PRICE)):
            yield from lines(f"node_{name}", f'job="opencost",node="{node}"', value)
    for slot, name, node, start, end in (life for life in lives if life.start < until and life.end > since):
        own, of_pod = f'namespace="ml",pod="{name}",uid="{name}"', partial(lines, start=start, end=end)
        for job in ('job="opencost"', 'job="kube-state-metrics"'):
            for resource in ("nvidia_com_gpu", "cpu", "memory"):
                asks = f'{job},{own},node="{node}",container="main",resource="{resource}"'
                yield from of_pod("kube_pod_container_resource_requests", asks, 1)
            yield from of_pod("kube_pod_container_status_running", f'{job},{own},container="main"', 1)
            yield from of_pod(
                "kube_pod_owner", f'{job},{own},owner_kind="StatefulSet",owner_name="model{slot % 20}"', 1
            )
        yield from of_pod("kube_pod_labels", f'job="opencost",{own},label_team="ml"', 1)
        yield from of_pod("container_gpu_allocation", f'job="opencost",{own},node="{node}"', 1)
        for phase in ("Pending", "Running", "Succeeded", "Failed", "Unknown"):
            yield from of_pod("kube_pod_status_phase", f'{job},{own},phase="{phase}"', int(phase == "Running"))
        for moment in ("status_scheduled_time", "status_ready_time", "container_state_started"):
            yield from of_pod(f"kube_pod_{moment}", f"{job},{own}", ZERO + start)
        for series, times, values in series_of(slot):
            named = series.replace(f'pod="model{slot % 20}-{slot}"', f'pod="{name}"')
            part = slice(*np.searchsorted(times, [ZERO + max(start, since), ZERO + min(end, until)]))
            yield from (
                f"{named} {value} {at}" for at, value in zip(times[part].tolist(), values[part].tolist(), strict=True)
            )


def bill(lives: list[Life], hours: int) -> dict[str, list[dict[str, Any]]]:
    """As OpenCost times it, in five-minute steps."""
    allocations, assets = [], []
    for hour in range(hours):
        window, unused = DAY + hour * HOUR, 0.0
        for node in sorted({life.node for life in lives}):
            place = {"window_start": window, "window_end": window + HOUR, "cluster": "prod", "node": node}
            cost = PODS_A_NODE * PRICE
            assets.append(
                place | {"gpu_count": PODS_A_NODE, "gpu_hours": PODS_A_NODE, "gpu_cost": cost, "total_cost": cost}
            )
            unused += cost
        for life in lives:
            start, end = max(-(-life.start // 300) * 300, hour * 3600), min(life.end // 300 * 300, hour * 3600 + 3600)
            if start < end:
                cost, times = PRICE * (end - start) / 3600, [DAY + timedelta(seconds=at) for at in (start, end)]
                labels = json.dumps({"team": "ml"})
                allocations.append(
                    pod(life.name, cost, window=window, node=life.node, start=times[0], end=times[1], labels=labels)
                )
                unused -= cost
        allocations.append(idle(unused, window=window))
    return {"allocations": allocations, "assets": assets}


def seconds(fetch: Callable[[], object]) -> float:
    started = time.perf_counter()
    fetch()
    return time.perf_counter() - started


def measure(url: str, folder: Path, lives: list[Life], hours: int) -> None:
    endpoint, settings = Prometheus(url=url, cluster="prod"), Settings()
    api, source = Api(endpoint), PrometheusSource("prometheus", endpoint, settings)
    stretches = [HourRange(DAY + first * HOUR, DAY + min(first + 6, hours) * HOUR) for first in range(0, hours, 6)]
    engines = seconds(lambda: [MetricsReader(api, settings, one).read() for one in stretches])
    own = seconds(lambda: [Lives(api, one).by_hour() for one in stretches])
    say("Fetching lives over engine metrics (at most 1)", f"{own / engines:.2f} ({own:.1f} s and {engines:.1f} s)")
    pulled = [replace(one, digest=None) for stretch in stretches for one in source.fetch(stretch)]
    billed = [batch(kind, rows) for kind, rows in bill(lives, hours).items()]
    took = []
    for name, batches in (("without", [one for one in pulled if one.kind != "lives"]), ("with", pulled)):
        writer.load(Home(folder / name), [*billed, *batches])
        took.append(goodspend(folder / name, "rebuild"))
    say("A build with lives over one without (at most 1.15)", f"{took[1].against(took[0])}; without, {took[0]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pods", type=int, default=4000)
    parser.add_argument("--hours", type=int, default=24, choices=range(1, 25))
    arguments = parser.parse_args()
    lives = lives_of(arguments.pods, arguments.hours)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # A block at a time, since promtool reads its whole input again for every block.
        for since, until in [(-600, 0), *((at, at + 7200) for at in range(0, arguments.hours * 3600 + 600, 7200))]:
            backfill(folder, samples(lives, since, min(until, arguments.hours * 3600 + 600)))
        with serving(folder) as url:
            measure(url, folder, lives, arguments.hours)


if __name__ == "__main__":
    main()
