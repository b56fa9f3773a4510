"""A stand-in for Kubecost 2: it has no `step`, and reports nodes only per day."""

from datetime import date

import pytest

from models.core.days import DAY
from models.operations.current import open_snapshot
from models.reports import pulls
from models.reports.nodes import idle_nodes
from tests.support.build import HOUR, at, configure, costs
from tests.support.opencost_server import Answer, allocation_body, assets_body, container, idle_row, node

MONDAY = at(hours=-12)


def kubecost(asked):
    start, end = asked.window
    day = start.replace(hour=0)
    if asked.route == "/assets":
        return Answer(200, assets_body([node(day, end=day + DAY)]))
    if asked.query["accumulate"] == "hour":
        hours = [start + number * HOUR for number in range(asked.hours)]
        return Answer(200, allocation_body(*([container(hour), idle_row(hour)] for hour in hours)))
    return Answer(200, allocation_body([container(start, cost=3 * asked.hours, end=end)]))


def test_hours_are_asked_for_its_way_and_a_finished_days_nodes_are_kept(home, goodspend, server, clock):
    server.fault = kubecost
    configure(home, f'[opencost]\nurl = "{server.url}"')
    clock(at(20, days=1))
    assert "nodes only per day" in goodspend("pull", "--from", "2026-11-02").err
    by_hour = costs(home, "window_start")
    assert by_hour == {MONDAY + number * HOUR: pytest.approx(12) for number in range(36)}
    snapshot = open_snapshot(home)
    assert [(row["idle_gpu_hours"], row["idle_gpu_cost"]) for row in idle_nodes(snapshot)] == [(24 * 3, 24 * 9)]
    assert snapshot.select("select day from nodes_daily") == [{"day": date(2026, 11, 2)}]
    assert pulls.position(snapshot, "opencost") == at(days=1)
    assert len(server.asked) - len(server.allocation_requests) == 3


def test_opencost_is_never_asked_to_accumulate(home, goodspend, server, clock):
    configure(home, f'[opencost]\nurl = "{server.url}"')
    goodspend("pull", "--from", "2026-11-02")
    assert {one.query.get("accumulate") for one in server.asked} == {"false", None}
