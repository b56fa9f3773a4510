"""A new hour sweeps only the windows that it changes, and the result is that of sweeping them all."""

import random

import pytest

from models.builder.draft import Draft
from models.operations import audit, writer
from models.operations.current import open_snapshot
from tests.ledger.worlds import SETTINGS, random_world
from tests.support.build import at, batch, configure, costs, hold, load, pod, request
from tests.support.tables import contents


@pytest.fixture
def swept(monkeypatch):
    """For each pass over the requests from now on, the hours whose requests it read."""
    passes, run = [], Draft.run

    def noting(draft, step):
        run(draft, step)
        if step.table == "request_windows":
            passes.append({hour for (hour,) in draft.execute("select hour(start) from request_windows").fetchall()})

    monkeypatch.setattr(Draft, "run", noting)
    return passes


def hour(number, **when):
    """A pod that costs 6, and serves for 10 minutes and then for 5."""
    times = [(at(start, hours=number, **when), at(end, hours=number, **when)) for start, end in ((5, 15), (30, 35))]
    requests = [request(*one, team="web", ttft_ms=100.0 + number, input_tokens=10, output_tokens=5) for one in times]
    return {"allocations": [pod(cost=6, window=at(hours=number, **when))], "requests": requests}


def assert_same_as_rebuilt(home):
    built_in_steps = contents(home)
    audit.rebuild(home)
    assert contents(home) == built_in_steps


def test_a_new_hour_reads_only_its_own_requests(home, swept):
    for number in range(3):
        load(home, **hour(number))
    assert swept == [{12}, {13}, {14}]
    assert costs(home, "state") == pytest.approx({"serving": 3 * 1.5, "standby": 3 * 4.5})
    assert_same_as_rebuilt(home)


def test_a_late_request_or_hold_and_its_undo_sweep_their_hour_again(home, swept):
    load(home, **hour(0))
    load(home, **hour(1))
    [late] = load(home, requests=[request(at(40), at(50))])
    load(home, holds=[hold("load", at(20, hours=1), at(25, hours=1))])
    assert costs(home, "state") == pytest.approx({"serving": 4, "cold_start": 0.5, "standby": 7.5})
    writer.undo(home, late.id)
    assert swept[2:] == [{12}, {13}, {12}]
    assert costs(home, "state") == pytest.approx({"serving": 3, "cold_start": 0.5, "standby": 8.5})
    assert_same_as_rebuilt(home)


def test_a_record_that_moves_a_request_out_of_an_hour_changes_that_hour(home):
    bill = [pod(cost=6, window=at(hours=number)) for number in range(2)]
    load(home, allocations=bill, requests=[request(at(5), at(15)), request(at(50), at(70), request_id="x")])
    load(home, requests=[request(at(65), at(70), request_id="x")])
    assert costs(home, "state") == pytest.approx({"serving": 1.5, "standby": 10.5})


def test_a_window_whose_evidence_changes_is_swept_after_all(home, swept):
    first = hour(0)
    writer.load(
        home, [batch("allocations", first["allocations"]), batch("requests", first["requests"], is_partial=True)]
    )
    assert costs(home, "state") == pytest.approx({"unmeasured": 6})
    later = hour(1)
    covering = batch("requests", later["requests"], covers_from=at(0), covers_to=at(hours=2))
    writer.load(home, [batch("allocations", later["allocations"]), covering])
    assert swept[1:] == [{13}, {12, 13}]
    assert costs(home, "state") == pytest.approx({"serving": 3, "standby": 9})
    assert_same_as_rebuilt(home)


def test_only_the_latest_days_are_kept_for_reuse(home):
    for day in range(5):
        load(home, **hour(0, days=day))
    assert sorted(open_snapshot(home).manifest.tables["sweeps"]) == ["2026-11-04", "2026-11-05", "2026-11-06"]


@pytest.mark.parametrize("seed", range(3))
def test_a_random_fleet_loaded_in_pieces_is_as_if_built_at_once(home, seed):
    configure(home, SETTINGS)
    inputs, chance, pieces = vars(random_world(seed, clusters=4)), random.Random(seed), [{} for _ in range(4)]
    for kind, rows in inputs.items():
        for row in rows:
            late = kind != "allocations" and chance.random() < 0.1
            pieces[chance.randrange(1, 4) if late else 0].setdefault(kind, []).append(row)
    for piece in pieces:
        load(home, **piece)
    assert_same_as_rebuilt(home)
