"""How the data arrived never changes the result."""

import os
import random
from datetime import date

import pytest

from models.builder import pipeline, staleness
from models.core.home import Home
from models.operations import audit, writer
from tests.ledger.worlds import MINUTES, SETTINGS, minute, random_world
from tests.support.build import HOUR, at, batch, configure, costs, hold, load, pod, request
from tests.support.tables import contents

FIGURES = ("ledger", "bill_windows", "prewarms", "session_time", "coverage", "unmatched")
COVERS = {"covers_from": minute(0), "covers_to": minute(MINUTES)}


def batches_of(kind, rows):
    return batch(kind, rows, **(COVERS if kind == "requests" else {}))


@pytest.mark.parametrize("seed", range(2))
def test_order_splitting_reloading_and_undo_change_nothing(tmp_path, seed):
    chance, world = random.Random(seed), random_world(seed, clusters=4)
    at_once, piecemeal = Home(tmp_path / "at once"), Home(tmp_path / "piecemeal")
    for home in (at_once, piecemeal):
        configure(home, SETTINGS)
    writer.load(at_once, [batches_of(kind, rows) for kind, rows in vars(world).items()])

    pieces = [
        batches_of(kind, [row for row in rows if (row[column] < minute(120)) == is_early])
        for kind, column in (("allocations", "window_start"), ("requests", "start"), ("holds", "start"))
        for rows in [getattr(world, kind)]
        for is_early in (True, False)
    ]
    mistake = random_world(seed + 100, clusters=2)
    steps = chance.sample([*pieces, chance.choice(pieces)], k=len(pieces) + 1)
    for piece in steps[:3]:
        writer.load(piecemeal, [piece])
    wrong = writer.load(piecemeal, [batch(kind, rows, replace=True) for kind, rows in vars(mistake).items()])
    for piece in steps[3:]:
        writer.load(piecemeal, [type(piece)(**vars(piece) | {"replace": True})])
    for receipt in chance.sample(wrong, k=len(wrong)):
        writer.undo(piecemeal, receipt.id)

    assert contents(piecemeal, FIGURES) == contents(at_once, FIGURES)
    built_in_steps = contents(piecemeal)
    audit.rebuild(piecemeal)
    assert contents(piecemeal) == built_in_steps


@pytest.mark.parametrize("seed", range(int(os.environ.get("GOODSPEND_SEEDS", 1))))
def test_data_that_arrives_after_midnight_gives_what_a_full_rebuild_gives(home, seed):
    world, midnight = random_world(seed, clusters=12), at(hours=12)
    configure(home, SETTINGS)
    load(home, holds=world.holds, allocations=[row for row in world.allocations if row["window_start"] < midnight])
    late = [row for row in world.requests if row["start"] >= midnight + HOUR]
    arrivals = [
        batch("allocations", [row for row in world.allocations if row["window_start"] >= midnight + HOUR]),
        batch("requests", late, covers_from=midnight, covers_to=minute(MINUTES)),
    ]
    for arrival in random.Random(seed).sample(arrivals, k=2):
        writer.load(home, [arrival])
        built_in_steps = contents(home)
        audit.rebuild(home)
        assert contents(home) == built_in_steps


def test_days_built_one_by_one_equal_days_built_together(home, monkeypatch):
    configure(home, '[workloads."*"]\nsession_timeout_s = 86400\n')  # which reaches into the days with no input
    worlds = [random_world(7 + days, clusters=3).moved(days) for days in (-2, 2)]  # the first ends October
    load(home, **{kind: [row for world in worlds for row in vars(world)[kind]] for kind in vars(worlds[0])})
    together = contents(home)
    monkeypatch.setattr(staleness, "batches", lambda days, *_: [[day] for day in sorted(days)])
    audit.rebuild(home)
    assert contents(home) == together


@pytest.mark.parametrize(
    ("first_live_day", "expected"),
    [
        (date.max, "10-30 | 11-01 11-02 | 11-05 | 11-09 | 03-01"),
        (date.min, "10-30 11-01 11-02 11-05 | 11-09 | 03-01"),
        (date(2026, 11, 1), "10-30 | 11-01 11-02 11-05 | 11-09 | 03-01"),
    ],
)
def test_a_batch_never_takes_in_a_day_that_is_up_to_date(first_live_day, expected):
    stale = [date(2026, 10, 30), *(date(2026, 11, day) for day in (1, 2, 5, 9)), date(2027, 3, 1)]
    batches = staleness.batches(stale, dict.fromkeys([*stale, date(2026, 11, 7)], 1), first_live_day)
    assert " | ".join(" ".join(f"{day:%m-%d}" for day in days) for days in batches) == expected


def test_a_request_days_later_turns_a_long_prewarm_into_a_hit(home):
    load(
        home,
        allocations=[pod(cost=1, window=at(days=day)) for day in (0, 9)],
        holds=[hold("prewarm", at(0), at(days=9, minutes=30), team="a")],
    )
    assert costs(home, "state")["prewarm_open"] == 1.5
    load(home, requests=[request(at(days=9, minutes=30), at(days=9, minutes=60), team="a")])
    assert costs(home, "state") == {"prewarm_hit": 1.5, "serving": 0.5}


@pytest.mark.parametrize("minutes_past_midnight", [0, 10])
def test_listening_later_in_the_day_settles_a_prewarm_from_the_day_before(home, minutes_past_midnight):
    guess = hold("prewarm", at(30, hours=11), at(minutes_past_midnight, hours=12), team="a")
    load(home, allocations=[pod(cost=6, window=at(hours=hour)) for hour in (11, 12, 20)], holds=[guess])
    cost = 3 + minutes_past_midnight / 10
    assert costs(home, "state")["prewarm_open"] == cost
    quiet_day = {"covers_from": at(hours=12), "covers_to": at(hours=36)}
    writer.load(home, [batch("requests", [request(at(hours=20), at(10, hours=20))], **quiet_day)])
    assert costs(home, "state")["prewarm_miss"] == cost


def test_a_hold_that_moves_leaves_its_old_day(home):
    bill = [pod(cost=6, window=at(days=day)) for day in (0, 20)]
    load(home, allocations=bill, holds=[hold("load", at(0), at(10), hold_id="h")])
    [moved] = load(home, holds=[hold("load", at(days=20), at(20, days=20), hold_id="h")])
    assert (moved.added, moved.replaced) == (0, 1)
    assert costs(home, "state")["cold_start"] == 2
    writer.undo(home, moved.id)
    assert costs(home, "state")["cold_start"] == 1


@pytest.mark.parametrize("seed", range(2))
def test_a_small_warehouse_is_built_to_the_same_tables_as_a_large_one(home, monkeypatch, seed):
    configure(home, SETTINGS)
    load(home, **vars(random_world(seed, clusters=6)))
    as_small = contents(home)
    monkeypatch.setattr(pipeline, "FEW_ROWS", 0)
    audit.rebuild(home)
    assert contents(home) == as_small
