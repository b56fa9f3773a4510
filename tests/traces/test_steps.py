"""Steps, timelines and retries. One home holds every story, each in a service of its own."""

from datetime import date

import pytest
from pytest import approx

from app.reports import steps as reports
from models.core.filters import EVERYTHING, Filters
from models.core.home import Home
from models.operations import compaction
from models.operations.current import open_snapshot
from models.reports.outcomes.tasks import dearest_tasks
from models.reports.steps import steps, timeline
from tests.support.build import at, call, hold, load, pod, request
from tests.support.pages import figures, open_page, words
from tests.traces.spans import RATES, agent, chat, engine, load_spans, tool

FAILED = {"status": {"code": 2}}
MIDNIGHT = 12 * 3600


def root(service, trace, end, team="support", **names):
    return agent(1, {"team": team, "service": service} | names, trace=trace, end=end, resource={})


def child(make, number, *args, trace, start, end, under=1, **other):
    return make(number, *args, trace=trace, under=under, start=start, end=end, **{"resource": {}} | other)


def on_gpus(number, name, pod_name, gpus=None, **other):
    attributes = {"goodspend.step": name, "goodspend.gpus": gpus}
    return child(engine, number, f"{pod_name}-{number}", attributes, resource={"k8s.pod.name": pod_name}, **other)


# A GPU costs 0.001 a second, and a hosted call 0.45.
TURN = [
    root("agent", 1, 370, task_id="t1", **{"session.id": "s1"}),
    on_gpus(2, "retrieve", "llm-0", 1, trace=1, start=0, end=20),
    child(tool, 3, "interpreter", trace=1, start=20, end=220),
    *(child(tool, number, "lookup", trace=1, start=220, end=270) for number in range(4, 9)),
    on_gpus(9, "reason", "llm-0", trace=1, start=270, end=370),
]
OVERLAPS = [
    root("overlaps", 2, 500, task_id="t2", **{"session.id": "s2"}),
    child(tool, 2, "slow", trace=2, start=0, end=300),
    child(tool, 3, "quick", trace=2, start=200, end=300),
    on_gpus(4, "answer", "small-0", trace=2, start=400, end=500),
]
RETRIES = [
    root("retries", 3, 100, team="search", task_id="t3"),
    child(chat, 2, trace=3, start=0, end=5, **FAILED),
    child(chat, 3, trace=3, start=6, end=10),
    child(chat, 4, trace=3, start=11, end=15, **FAILED),
    child(tool, 5, "summarise", trace=3, start=20, end=40, **FAILED),
    child(chat, 6, trace=3, start=21, end=25, under=5),
    child(chat, 7, trace=3, start=26, end=30, under=5),
    child(chat, 8, {"gen_ai.request.model": "unrated"}, trace=3, start=11, end=14),
]
GAUGED = [
    root("gauged", 5, 100, team="search", **{"session.id": "s5"}),
    child(tool, 2, "waiting", trace=5, start=0, end=100),
]
LATE = [
    root("late", 4, MIDNIGHT + 20, team="search", task_id="t4"),
    child(tool, 2, "batch", trace=4, start=MIDNIGHT - 10, end=MIDNIGHT + 20),
    child(chat, 3, trace=4, start=MIDNIGHT + 5, end=MIDNIGHT + 10, under=2),
]


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("steps") / "home")
    names = {"team": "support", "service": "agent", "session_id": "s1"}
    funded = {"starts": at().date(), "service": "funded", "to_team": "sales", "share": 0.4}
    logged = {"team": "search", "service": "funded", "cost": 1.0, "step": "draft"}
    load(
        home,
        allocations=[
            pod("llm-0", 14.4, gpus=4),
            pod("small-0", 3.6),
            pod("gauged-0"),
            pod("spare-0", window=at(days=1)),
        ],
        rates=RATES,
        recharges=[funded],
        metrics=[
            {"time": at(minute), "pod": "gauged-0", "name": "vllm:num_requests_running", "value": float(minute > 30)}
            for minute in range(61)
        ],
        holds=[
            hold("session", at(), at(5), "gauged-0", team="search", service="gauged", session_id="s5"),
            hold("session", at(), at(seconds=370), **names),
            hold("session", at(), at(seconds=600), "small-0", **names | {"service": "overlaps", "session_id": "s2"}),
        ],
        requests=[
            request(at(seconds=50), at(seconds=100), "small-0", team="search", service="other"),
            call(at(1), "big", **logged),
            call(at(1), "big", **logged),
        ],
    )
    load_spans(home, [*TURN, *OVERLAPS, *RETRIES, *GAUGED, *LATE])
    return home


