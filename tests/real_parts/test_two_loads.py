"""llama.cpp is as busy with one request as with four. Each load's real readings stand for a quarter of an hour."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import requests
from pytest import approx

from tests.real_parts import programs
from tests.support.build import at, load, pod
from tests.support.cli import Goodspend

RUNNING = "llamacpp:requests_processing"
BODY = {"prompt": "Hello", "n_predict": 300, "ignore_eos": True}


def scrape(url):
    lines = requests.get(f"{url}/metrics", timeout=programs.PATIENCE_S).text.splitlines()
    return {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))}


def readings(url, callers):
    """The gauges while every caller's request runs, and the counters' increase. It tries until a scrape sees that."""
    found = {}

    def is_seen():
        before = scrape(url)
        with ThreadPoolExecutor(callers) as pool:
            calls = [pool.submit(requests.post, f"{url}/completion", json=BODY, timeout=300) for _ in range(callers)]
            while (during := scrape(url))[RUNNING] < callers and not all(call.done() for call in calls):
                pass
        assert [call.result().json()["tokens_predicted"] for call in calls] == [300] * callers
        after = scrape(url)
        found.update({name: after[name] - before[name] if name.endswith("_total") else during[name] for name in during})
        return during[RUNNING] == callers

    programs.wait_until(is_seen, f"{callers} requests at once")
    return found


def test_two_loads_are_equally_busy_and_not_equally_full(home, tmp_path):
    programs.skip_unless_installed()
    with programs.engine(tmp_path, slots=4) as url:
        heavy, light = readings(url, 4), readings(url, 1)

    def value(name, minute, loads):
        if not name.endswith("_total"):
            return loads[max(minute - 1, 0) // 15][name]
        return sum(loads[past // 15][name] / 15 for past in range(minute))

    length, pods = timedelta(minutes=30), {"full-0": (heavy, heavy), "eased-0": (heavy, light)}
    metrics = [
        {"time": at(minute), "pod": name, "name": metric, "value": float(value(metric, minute, loads))}
        for name, loads in pods.items()
        for metric in heavy
        for minute in range(31)
    ]
    load(home, allocations=[pod(name, end=at() + length) for name in pods], metrics=metrics)
    found = {
        row["workload"]: [row["busy_share"], row["mean_concurrency"], row["load_share"]]
        for row in Goodspend(home).json("report", "serving")
    }
    assert found == {"prod/ml/full": approx([1, 4, 1], rel=1e-4), "prod/ml/eased": approx([1, 2.5, 2.5 / 4], rel=1e-4)}
