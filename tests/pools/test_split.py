"""How request records divide a shared pool. Each workload is one synthetic case, in one home."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from models.core.home import Home
from tests.support.build import at, configure, costs, load, pod, request
from tests.support.cli import Goodspend

SETTINGS = '[policy]\nstandby = "consumers"\n[workloads."tokens-*"]\nsplit = "tokens"\n'
RANDOM = [f"{split}-random{number}" for split in ("seconds", "tokens") for number in range(12)]


def run(name, start, end, team, tokens=(None, None, None), **other):
    counts = dict(zip(("input_tokens", "cached_input_tokens", "output_tokens"), tokens, strict=True))
    return request(at(start), at(end), f"{name}-0", team=team, **counts, **other)


def engine(name, requests, tokens=None):
    """Busy all hour."""
    totals = {"request_success_total": requests}
    totals |= {"prompt_tokens_total": tokens, "generation_tokens_total": 0} if tokens else {}
    samples = [(minute, "num_requests_running", 1) for minute in range(0, 61, 5)]
    samples += [(minute, key, 5000 + total * minute // 60) for key, total in totals.items() for minute in (0, 60)]
    return [{"time": at(m), "pod": f"{name}-0", "name": f"vllm:{key}", "value": float(v)} for m, key, v in samples]


def random_case(name):
    """Its records, and how many requests its engine counted."""
    chance, records = random.Random(name), []
    for number in range(chance.randint(2, 9)):
        start, given = chance.randrange(30), chance.randint(100, 900)
        tokens = (given, chance.choice([None, chance.randint(0, given)]), chance.randint(0, 99))
        tokens = tokens if number == 0 or chance.random() < 0.7 else (None, None, None)
        wait = 60_000.0 * chance.randrange(5)
        records.append(run(name, start, start + chance.randint(5, 29), chance.choice("abc"), tokens, queue_ms=wait))
    return records, len(records) * chance.choice([2, 3, 7])


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("split"))
    requests = [
        run("queued", 0, 28.5, "batch"),
        run("queued", 0, 30, "chat", queue_ms=1_710_000.0),
        *(run("first", minute, minute + 1, "search") for minute in range(0, 60, 10)),
        *(run("heavy", minute, minute + 1, "search", (500, None, 0)) for minute in range(0, 60, 10)),
        *(run("sampled", minute, minute + 1, "search", is_sampled=True) for minute in range(0, 60, 10)),
        run("tokens-gap", 0, 10, "rag", (30_000, None, 0)),
        run("tokens-gap", 10, 40, "chat", (2000, None, 2000)),
        run("tokens-gap", 40, 50, "aborted"),
        run("tokens-cache", 0, 10, "cached", (1_000_000, 900_000, 0)),
        run("tokens-cache", 10, 20, "fresh", (760_000, None, 0)),
    ]
    metrics = [*engine("first", 60), *engine("heavy", 60, tokens=12_000), *engine("sampled", 60)]
    for name in RANDOM:
        records, counted = random_case(name)
        requests, metrics = requests + records, metrics + engine(name, counted)
    configure(home, SETTINGS)
    load(
        home,
        allocations=[pod(name, 60) for name in {one["pod"] for one in requests}],
        requests=requests,
        metrics=metrics,
    )
    return home


def paid(home, name):
    found = costs(home, "workload", "team")
    return {team: cost for (workload, team), cost in found.items() if workload == f"prod/ml/{name}"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("queued", {"batch": 57, "chat": 3}),
        ("first", {"search": 6, "ml": 54}),
        ("heavy", {"search": 15, "ml": 45}),
        ("sampled", {"search": 60}),
        ("tokens-gap", {"rag": 36, "chat": 12, "aborted": 12}),
        ("tokens-cache", {"cached": 12, "fresh": 48}),
    ],
)
def test_a_worked_case(home, name, expected):
    assert paid(home, name) == pytest.approx(expected)


def test_partial_records_equal_a_count_in_fractions(home):
    for name in RANDOM:
        records, counted = random_case(name)
        seconds = [(one["end"] - one["start"]).seconds - Fraction(one["queue_ms"]) / 1000 for one in records]
        tokens = [
            one["input_tokens"]
            and one["input_tokens"] - Fraction(9, 10) * (one["cached_input_tokens"] or 0) + 4 * one["output_tokens"]
            for one in records
        ]
        rate = sum(filter(None, tokens)) / sum(time for time, count in zip(seconds, tokens, strict=True) if count)
        by_tokens = [count or time * rate for time, count in zip(seconds, tokens, strict=True)]
        weights = by_tokens if name.startswith("tokens") else seconds
        recorded = Fraction(len(records), counted)
        expected = Counter(ml=60 * (1 - recorded))
        for one, weight in zip(records, weights, strict=True):
            expected[one["team"]] += 60 * recorded * weight / sum(weights)
        assert paid(home, name) == pytest.approx({team: float(cost) for team, cost in expected.items()}), name


def test_why_names_the_split_and_what_was_unrecorded(home):
    why = Goodspend(home)
    assert "tokens-cache was split by weighted tokens on 1 day" in why("month", "why", "2026-11", "--team", "fresh").err
    notes = why("month", "why", "2026-11", "--team", "ml", "--workload", "first").err
    assert "owner: unrecorded" in notes and "split by seconds in flight" in notes and "only part" in notes
