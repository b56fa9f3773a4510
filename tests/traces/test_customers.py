"""Cost, value and margin by end customer. One home holds every story, each in a service of its own."""

import json

import pytest
from pytest import approx

from models.core.filters import Filters
from models.core.home import Home
from models.operations.current import open_snapshot
from models.reports.customers import customers
from tests.support.build import at, call, configure, load, pod, request
from tests.support.pages import open_page


def serving(service):
    return pod(f"{service}-0", 60, labels=json.dumps({"team": "ml", "service": service}))


def outcome(service, task, verdict="pass", **other):
    return {"service": service, "task_id": task, "finished_at": at(59), "verdict": verdict} | other


def hosted(service, task, cost, **other):
    return call(at(1), "big", team="search", service=service, task_id=task, cost=float(cost)) | other


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("customers") / "home")
    configure(home, "[services.sampled]\nsampled = true")
    load(
        home,
        allocations=[serving("chat"), serving("untasked")],
        requests=[
            request(at(), at(15), "chat-0", task_id="a", customer="acme"),
            request(at(15), at(20), "chat-0", task_id="z", customer="zenith"),
            # They start together, and share the pod while both run.
            request(at(), at(10), "untasked-0", customer="short"),
            request(at(), at(20), "untasked-0", customer="long"),
            request(at(30), at(40), "untasked-0"),
            *(hosted("tickets", task, cost) for task, cost in (("1", 2), ("2", 3), ("3", 5), ("4", 7))),
            *(hosted("sampled", task, 1, customer="surveyed") for task in "1234"),
            hosted("shared", "1", 4, customer="ours"),
            hosted("shared", "2", 6, customer="theirs", team="sales"),
        ],
        outcomes=[
            outcome("chat", "a", value=40.0),
            outcome("chat", "z", value=50.0),
            outcome("tickets", "1", customer="initech", value=10.0),
            outcome("tickets", "2", "pending", customer="initech", value=10.0),
            outcome("tickets", "3", "fail", customer="globex"),
            outcome("tickets", "4", customer="unvalued"),
            outcome("sampled", "1", value=2.0),
        ],
    )
    return home


def found(snapshot, service, *columns):
    rows = customers(snapshot, Filters(services=(service,)))
    return [(row["customer"], *(row[name] for name in columns)) for row in rows]


def test_the_whole_pod_is_divided_by_use_and_the_loss_maker_comes_first(served):
    rows = found(open_snapshot(served), "chat", "tasks", "verified", "cost", "value", "margin")
    assert rows == [("acme", 1, 1, 45, 40, -5), ("zenith", 1, 1, 15, 50, 35)]


def test_requests_need_no_task_and_those_without_a_customer_keep_their_part(served):
    rows = found(open_snapshot(served), "untasked", "cost", "margin")
    assert rows == [("long", 30, None), ("short", 10, None), (None, 20, None)]


def test_outcomes_can_name_the_customer_and_a_pending_task_is_no_loss(served):
    assert found(open_snapshot(served), "tickets", "cost", "cost_awaiting_outcomes", "value", "margin") == [
        ("globex", 5, 0, 0, -5),
        ("initech", 5, 3, 10, 8),
        ("unvalued", 7, 0, None, None),
    ]


def test_a_samples_value_gives_no_margin(served):
    assert found(open_snapshot(served), "sampled", "tasks", "cost", "margin") == [("surveyed", 4, 4, None)]


def test_the_rows_add_up_to_the_ledger(served):
    assert sum(row["cost"] for row in customers(open_snapshot(served))) == approx(120 + 17 + 4 + 10)


def test_a_member_sees_no_customer_of_a_shared_service(served):
    whole = open_snapshot(served)
    assert found(whole, "shared", "cost") == [("theirs", 6), ("ours", 4)]
    member = whole.for_teams(frozenset({"search"}))
    assert found(member, "shared", "cost") == [(None, 4)]
    assert found(member, "tickets", "margin")[0] == ("globex", -5)


def test_the_page_finds_a_customer(served):
    [table] = open_page(served, "customers", customer="ACM").dataframe
    assert list(table.value["Customer"]) == ["acme"]
