"""Eight days of a small cluster in which every planner has something to say. A GPU costs $1 an hour."""

import pytest

from models.core.home import Home
from models.operations.current import open_snapshot
from tests.support.build import at, configure, hold, idle, load, pod, request
from tests.support.cli import Goodspend

SETTINGS = """
[services]
roomy = { ttft_ms = 1000 }
tight = { ttft_ms = 1000 }
large = { min_pass_rate = 0.98, review_hourly_rate = 60 }
medium = { min_pass_rate = 0.98 }
small = { min_pass_rate = 0.98 }

[planning]
wait_worth_per_hour = 36
max_cold_share = 0.1
alternatives = [["large", "medium", "small"]]
hosted.api = { input_per_million = 1, output_per_million = 5 }
"""
DAYS = range(8)


def on(day, hour=0, seconds=0):
    return at(days=day, hours=hour - 12, seconds=seconds)


def bill():
    names = ["roomy-0", "roomy-1", "roomy-2", "roomy-3", "tight-0", "quiet-0", "pool-0"]
    prices = dict.fromkeys(names, 1) | {"large-0": 2, "medium-0": 1, "small-0": 0.5}
    for window in (on(day, hour) for day in DAYS for hour in range(24)):
        yield from (pod(name, price, gpus=price, window=window) for name, price in prices.items())
        yield pod("resized-0", 2 if window < on(4) else 1.5, gpus=2 if window < on(4) else 1.5, window=window)
        yield idle(5, window=window)


def requests():
    tokens = {"input_tokens": 750, "output_tokens": 250}
    for day in DAYS:
        for n in range(60):  # one a second for a minute, which queues briefly
            yield request(on(day, 9, n), on(day, 9, n + 1), f"roomy-{n % 4}", queue_ms=1500, **tokens)
        for n in range(0, 360, 2):  # half that for six minutes, queued throughout
            yield request(on(day, 9, n), on(day, 9, n + 1), "tight-0", queue_ms=4000, **tokens)
        for n in range(0, 400, 20):
            yield request(on(day, 0, n), on(day, 0, n + 10), "quiet-0")
    yield request(on(7, 23), on(7, 23, 10), "roomy-0", queue_ms=0, **tokens)


def holds():
    yield from (hold("load", on(0), on(0, seconds=30), name) for name in ("quiet-0", "pool-0"))
    for day in DAYS:
        for hour in range(1, 5):
            lucky, wild = on(day, hour), on(day, hour + 10)
            yield hold(
                "prewarm",
                lucky,
                on(day, hour, 180),
                "pool-0",
                team="lucky",
                result="expired" if hour == 1 else "used",
            )
            yield hold(
                "prewarm",
                wild,
                on(day, hour + 10, 1800),
                "pool-0",
                team="wild",
                result="used" if hour == 1 else "expired",
            )


def outcomes():
    for day in DAYS:
        for service, passed in (("large", 990), ("medium", 985), ("small", 900), ("resized", 990)):
            row = {
                "service": service,
                "finished_at": on(day, 12),
                "task_type": "ticket",
                "latency_ms": 2000.0,
            }
            yield row | {"verdict": "pass", "count": 24 * passed}
            yield row | {"verdict": "fail", "count": 24 * (1000 - passed)}


def loadtests():
    for workload, unit in (("roomy", 1.0), ("tight", 0.25)):
        for rate, served, ttft_ms in (
            (0.5, 0.5, 200.0),
            (1, 0.99, 900.0),
            (2, 1.98, 3000.0),
            (4, 2.1, 9000.0),
        ):
            rates = {"request_rate": rate * unit, "throughput": served * unit}
            yield {"workload": workload, "model": "llama", "ttft_ms": ttft_ms} | rates


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("planning"))
    configure(home, SETTINGS)
    job = {"gpus": 2.0, "runtime_minutes": 60.0, "earliest_start": at(), "deadline": at(hours=5)}
    load(
        home,
        allocations=[*bill()],
        requests=[*requests()],
        holds=[*holds()],
        outcomes=[*outcomes()],
        loadtests=[*loadtests()],
        jobs=[{"job_id": f"eval-{number}"} | job for number in range(1, 5)],
        changes=[
            {"time": on(4), "service": "Resized", "what": "GPUs", "from": "2", "to": "1.5"},
            {"time": on(3, 10), "service": "medium", "what": "prompt", "to": "![](x) <b>"},
            {"time": on(4, 10), "service": "medium", "what": "engine"},
        ],
    )
    return Goodspend(home)


@pytest.fixture(scope="session")
def snapshot(cluster):
    return open_snapshot(cluster.home)
