import random
from datetime import timedelta

import pytest

from models.core.filters import EVERYTHING, Filters
from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from models.planning import keep_alive
from tests.support.build import at, batch, hold, pod, request
from tests.support.cli import Goodspend

GPUS_AND_PRICE = {"busy-0": (1, 3.6), "busy-1": (4, 18.0)}
HOURS = range(9, 39)  # 21:00 on Monday to 03:00 on Wednesday


def random_requests():
    """Bursts, ties and overlaps, with silences that run over hours and midnights."""
    chance, rows = random.Random(7), []
    for name in GPUS_AND_PRICE:
        second = 9 * 3600 + chance.randint(0, 600)
        while second < 38.5 * 3600:
            rows.append(request(at(seconds=second), at(seconds=second + chance.choice([0, 0.5, 2, 40, 900])), name))
            second += chance.choices([0, 2, 2.5, 3, 30, 32, 32.001, 302, 2000, 15000], [9] * 8 + [3, 0.5])[0]
    return [*rows, request(at(hours=11, minutes=59), at(hours=12, minutes=1), "busy-0")]


REQUESTS = random_requests()


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("keep-alive"))
    bill = [
        pod(name, price, gpus=gpus, window=at(hours=hour))
        for name, (gpus, price) in GPUS_AND_PRICE.items()
        for hour in HOURS
    ]
    bill += [pod(name, window=at(hours=hour)) for name in ("agent-0", "patchy-0", "mute-0") for hour in range(3)]
    bill += [pod("away-0", window=at(hours=hour)) for hour in (0, 2)]
    turn = [request(at(seconds=a), at(seconds=b), "agent-0") for a, b in ((60, 60.2), (62.7, 63.7))]
    holds = [hold("session", at(1), at(seconds=63.7), "agent-0")]
    holds += [hold("load", at(10 * n), at(10 * n, seconds=s), "agent-0") for n, s in enumerate((20, 30, 90))]
    writer.load(
        home,
        [
            batch("allocations", bill),
            batch("holds", holds),
            batch("requests", REQUESTS),
            batch("requests", [*turn, request(at(50), at(51), "away-0"), request(at(130), at(131), "away-0")]),
            # Two files, with an hour between them in which nobody was listening.
            batch("requests", [request(at(10), at(11), "patchy-0"), request(at(21), at(22), "patchy-0")]),
            batch("requests", [request(at(130), at(131), "patchy-0")]),
        ],
    )
    return Goodspend(home)


def replayed(cli, workload, timeouts, *more):
    return cli.json("plan", "keep-alive", "--workload", workload, "--timeouts", timeouts, *more)


def brute_force(timeout, load):
    cold_starts = gpu_hours = cost = 0
    for name, (gpus, price) in GPUS_AND_PRICE.items():
        spans = sorted((row["start"], row["end"]) for row in REQUESTS if row["pod"] == name)
        billed, free_from = timedelta(), spans[0][0]
        for start, end in spans:
            if start - free_from > timedelta(seconds=timeout):
                cold_starts += 1
                billed, free_from = billed + timedelta(seconds=timeout + load), start
            billed, free_from = billed + max(end - free_from, timedelta()), max(end, free_from)
        gpu_hours += gpus * billed.total_seconds() / 3600
        cost += price * billed.total_seconds() / 3600
    return {
        "cold_starts": cold_starts,
        "added_wait_s": cold_starts * load,
        "gpu_hours": gpu_hours,
        "cost": cost,
    }


def test_the_replay_matches_a_brute_force_across_hours_and_days(cli):
    timeouts = [0, 0.5, 2, 2.5, 30, 32, 300, 1999, 3600, 100_000]
    rows = replayed(cli, "busy", ",".join(map(str, timeouts)), "--load-seconds", 45)
    assert [row["timeout_s"] for row in rows] == timeouts
    for row in rows:
        expected = brute_force(row["timeout_s"], 45)
        assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-7)
    assert rows[-2]["cold_starts"] > 0
    assert rows[-1]["saving"] == pytest.approx(0, abs=1e-6)


def seconds(row):
    return (row["start"] - at()).total_seconds(), (row["end"] - at()).total_seconds()


def joining(spans, timeout, load):
    """The requests that arrive during a load which an earlier one began, after the whole workload was quiet."""
    waiting, free_from, ready = 0, spans[0][0], spans[0][0]
    for start, end in spans:
        if start - free_from > timeout:
            ready = start + load
        elif start < ready:
            waiting += 1
        free_from = max(end, free_from)
    return waiting


