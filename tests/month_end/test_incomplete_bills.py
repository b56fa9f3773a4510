"""Missing hours and discounted invoices never make a month look cheaper or dearer than it is."""

from datetime import date, datetime, timedelta

import pytest

from models.operations import writer
from tests.month_end.company import DEC, NOV, OCT, team, whole_month
from tests.support.build import batch, configure, idle, load, pod

DAY = timedelta(days=1)


def days(month, numbers, cost=240, **other):
    return [pod(cost=cost, window=datetime(2026, month, number), length=DAY, **other) for number in numbers]


def budget(goodspend, *month):
    [row] = goodspend.json("month", "budgets", *month)
    return row["spent"], row["forecast"], row["status"]


def test_a_cluster_that_is_missing_for_a_whole_month_is_a_gap(home, goodspend):
    def causes():
        return {row["cause"]: row["amount"] for row in goodspend.json("month", "change", NOV) if row["amount"]}

    configure(home, "[teams.ml]\nmonthly_budget = 1000")
    load(
        home,
        allocations=[whole_month(2026, 10, 700), whole_month(2026, 10, 500, cluster="eu"), whole_month(2026, 11, 700)],
    )
    assert "Cluster eu has unbilled hours: 0 of 720" in goodspend("close", NOV, code=1).err
    assert (causes()["billed_time"], causes()["volume"] + causes()["rate"]) == (-500, 0)
    assert "lacks hours of eu" in goodspend("month", "change", NOV).err
    assert budget(goodspend, NOV) == (700, 700, "incomplete")

    configure(home, "[teams.ml]\nmonthly_budget = 1000\n[clusters.EU]\nretired_on = 2026-11-01")
    assert "billed_time" not in causes()
    assert budget(goodspend, NOV) == (700, 700, "within")
    goodspend("close", NOV)
    assert goodspend.json("month", "statements")[0]["is_intact"]


def test_an_outage_stays_an_alert_and_in_the_forecast_until_its_days_are_loaded(home, goodspend):
    def pull(numbers):
        writer.load(home, [batch("allocations", days(11, numbers), source="opencost", is_pull=True)])
        return {(row["kind"], row["since"]): row for row in goodspend.json("alerts")}

    configure(home, "[teams.ml]\nmonthly_budget = 7000")
    during = pull(range(1, 11))["source_stale", "2026-11-11"]
    after = pull([14, 15])["source_stale", "2026-11-11"]
    assert (after["id"], after["last_day"]) == (during["id"], "2026-11-15")
    assert "--from 2026-11-10 --to 2026-11-14" in after["message"]
    assert budget(goodspend) == (12 * 240, 30 * 240, "heading over")
    assert ("source_stale", "2026-11-11") not in pull([11, 12, 13])


@pytest.mark.parametrize(("last_day", "expected"), [(9, (30 * 340, "within")), (5, (None, "incomplete"))])
def test_a_cluster_is_carried_forward_while_it_lags_but_not_once_it_has_stopped(home, goodspend, last_day, expected):
    configure(home, "[teams.ml]\nmonthly_budget = 11000")
    load(home, allocations=[*days(11, range(1, 11)), *days(11, range(1, last_day + 1), 100, cluster="eu")])
    assert budget(goodspend)[1:] == expected


def test_a_bill_that_begins_late_in_the_month_is_not_within_budget(home, goodspend):
    configure(home, "[teams.ml]\nmonthly_budget = 5000")
    load(home, allocations=days(11, range(21, 28)))
    assert budget(goodspend) == (7 * 240, 10 * 240, "incomplete")


def test_a_forecast_allows_for_invoices_that_ran_below_the_ledger(home, goodspend):
    configure(home, "[teams.ml]\nmonthly_budget = 4500")
    load(
        home,
        allocations=[whole_month(2026, 10, 7440), whole_month(2026, 11, 7200), *days(12, range(1, 21))],
        invoices=[{"month": OCT, "cluster": "prod", "amount": 4464}, {"month": NOV, "cluster": "Prod", "amount": 4320}],
    )
    assert budget(goodspend) == (4800, 4464, "within")
    assert "invoices came to 60% of the ledger" in goodspend("month", "budgets").err
    assert "over_budget" not in [row["code"] for row in goodspend.json("check")]
    assert "over_budget" not in [row["kind"] for row in goodspend.json("alerts", "--from", "2026-12-01")]

    # A rate that brings the ledger down to the invoices must not be discounted again.
    [rate] = load(home, rates=[{"starts": date(2026, 12, 1), "gpu_hourly": 6}])
    assert budget(goodspend) == (2880, 4464, "within")
    writer.undo(home, rate.id)
    load(home, allocations=days(12, range(21, 32)))
    assert budget(goodspend, DEC) == (7440, 4464, "within")


def test_why_gives_a_closed_month_s_lines_as_closed(home, goodspend):
    def why(*flags):
        rows = goodspend.json("month", "why", NOV, "--team", "ml", *flags)
        return {(row["state"], row["day"]): row["cost"] for row in rows}

    window = {"window": datetime(2026, 11, 2), "length": DAY}
    load(
        home,
        allocations=[pod(cost=2160, **window), pod("web-0", 0, labels=team("web"), **window), idle(4320, **window)],
    )
    goodspend("close", NOV, "--force")
    assert why() == {("unmeasured", "2026-11-02"): 2160, ("idle", "2026-11-02"): 4320}

    configure(home, '[policy]\nidle = "platform"')
    load(home, allocations=[pod("late-0", 9, namespace="late", **window)])
    assert why() == {("unmeasured", "2026-11-02"): 2160, ("idle", None): 4320}
    assert why("--state", "unmeasured") == {("unmeasured", "2026-11-02"): 2160}
    assert goodspend.json("month", "why", NOV, "--team", "platform") == []
    on_the_day = ("month", "why", NOV, "--team", "ml", "--day", "2026-11-02")
    assert "no longer gives its idle lines" in goodspend(*on_the_day, code=1).err
    assert [row["cost"] for row in goodspend.json(*on_the_day, "--state", "unmeasured")] == [2160]
