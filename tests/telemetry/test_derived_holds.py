"""Holds that nobody declared. Every pod costs 3.60 an hour, so a minute is 0.06."""

import json
import subprocess
import sys
from datetime import UTC, timedelta
from pathlib import Path

import pytest
from pytest import approx

from ingest.intake import read_file
from models.core.days import now
from models.core.errors import Refused
from models.core.home import Home
from models.core.settings import Settings
from models.operations import writer
from models.operations.current import open_snapshot
from models.reports.prewarms import suspected_prewarms
from tests.lives.test_late_lives import life
from tests.support.build import at, batch, configure, costs, hold, load, pod, request
from tests.telemetry.test_metrics_evidence import GENERATED, scraped

SETTINGS = """
policy.preemption = "preemptor"
[workloads]
"chat*" = { session_timeout_s = 300 }
"prod/ml/train*" = { checkpoint_s = 60 }
"prod/ml/train-big" = { checkpoint_s = 240 }
"""


def event(name, message="Preempted by pod 1f0e on node n1", **other):
    victim = {"kind": "Pod", "namespace": "ml", "name": name, "uid": f"uid-{name}"}
    found = {"apiVersion": "v1", "kind": "Event", "reason": "Preempted", "involvedObject": victim}
    return found | {"message": message, "eventTime": None, "firstTimestamp": "2026-11-02T12:10:00Z"} | other


def events_file(folder, *events):
    (file := folder / "events.json").write_text(json.dumps({"apiVersion": "v1", "items": events}, indent=4))
    return file


def brief(name, start, end, hours=0):
    return pod(name, (end - start) * 0.06, window=at(hours=hours), start=at(start), end=at(end))


def started(name):
    """Scheduled at 12:01 and ready at 12:08, and once more at 12:40."""

    def unix(minute):
        return at(minute).replace(tzinfo=UTC).timestamp()

    return scraped(name, unix(1), range(2, 60), "kube_pod_status_scheduled_time") + scraped(
        name, lambda m: unix(8 if m < 40 else 40), range(8, 60), "kube_pod_status_ready_time"
    )


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    configure(home, SETTINGS)
    events = events_file(
        home.path,
        event("train-big-0", related={"kind": "Pod", "namespace": "ml", "name": "urgent-0"}),
        event("train-old-0", "Preempted by ml/urgent-0 on node n1"),
        event("train-uid-0"),
        event("train-told-0"),
        event("untimed-0"),
        event("train-uid-0", reason="Pulled"),
    )
    whole = ["chat-0", "chat2-0", "train-big-0", "train-old-0", "train-uid-0", "train-told-0", "always-0"]
    allocations = [
        *map(pod, whole),
        *map(pod, ("slow-0", "told-0")),
        pod("urgent-0", labels='{"team": "Trading"}'),
        *(pod("chat3-0", window=at(hours=hours)) for hours in (11, 12)),
        *(brief(name, 10, 30) for name in ("wasted-0", "served-0", "quick-0", "declared-0", "unseen-0")),
        brief("again-0", 40, 60),
        brief("again-0", 60, 65, hours=1),
        pod("always-0", window=at(hours=1)),
        brief("overnight-0", 710, 720, hours=11),
        brief("overnight-0", 720, 730, hours=12),
    ]
    requests = [
        request(at(0), at(1), "chat-0", session_id="a", team="search"),
        request(at(4), at(5), "chat-0", session_id="a", team="search"),
        request(at(30), at(31), "chat-0", session_id="a", team="search"),
        request(at(50), at(51), "chat-0"),
        request(at(0), at(1), "chat2-0", session_id="a"),
        request(at(717), at(718), "chat3-0", session_id="a"),
        request(at(770), at(771), "chat3-0"),
    ]
    holds = [
        hold("session", at(0), at(3), "chat2-0", session_id="a"),
        hold("preemption", at(9), at(12), "train-told-0"),
        hold("load", at(0), at(5), "told-0"),
        hold("prewarm", at(10), at(30), "declared-0"),
    ]
    metrics = [
        *scraped("always-0", 0, range(121)),
        *(row for name in ("wasted-0", "quick-0", "declared-0") for row in scraped(name, 0, range(18, 31))),
        *scraped("quick-0", lambda m: 50 * (m > 20), range(18, 31), GENERATED),
        *scraped("served-0", lambda m: m == 20, range(18, 31)),
        *started("slow-0"),
        *started("told-0"),
        *scraped("again-0", 0, range(42, 66)),
        *scraped("overnight-0", 0, range(712, 731)),
    ]
    kinds = {"allocations": allocations, "requests": requests, "holds": holds, "metrics": metrics}
    writer.load(home, [*map(batch, kinds, kinds.values()), read_file(events, "holds", home.settings())])
    return home


