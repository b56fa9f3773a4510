"""What a change cannot reach is not worked out again."""

import pytest

from models.builder.draft import Draft
from models.core.sql.setting_tables import SETTING_TABLES
from models.ledger.inputs import inputs_of
from models.ledger.reading import tables_read_by
from models.ledger.steps import steps
from models.operations import audit, writer
from models.operations.shared import shared_snapshot
from tests.support.build import at, configure, costs, idle, load, pod, request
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
    assert {step.stage for step in ran} == {"outcomes", "catalog"}
    assert not {"billed_time", "forecasts", "unheard_days", "rates"} & {step.table for step in ran}

    [invoice] = load(busy, invoices=[{"month": "2026-11", "cluster": "prod", "amount": 10.0}])
    assert shared_snapshot(busy).select("select distinct share from month_uplifts") == [{"share": 0.25}]
    writer.undo(busy, invoice.id)
    assert shared_snapshot(busy).select("from month_uplifts") == []

    ran.clear()
    configure(busy, 'policy.idle = "platform"')
    assert costs(busy, "team") == {"web": 6, "platform": 2}
    assert {step.stage for step in ran} == {"charges", "catalog"}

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


def test_a_step_that_can_be_left_out_reads_nothing_but_its_inputs():
    for step in steps("catalog"):
        if inputs := inputs_of(step):
            known = {f"raw.{kind}" for kind in inputs.kinds} | {f"published_{table}" for table in inputs.published}
            assert tables_read_by(step.select) <= known | SETTING_TABLES.keys(), step.table