def by_step(snapshot, service, *columns):
    return {row["step"]: tuple(row[name] for name in columns) for row in steps(snapshot, Filters(services=(service,)))}


def test_the_interpreter_keeps_four_gpus_waiting(traced):
    assert by_step(open_snapshot(traced), "agent", "count", "seconds", "cost", "held_cost") == {
        "retrieve": approx((1, 20, 0.02, 0.06)),
        "interpreter": approx((1, 200, 0, 0.8)),
        "lookup": approx((5, 250, 0, 0.2)),
        "reason": approx((1, 100, 0.4, 0)),
    }


def test_overlapping_steps_share_only_the_time_that_no_request_took(traced):
    # `slow` is alone for 200 s, of which another team uses 50, and shares 100 s.
    found = by_step(open_snapshot(traced), "overlaps", "held_cost")
    assert found == {"slow": approx((0.2,)), "quick": approx((0.05,)), "answer": (0,)}


def test_a_timeline_has_the_pauses_and_ends_with_the_last_step(traced):
    rows = timeline(open_snapshot(traced), EVERYTHING, "t2")
    assert [(row["step"], row["offset_seconds"], row["gpu_seconds"], row["held_gpu_seconds"]) for row in rows] == [
        ("slow", 0, 0, 200),
        ("quick", 200, 0, 50),
        ("between steps", 300, 0, 100),
        ("answer", 400, 100, 0),
    ]


def test_a_timeline_is_found_by_task_or_trace(traced):
    by_task, by_trace, missing = (
        reports.timeline(open_snapshot(traced), EVERYTHING, one) for one in ("t1", f"{1:032x}", "t9")
    )
    assert by_task.rows == by_trace.rows
    assert by_task.notes == ["t1 took 370.0 s, and used 420.0 of the 1,480.0 GPU-seconds that it held."]
    assert (missing.rows, missing.notes) == ([], ["No task or trace has the id 't9'."])


def test_a_failed_tool_loses_all_its_calls_and_an_unrated_model_has_no_cost(traced):
    assert by_step(open_snapshot(traced), "retries", "count", "failed", "cost", "failed_cost") == {
        "big": approx((3, 2, 1.35, 0.9)),
        "summarise": approx((1, 1, 0.9, 0.9)),
        "unrated": (1, 0, None, None),
    }


def test_a_failed_call_is_a_retry_only_if_it_was_repeated(traced):
    [task] = dearest_tasks(open_snapshot(traced), Filters(services=("retries",)))
    assert (task["cost"], task["retry_cost"]) == approx((2.25, 0.45))


def test_a_step_across_midnight_counts_once(traced):
    assert by_step(open_snapshot(traced), "late", "count", "seconds", "cost") == {"batch": approx((1, 30, 0.45))}
    assert [row["cost"] for row in timeline(open_snapshot(traced), EVERYTHING, "t4")] == [0.45]


def test_a_step_that_two_teams_fund_counts_once_and_each_sees_its_part(traced):
    whole = open_snapshot(traced)
    viewers = (whole, whole.for_teams(frozenset({"search"})), whole.for_teams(frozenset({"sales"})))
    assert [by_step(one, "funded", "count", "cost")["draft"] for one in viewers] == [(2, 2), (2, 1.2), (2, 0.8)]


def test_a_hold_on_a_pod_that_only_a_gauge_watches_is_unknown(traced):
    assert by_step(open_snapshot(traced), "gauged", "held_cost", "unmeasured_holds") == {"waiting": (None, 1)}


def test_a_member_sees_only_their_teams_steps(traced):
    member = open_snapshot(traced).for_teams(frozenset({"support"}))
    assert {row["service"] for row in steps(member)} == {"agent", "overlaps"}
    assert timeline(member, EVERYTHING, "t3") == []


def test_the_pages_show_the_steps_and_the_timeline(traced):
    assert "What keeps GPUs waiting" in words(open_page(traced, "service", name="agent"))
    shown = figures(open_page(traced, "tasks", task="t1"))
    assert (shown["Duration"], shown["GPU-seconds used"]) == ("370 s", "420 of 1,480")


def test_tasks_and_steps_survive_compaction(traced, monkeypatch):
    def tables():
        return [open_snapshot(traced).select(f"from {name} order by all") for name in ("tasks", "steps")]

    before = tables()
    [task] = (row for row in before[0] if row["task_id"] == "t1")
    assert [float(task[name]) for name in ("steps", "calls", "cost", "held_cost")] == approx([8, 2, 0.42, 1.06])
    monkeypatch.setattr(compaction, "now", lambda: at(days=90))
    assert compaction.compact(traced, 0).first_live_day == date(2027, 1, 1)
    (traced.published / "current.json").unlink()
    assert tables() == before