def test_requests_that_arrive_during_a_load_wait_too(home):
    chance = random.Random(3)
    starts = {
        "batches": [hour * 3600 + 7 * hour + second / 4 for hour in range(12) for second in range(200)],
        "steady": sorted(chance.uniform(0, 43_000) for _ in range(1500)),
        "daytime": [*range(0, 20_000, 2500), *range(25_000, 43_000, 6)],
    }
    bill = [pod(f"{name}-0", window=at(hours=hour)) for name in starts for hour in range(12)]
    rows = [request(at(seconds=s), at(seconds=s + 1), f"{name}-0") for name in starts for s in starts[name]]
    writer.load(home, [batch("allocations", bill), batch("requests", rows)])
    for name, own in starts.items():
        history = keep_alive.history_of(open_snapshot(home), EVERYTHING, name)
        for load_s in (120, 600):
            for row in keep_alive.replay(history, [60, 120, 900], load_s, 0.01):
                joined = joining([(start, start + 1) for start in own], row["timeout_s"], load_s)
                exact = (row["cold_starts"] + joined) / len(own)
                assert row["cold_share"] == pytest.approx(exact, rel=0.05), (name, load_s, row)
                assert row["meets_target"] == (exact <= 0.01)


def test_holding_is_right_for_an_agents_turn(cli):
    result = cli("plan", "keep-alive", "--workload", "prod/ml/agent", "--timeouts", "1,5", "--format", "csv")
    assert len(result.out.splitlines()) == 3
    assert "Keep holding" in result.err
    assert "a load of 30 s is 8.1 times a typical session (3.7 s)" in result.err
    assert "Limited data: only 1 gap " in result.err
    released, held = replayed(cli, "agent", "1,5")
    assert (released["cost"], released["added_wait_s"]) == (pytest.approx((1.2 + 1 + 30) / 1000), 30)
    assert (held["cost"], held["cold_starts"]) == (pytest.approx(3.7 / 1000), 0)


def test_a_gap_that_was_not_covered_is_unknown(cli):
    [row] = replayed(cli, "patchy", "60", "--load-seconds", 30)
    assert (row["cold_starts"], row["cost"]) == (1, pytest.approx((180 + 60 + 30) / 1000))
    assert "Left out: 1 gap " in cli("plan", "keep-alive", "--workload", "patchy", "--load-seconds", 30).err


def test_time_in_which_the_pod_was_away_is_no_saving(cli):
    history = keep_alive.history_of(open_snapshot(cli.home), EVERYTHING, "away")
    assert history.today == pytest.approx({"cold_starts": 1, "gpu_hours": 21 / 60, "cost": 21 * 0.06})
    [row] = keep_alive.replay(history, [7200], 30, 1)
    assert row["saving"] == pytest.approx(-3.6)


def test_a_period_keeps_its_own_days(cli):
    tuesday = at(days=1).date()
    history = keep_alive.history_of(open_snapshot(cli.home), Filters(tuesday, tuesday), "busy")
    assert history.busy["requests"] == sum(row["start"].date() == tuesday for row in REQUESTS)


def test_the_cheapest_time_out_must_meet_the_target(cli):
    history = keep_alive.history_of(open_snapshot(cli.home), EVERYTHING, "busy")
    spans = sorted(map(seconds, REQUESTS))
    for target in (0.03, 0.1):
        tried = {timeout: brute_force(timeout, 45) for timeout in keep_alive.TIMEOUTS}
        waiting = {timeout: row["cold_starts"] + joining(spans, timeout, 45) for timeout, row in tried.items()}
        allowed = [timeout for timeout in tried if waiting[timeout] <= target * len(REQUESTS)]
        best = keep_alive.cheapest(keep_alive.replay(history, keep_alive.TIMEOUTS, 45, target))
        assert best["timeout_s"] == min(allowed, key=lambda timeout: tried[timeout]["cost"])
    # Requests of 15 minutes hide which pauses were gaps, so the estimate is high.
    for row in keep_alive.replay(history, keep_alive.TIMEOUTS, 45, 1):
        assert round(row["cold_share"] * len(REQUESTS)) >= waiting[row["timeout_s"]]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["agnet"], 1, "Did you mean prod/ml/agent"),
        (["mute"], 1, "no request records"),
        (["busy"], 1, "--load-seconds"),
        (["agent", "--timeouts", "soon"], 2, "30,300"),
        (["agent", "--timeouts", "-5"], 1, "not a usable time-out"),
        (["agent", "--timeouts", "nan"], 1, "not a usable time-out"),
        (["agent", "--timeouts", "30.5"], 1, "whole seconds"),
        (["agent", "--load-seconds", "inf"], 1, "load time"),
    ],
)
def test_refusals(cli, arguments, code, message):
    result = cli("plan", "keep-alive", "--workload", *arguments, code=code)
    assert message in result.err
    assert not result.out
