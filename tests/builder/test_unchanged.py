"""What a change cannot reach is not worked out again."""

import re

import pytest

from models.builder.draft import Draft
from models.operations import audit, writer
from models.operations.shared import shared_snapshot
from tests.support.build import at, configure, costs, hold, idle, load, pod, request
from tests.support.tables import contents

OUTCOME = {"service": "llm", "task_id": "t", "finished_at": at(31), "verdict": "pass"}


def noting(monkeypatch, owner, method):
    """The first argument of each call from now on."""
    noted, real = [], getattr(owner, method)
    monkeypatch.setattr(owner, method, lambda self, first, *rest: noted.append(first) or real(self, first, *rest))
    return noted


@pytest.fixture
def busy(home):
    load(home, allocations=[pod(cost=6), idle(2)], requests=[request(at(0), at(30), team="web", task_id="t")])
    return home


def test_outcomes_and_policies_build_only_what_they_reach(busy, monkeypatch):
    ran = noting(monkeypatch, Draft, "run")
    load(busy, outcomes=[OUTCOME])
    assert {step.stage for step in ran} == {"outcomes", "tasks", "catalog"}

    [invoice] = load(busy, invoices=[{"month": "2026-11", "cluster": "prod", "amount": 10.0}])
    assert shared_snapshot(busy).select("select distinct share from month_uplifts") == [{"share": 0.25}]
    writer.undo(busy, invoice.id)
    assert shared_snapshot(busy).select("from month_uplifts") == []

    ran.clear()
    configure(busy, 'policy.idle = "platform"')
    assert costs(busy, "team") == {"web": 6, "platform": 2}
    assert {step.stage for step in ran} == {"charges", "tasks", "catalog"}

    built_in_steps = contents(busy)
    audit.rebuild(busy)
    assert contents(busy) == built_in_steps


def test_requests_reach_the_outcomes_only_where_a_hosted_api_bills_more_time(busy, monkeypatch):
    load(busy, outcomes=[OUTCOME, OUTCOME | {"task_id": "u", "finished_at": at(130)}])
    ran = noting(monkeypatch, Draft, "run")
    load(busy, requests=[request(at(70), at(80), request_id="later")])
    assert "outcomes" not in {step.stage for step in ran}
    load(busy, requests=[request(at(125), at(126), request_id="call", provider="acme", cost=1.0)])
    assert "outcomes" in {step.stage for step in ran}

    built_in_steps = contents(busy)
    audit.rebuild(busy)
    assert contents(busy) == built_in_steps


def test_a_new_owner_or_rate_reads_no_request(busy, monkeypatch):
    ran = noting(monkeypatch, Draft, "run")
    configure(busy, 'teams.site.aliases = ["web"]')
    load(busy, rates=[{"starts": at(0).date(), "gpu_hourly": 3.0}])

    assert costs(busy, "team", "state")["site", "serving"] == 1.5
    assert {"bill", "ledger"} <= {step.stage for step in ran}
    assert not [step.table for step in ran if re.search(r"raw\.(requests|metrics|sweeps)", step.select)]


@pytest.mark.parametrize("kinds", [("allocations",), ("allocations", "holds"), ("requests",)], ids=" and ".join)
def test_a_step_that_is_skipped_would_have_had_no_rows(home, monkeypatch, kinds):
    compute, skipped = Draft.run, []

    def check(draft, step):
        if step.needs and all(map(draft.has_no_rows, step.needs)):
            skipped.append(step.table)
            assert draft.execute(step.select).fetchall() == [], step.table
        compute(draft, step)

    monkeypatch.setattr(Draft, "run", check)
    rows = {
        "allocations": [pod(cost=6, gpu_usage=0.5), idle(2)],
        "holds": [hold("prewarm", at(0), at(5))],
        "requests": [request(at(0), at(30), provider="acme", cost=1.0, task_id="t")],
    }
    load(home, **{kind: rows[kind] for kind in kinds})
    assert "samples" in skipped
