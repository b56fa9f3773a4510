"""Evaluations in traces become outcomes."""

import json

import pytest

from models.core.filters import EVERYTHING
from models.operations import writer
from models.operations.api.publishing import publish_waiting
from models.operations.current import open_snapshot
from models.reports.outcomes import outcomes
from tests.api.calling import bearer, client_of
from tests.support.build import at, configure, load, pod
from tests.traces.exporting import PROTOBUF, export
from tests.traces.spans import RATES, agent, chat, derived, listed, load_spans, picked, span, tool


def event(label=None, score=None, name="correct", seconds=60):
    said = {"name": name, "score.label": label, "score.value": score, "explanation": "swordfish"}
    attributes = listed({f"gen_ai.evaluation.{key}": value for key, value in said.items()})
    return {"timeUnixNano": span(1, start=seconds)[1]["startTimeUnixNano"], "attributes": attributes}


def logged(trace, *details, judged=2, **more):
    """A log record of another service, the judge."""
    ids = {"traceId": f"{trace:032x}", "spanId": f"{judged:016x}"} if trace else {}
    record = event(*details, **more) | ids | {"eventName": "gen_ai.evaluation.result"}
    resource = {"attributes": listed({"service": "judge"})}
    return {"resourceLogs": [{"resource": resource, "scopeLogs": [{"logRecords": [record]}]}]}


def in_list(prefix="evaluations.0.evaluation", **fields):
    return {f"{prefix}.{key}": value for key, value in ({"name": "correct"} | fields).items()}


def task(trace, attributes=(), **other):
    return [agent(1, attributes, trace=trace, end=9), chat(2, under=1, trace=trace, resource={}, **other)]


def test_each_form_gives_one_outcome_for_its_task_and_name(home):
    link = {"traceId": f"{4:032x}", "spanId": f"{1:016x}"}
    person = in_list("annotations.0.annotation", label="fail", annotator_kind="HUMAN")
    spans = [
        *task(1, {"task_id": "t1"}, events=[event("fail", seconds=3), event("Pass", seconds=4)]),
        *task(2),
        *task(3, in_list(score=0.25) | in_list("evaluations.1.evaluation", name="toxic", label="no", score=0)),
        *task(4, in_list(label="correct", annotator_kind="LLM")),
        span(1, "feedback", person, trace=99, links=[link], resource={}),
        *task(5, in_list("trace.evaluations.0.evaluation", label="pass"), events=[event("fail")]),
        tool(3, under=1, trace=5, events=[event("fail", name="relevant")]),
    ]
    logs = "".join(json.dumps(one) + "\n" for one in (logged(2, "incorrect"), logged(7, "pass"), logged(None, "pass")))
    rows = derived(home, logs, spans, spans, table="outcomes")
    assert sorted(picked(rows, "task_id", "grader", "verdict", "score"), key=str) == [
        (f"{2:032x}", "correct", "fail", None),
        (f"{3:032x}", "correct", None, 0.25),
        (f"{3:032x}", "toxic", None, 0),
        (f"{4:032x}", "correct", "fail", None),
        (f"{5:032x}", "correct", "pass", None),
        ("t1", "correct", "pass", None),
    ]
    assert {*picked(rows, "service", "started_at", "finished_at")} == {("agent", at(), at(seconds=9))}
    assert picked(derived(home, logs, spans, table="uncounted_spans"), "reason") == ["evaluation"] * 2


def test_they_reach_the_report_in_any_order_and_an_undo_takes_them_back(home, goodspend):
    def figures():
        found = [row for row in outcomes(open_snapshot(home), EVERYTHING) if row["service"] == "agent"]
        return [(row["verified"], row["cost_per_verified"]) for row in found if row["verified"]]

    configure(home, '[services.agent]\nteam = "search"\nmin_score = 0.5\ngraders = ["correct"]')
    reviewed = {"service": "agent", "task_id": "t4", "finished_at": at(1), "score": 0.0, "grader": "correct"}
    load(home, rates=RATES, allocations=[pod()], outcomes=[reviewed])
    admin, team = bearer(home, "judge"), bearer(home, "agent", "search")
    with client_of(home) as client:
        for one in (logged(1, "pass"), logged(2, None, 0.9), logged(3, "pass", name="polite")):
            assert export(client, admin, one, PROTOBUF).content == b""
        assert export(client, team, task(4, {"task_id": "t4"}, events=[event("pass")]), PROTOBUF).content == b""
    publish_waiting(home)
    assert figures() == [] and "unplaced_evaluations" in str(goodspend.json("report", "findings"))

    [receipt] = load_spans(home, [*task(1), *task(2), *task(3)])
    assert figures() == [(2, pytest.approx(4 * 0.45 / 2))]
    assert not any(b"swordfish" in file.read_bytes() for file in home.path.rglob("*") if file.is_file())
    writer.undo(home, receipt.id)
    assert figures() == []


def test_evaluated_traces_do_not_add_to_the_tickets_that_they_served(home):
    ticket = {"service": "agent", "task_id": "T-1", "finished_at": at(1), "verdict": "pass"}
    load_spans(home, [one for trace in (1, 2) for one in task(trace, events=[event("pass")])])
    load(home, rates=RATES, outcomes=[ticket])
    [row] = outcomes(open_snapshot(home))
    assert (row["verified"], row["cost_per_verified"]) == (1, pytest.approx(0.9))
