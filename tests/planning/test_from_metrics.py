"""Advice from metrics alone, against the same synthetic traffic as request records. A pod costs 1 an hour."""

import random
from bisect import bisect_right

import numpy as np
import pytest
from pytest import approx

from ingest.sources.prometheus.labels import Pod, PodSeries
from ingest.sources.prometheus.samples import Samples, downsampled
from models.core.filters import EVERYTHING
from models.core.home import Home
from models.operations.current import open_snapshot
from models.planning import keep_alive
from tests.support.build import at, load, pod, request
from tests.support.cli import Goodspend
from tests.support.pages import open_page, words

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
    kept = downsampled(Samples.of(TOKENS, [series]), 900_000, is_busy=np.zeros(len(values), bool))
    return zip((kept.times // 1000).tolist(), kept.values.tolist(), strict=True)


def rows(name, metric, samples):
    return [{"time": time(second), "pod": name, "name": metric, "value": float(value)} for second, value in samples]


def fleet(name, rate_of):
    """Four replicas for a week. `rate_of(replica, minute)` is in requests a minute, of 300 tokens in and 60 out."""
    minutes = range(0, 7 * 1440 + 1, 5)
    for replica in range(4):
        rates = [rate_of(replica, minute) for minute in minutes]
        done, seconds = np.cumsum(rates) * 5, [minute * 60 for minute in minutes]
        for metric, values in {
            RUNNING: [rate / 5 for rate in rates],
            "vllm:num_requests_waiting": [3 * (rate > 100) for rate in rates],
            "vllm:kv_cache_usage_perc": [rate / 200 for rate in rates],
            "vllm:request_success_total": done,
            "vllm:prompt_tokens_total": done * 300,
            TOKENS: done * 60,
        }.items():
            yield from rows(f"{name}-{replica}", metric, zip(seconds, values, strict=True))


def one_takes_all(replica, minute):
    """For half an hour one replica takes all 40 requests a minute."""
    return (40 if replica == 0 else 0) if 600 < minute <= 630 else 10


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
        *fleet("roomy", one_takes_all),
        *fleet("even", lambda replica, minute: 10),
        *fleet("queued", lambda replica, minute: 120 if replica == 0 and 600 < minute <= 615 else 10),
    ]
    hours = {"chat": 24 * DAYS, "logged": 24 * DAYS, "coarse": 24, "uncounted": 24}
    bill = [pod(f"{name}-0", 1, window=time(hour * HOUR)) for name in hours for hour in range(hours[name])]
    for name in ("roomy", "even", "queued"):
        labels = f'{{"team": "ml", "service": "{name}"}}'
        bill += [pod(f"{name}-{n}", 1, window=time(h * HOUR), labels=labels) for n in range(4) for h in range(24 * 7)]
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
    assert exact["cold_share"] <= estimate["cold_share"] <= 1.5 * exact["cold_share"]


def test_nine_days_of_standby_get_a_recommendation(goodspend):
    [advice] = goodspend.json("plan", "recommend")  # roomy's one quiet half hour is no pattern
    assert advice["action"].startswith("Release chat after")
    assert "gauge and token counters" in advice["trade_off"] and "assumed to take 10 min" in advice["trade_off"]
    assert "% of requests would start a load." in advice["trade_off"]  # how many more would wait is unknown
    # Of the 11 quiet hours of each night, two time-outs and two loads are still paid.
    assert 9.5 / 24 * 730 < advice["monthly_saving"] < 11 / 24 * 730


def test_only_time_outs_that_the_samples_can_show_are_replayed(goodspend):
    assert goodspend.json("plan", "keep-alive", "--workload", "coarse")[0]["timeout_s"] == 1800
    assert "gaps under 4 min" in goodspend("plan", "keep-alive", "--workload", "chat", "--timeouts", "30", code=1).err
    assert "token counters" in goodspend("plan", "keep-alive", "--workload", "uncounted", code=1).err


def test_busy_is_not_full(goodspend):
    found = {row["workload"].removeprefix("prod/ml/"): row for row in goodspend.json("report", "serving")}
    roomy = found["roomy"]
    assert roomy["busy_share"] > 0.99
    assert [roomy["load_share"], roomy["mean_concurrency"], roomy["kv_cache_use"]] == approx([0.25, 2, 0.05])
    # A rate that was reached only with a queue proves nothing, and neither does one with no gauge of the queue.
    assert [found[name]["load_share"] for name in ("even", "queued", "chat")] == [approx(1), approx(1), None]


def test_fewer_replicas_where_history_proves_it_and_else_a_load_test(goodspend):
    week = ("--to", time(6 * DAY).date())
    [cut] = [row for row in goodspend.json("plan", "recommend", *week) if row["planner"] == "capacity"]
    # The peak of 40 and a fifth more needs two replicas that carry 40 each, and there is one spare.
    assert (cut["action"], cut["monthly_saving"]) == ("Resize roomy: 4 → 3 replicas", approx(730))
    # Two replicas must carry 48 a minute between them.
    notes = " ".join(goodspend("plan", "recommend", *week).err.split())
    assert "even: Its history does not prove" in notes
    assert "at 0.4 requests a second, of 300 input and 60 output tokens" in notes
    days = [str(time(day * DAY).date()) for day in (0, 6)]
    assert "3 are enough" in words(open_page(goodspend.home, "plan_capacity", period="Custom", days=days))
    assert "Under 7 days" in goodspend("plan", "capacity", "--workload", "roomy", "--to", time(DAY).date()).err