def minutes(home, state, *by):
    lines = costs(home, "state", "pod", *by)
    return {key[1:] if by else key[1]: cost / 0.06 for key, cost in lines.items() if key[0] == state}


def test_a_session_keeps_its_pod_until_the_time_out_and_yields_to_a_declared_hold(built):
    assert minutes(built, "session_hold", "team") == approx(
        {("chat-0", "search"): 3 + 5 + 5, ("chat2-0", "ml"): 2, ("chat3-0", "ml"): 5}
    )
    flags = open_snapshot(built).select("select distinct pod, derived from hold_days where kind = 'session'")
    assert {row["pod"]: row["derived"] for row in flags} == {
        "chat-0": True,
        "chat2-0": False,
        "chat3-0": True,
    }


def test_a_preemption_takes_the_checkpoint_time_and_bills_the_preemptors_owner(built):
    assert minutes(built, "preemption", "team") == approx(
        {
            ("train-big-0", "Trading"): 4,
            ("train-old-0", "Trading"): 1,
            ("train-uid-0", "ml"): 1,
            ("train-told-0", "ml"): 3,
        }
    )


def test_a_files_scheduled_and_ready_times_give_a_load_unless_one_is_declared(built):
    assert minutes(built, "cold_start") == approx({"slow-0": 7, "told-0": 5})


def test_a_load_over_midnight_is_whole_though_its_ready_time_comes_later(home):
    scheduled, ready = (at(minute).replace(tzinfo=UTC).timestamp() for minute in (700, 800))
    bill = [pod(window=at(hours=hours)) for hours in (11, 12, 13)]
    load(home, allocations=bill, metrics=scraped("llm-0", scheduled, range(701, 780), "kube_pod_status_scheduled_time"))
    [late] = load(home, metrics=scraped("llm-0", ready, range(801, 840), "kube_pod_status_ready_time"))
    assert minutes(home, "cold_start", "day") == approx({("llm-0", at().date()): 20, ("llm-0", at(800).date()): 80})
    assert load_times(home) == [100 * 60]
    writer.undo(home, late.id)
    assert minutes(home, "cold_start") == {}


def load_times(home):
    seconds = open_snapshot(home).lookup(tuple[str, str], float, "planning/hold_times", workloads=["prod/ml/llm"])
    return [*seconds.values()]


def test_a_start_is_no_whole_load_and_does_not_last_through_an_hour_without_lives(home):
    pulling = life("a", "node-1", 50, 60) | {"ran_at": None, "gpu_hourly": 3.6}
    running = life("a", "node-1", 120, 180) | {"window_start": at(120), "window_end": at(180), "gpu_hourly": 3.6}
    load(home, allocations=[brief("llm-0", 50, 60), pod(window=at(60)), pod(window=at(120))], lives=[pulling, running])
    assert minutes(home, "cold_start") == approx({"llm-0": 10})
    assert load_times(home) == []


def test_events_need_a_checkpoint_time(tmp_path):
    with pytest.raises(Refused, match=r"ml/train-0 was preempted.*checkpoint_s"):
        read_file(events_file(tmp_path, event("train-0")), "holds", Settings())


def test_only_a_whole_watched_life_without_work_is_a_suspected_prewarm(built):
    found = {row["pod"]: row["cost"] / 0.06 for row in suspected_prewarms(open_snapshot(built))}
    assert found == approx({"again-0": 25, "wasted-0": 20, "overnight-0": 20})


def test_the_example_runtime_writes_holds_that_load(home, goodspend, tmp_path):
    script = Path(__file__).parents[2] / "examples" / "agent_runtime.py"
    (file := tmp_path / "holds.jsonl").write_bytes(subprocess.check_output([sys.executable, script]))
    load(home, allocations=[pod("reasoner-0", window=now() - timedelta(minutes=30))])
    goodspend("load", "holds", file)
    [row] = goodspend.json("report", "prewarms")
    assert (row["team"], row["hits"], row["misses"]) == ("support", 1, 1)
    assert row["miss_cost"] >= 0.2 * 3.6 / 3600
