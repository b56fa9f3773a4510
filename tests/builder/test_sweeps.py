"""A new hour sweeps only the windows that it changes, and the result is that of sweeping them all."""

import os
import random
from collections import defaultdict
from datetime import UTC

import pytest

from ingest.intake import read_file
from models.builder.draft import Draft
from models.operations import audit, writer
from models.operations.current import open_snapshot
from tests.ledger.worlds import SETTINGS, random_world
from tests.support.build import HOUR, NOON, at, batch, configure, costs, hold, load, pod, request
from tests.support.tables import contents
from tests.telemetry.test_metrics_evidence import FINISHED, GENERATED, RUNNING
from tests.traces.spans import ENGINE, agent, engine, saved, tool

MINUTE = HOUR / 60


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


ZONES = {"UTC": 0, "Asia/Kolkata": -5, "America/Los_Angeles": 8}
"""With the hours by which a random world must move to cross midnight there."""


@pytest.mark.parametrize("seed", range(int(os.environ.get("GOODSPEND_SEEDS", 3))))
def test_a_random_fleet_loaded_in_pieces_is_as_if_built_at_once(home, seed):
    zone, hours = [*ZONES.items()][seed % 3]
    configure(home, f'timezone = "{zone}"\n{SETTINGS}[workloads."c0*"]\nsession_timeout_s = 900\n')
    world, chance = random_world(seed, clusters=4).moved(hours / 24), random.Random(seed)
    inputs, first = vars(world) | telemetry(world, chance), world.allocations[0]["window_start"]
    traced = [world.requests.pop() for _ in range(len(world.requests) // 3)]
    inputs["spans"] = [{"end": row["end"], "span": one} for row in traced for one in spans_of(row, chance)]
    pieces = [defaultdict(list) for _ in range(6)]
    for kind, rows in inputs.items():
        delays = [chance.choice([0, 0, 1, 2]) for _ in range(5)]
        for row in rows:
            due = ((row.get("window_start") or row.get("time") or row["end"]) - first) // HOUR
            is_straggler = kind in ("requests", "holds", "spans") and chance.random() < 0.1
            pieces[min(due + delays[due] + 2 * is_straggler, 5)][kind].append(row)
    loaded = []
    for number, piece in enumerate(filter(None, pieces)):
        spans = [row["span"] for row in piece.pop("spans", ())]
        files = [read_file(saved(home, spans), "requests", home.settings())] if spans else []
        loaded += writer.load(home, [*map(batch, piece, piece.values()), *files])
        if number == 3:
            writer.undo(home, chance.choice(loaded).id)
    assert_same_as_rebuilt(home)


def telemetry(world, chance):
    """Lives that differ a little from the bill, and the samples of some pods' engines and start-ups."""
    lives, metrics = [], []
    for row in (row for row in world.allocations if row["gpu_hours"]):
        own = {name: row[name] for name in ("cluster", "namespace", "pod")}
        start, end = row["start"] + chance.choice([0, 0, 2]) * MINUTE, row["end"] - chance.choice([0, 0, 3]) * MINUTE
        life = own | {"uid": row["pod"], "node": row["node"], "gpus": 0.0, "start": start, "end": end}
        life["ran_at"] = start + chance.choice([0, 0, 0, 6]) * MINUTE
        for hour in range((row["window_end"] - row["window_start"]) // HOUR):
            since = row["window_start"] + hour * HOUR
            lives.append(life | {"window_start": since, "window_end": since + HOUR})
        rate, ready = chance.choice([0, 0, 1]), start + chance.choice([4, 40, 70]) * MINUTE
        for step in range((end - start) // MINUTE // 3 * chance.choice([0, 1, 1])):
            time = start + (3 * step + 1) * MINUTE
            values = {RUNNING: rate * (step % 2), GENERATED: rate * step, FINISHED: rate * (step // 8)}
            values["kube_pod_status_scheduled_time"] = start.replace(tzinfo=UTC).timestamp()
            if time > ready:
                values["kube_pod_status_ready_time"] = ready.replace(tzinfo=UTC).timestamp()
            metrics += [own | {"time": time, "name": name, "value": float(one)} for name, one in values.items()]
    return {"lives": lives, "metrics": metrics}


def spans_of(row, chance):
    """An agent's span, and below it the engine's for the request and a tool's that follows."""
    start, end = ((row[name] - NOON).total_seconds() for name in ("start", "end"))
    trace, names = chance.getrandbits(64), {"session.id": row["session_id"]}
    yield agent(1, names, trace=trace, start=start, end=end + 600)
    on_pod = ENGINE | {"k8s.pod.name": row["pod"]}
    yield engine(2, row["request_id"], trace=trace, under=1, start=start, end=end, resource=on_pod)
    yield tool(3, trace=trace, under=1, start=end, end=end + 600)
