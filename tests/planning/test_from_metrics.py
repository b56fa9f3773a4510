"""Advice from metrics alone, against the same synthetic traffic as request records. A pod costs 1 an hour."""

import random
from bisect import bisect_right

import numpy as np
import pytest
from pytest import approx

from ingest.sources.prometheus.labels import Pod, PodSeries
from ingest.sources.prometheus.samples import Samples, thinned
from models.core.filters import EVERYTHING
from models.core.home import Home
from models.operations.current import open_snapshot
from models.planning import keep_alive
from tests.support.build import at, load, pod, request
from tests.support.cli import Goodspend

DAYS, HOUR, DAY = 9, 3600, 86_400
SCRAPES = range(0, DAYS * DAY + 1, 60)
RUNNING, TOKENS = "vllm:num_requests_running", "vllm:generation_tokens_total"


def time(seconds):
    return at(hours=-12, seconds=seconds)


def office_hours():
    """Busy from 8 to 21, with a lunch break. The night's few requests are too short for the gauge."""
    chance = random.Random(1)
    for midnight in range(0, DAYS * DAY, DAY):
        yield (start := midnight + 2 * HOUR + 60 * chance.randrange(100) + 20), start + 2
        start, lunch = midnight + 8 * HOUR, midnight + 12 * HOUR
        while start < midnight + 21 * HOUR:
            yield start, (end := start + chance.randrange(20, 100))
            start = end + (chance.randrange(600, 2400) if start < lunch <= end + 5 else 5)


def as_pulled(values):
    series = PodSeries({}, np.array(SCRAPES) * 1000, np.array(values, float), Pod("prod", "ml", "any"), "")
    kept = thinned(Samples.of(TOKENS, [series]), 900_000, is_busy=np.zeros(len(values), bool))
    return zip((kept.times // 1000).tolist(), kept.values.tolist(), strict=True)


def rows(name, metric, samples):
    return [{"time": time(second), "pod": name, "name": metric, "value": float(value)} for second, value in samples]


@pytest.fixture(scope="module")
def goodspend(tmp_path_factory):
    starts, ends = zip(*office_hours(), strict=True)
    done = [bisect_right(ends, second) for second in SCRAPES]
    running = [(second, bisect_right(starts, second) - count) for second, count in zip(SCRAPES, done, strict=True)]
    quarters = list(zip(SCRAPES, done, strict=True))[::15]
    metrics = [
        *rows("chat-0", RUNNING, running),
        *rows("chat-0", TOKENS, as_pulled(done)),
        *rows("chat-0", "vllm:request_success_total", quarters),
        *rows("coarse-0", RUNNING, running[:1441]),
        *rows("coarse-0", TOKENS, quarters[:97]),
        *rows("uncounted-0", RUNNING, running[:1441]),
    ]
    hours = {"chat": 24 * DAYS, "logged": 24 * DAYS, "coarse": 24, "uncounted": 24}
    bill = [pod(f"{name}-0", 1, window=time(hour * HOUR)) for name in hours for hour in range(hours[name])]
    requests = [request(time(start), time(end), "logged-0") for start, end in zip(starts, ends, strict=True)]
    home = Home(tmp_path_factory.mktemp("metrics"))
    load(home, allocations=bill, metrics=metrics, requests=requests)
    return Goodspend(home)


@pytest.mark.parametrize("timeout", [300, 900, 1800, 3600, 14400])
def test_the_replay_is_within_its_margin_of_the_exact_one(goodspend, timeout):
    snapshot, load_s = open_snapshot(goodspend.home), 120
    sampled, logged = (keep_alive.history_of(snapshot, EVERYTHING, name) for name in ("chat", "logged"))
    margin = sampled.busy["margin_seconds"]
    assert margin == 240 and sampled.busy["requests"] == logged.busy["requests"]
    [estimate] = keep_alive.replay(sampled, [timeout], load_s, 1)
    exact, shorter = keep_alive.replay(logged, [timeout, timeout - margin], load_s, 1)
    assert 0 < exact["cold_starts"] <= estimate["cold_starts"] <= shorter["cold_starts"]
    doubtful = estimate["cold_starts"] - exact["cold_starts"]
    assert 0 <= (exact["saving"] - estimate["saving"]) * HOUR <= estimate["cold_starts"] * margin + doubtful * load_s
    assert estimate["saving"] == approx(exact["saving"], rel=0.05)


def test_nine_days_of_standby_get_a_recommendation(goodspend):
    [advice] = [row for row in goodspend.json("plan", "recommend") if "chat" in row["action"]]
    assert advice["action"].startswith("Release chat after")
    assert "gauge and token counters" in advice["trade_off"] and "assumed to take 10 min" in advice["trade_off"]
    # Of the 11 quiet hours of each night, two time-outs and two loads are still paid.
    assert 9.5 / 24 * 730 < advice["monthly_saving"] < 11 / 24 * 730


def test_only_time_outs_that_the_samples_can_show_are_replayed(goodspend):
    assert goodspend.json("plan", "keep-alive", "--workload", "coarse")[0]["timeout_s"] == 1800
    assert "gaps under 4 min" in goodspend("plan", "keep-alive", "--workload", "chat", "--timeouts", "30", code=1).err
    assert "token counters" in goodspend("plan", "keep-alive", "--workload", "uncounted", code=1).err
