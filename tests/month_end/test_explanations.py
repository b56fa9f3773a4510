import json
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.core.states import STATES
from models.operations.current import open_snapshot
from models.reports.findings import findings
from models.statements import why
from models.statements.budgets import budgets
from models.statements.change import drivers, waterfall
from models.statements.statement import Line
from tests.month_end.company import NOV, OCT, SETTINGS, team, totals, whole_month
from tests.support.build import at, configure, hold, load, pod, request


def test_an_hour_is_quantity_times_rate_times_share(company):
    rows = company.json("month", "why", NOV, "--team", "search", "--day", "2026-11-02")
    assert {row["state"]: (row["rule"], round(row["cost"], 6)) for row in rows} == {
        "serving": ("record: team", 25),
        "standby": ("standby: consumers", 25),
        "idle": ("idle: proportional", 25),
        "overhead": ("overhead: proportional", 1),
    }
    for row in rows:
        assert row["quantity"] * row["rate"] * row["share"] == pytest.approx(row["cost"])
        assert row["load_ids"] == [1] and why.rule_in_words(row["rule"]) != row["rule"]
    loads = why.loads_behind(open_snapshot(company.home), rows, date(2026, 11, 2))
    assert [row["kind"] for row in loads] == ["allocations", "requests", "holds"]
    [day] = company.json("month", "why", NOV, "--team", "support", "--family", "wrong_prewarms")
    assert (day["day"], day["workload"], day["cost"]) == ("2026-11-02", "lab/ml/spare", pytest.approx(1))


def test_a_member_gets_their_own_hours_and_not_the_pod_s(company):
    snapshot = open_snapshot(company.home).for_teams(frozenset(["support"]))
    [row] = why.by_hour(snapshot, why.Selection(NOV, "support", state="serving"), date(2026, 11, 2))
    assert (row["quantity"], row["rate"]) == pytest.approx((5 / 60, 60))
    assert (row["share"], row["load_ids"]) == (None, None)
    assert why.by_day(snapshot, why.Selection(NOV, "search")) == []


def test_the_change_from_last_month_by_cause(company):
    # October: 15 minutes served and 45 of standby, at 48 an hour. November: 25 minutes' worth at 60.
    result = company.json("month", "change", NOV, "--team", "search")
    assert {row["cause"]: row["amount"] for row in result if row["amount"]} == {
        "last_month": 48, "volume": 8, "rate": 5, "warm_hold": -11, "idle_share": 25, "other": 1,
        "adjustment": 7.33, "this_month": 83.33,
    }  # fmt: skip
    assert "only 1 of its 744 hours" in company("month", "change", NOV).err
    assert "2026-09 has no bill" in company("month", "change", OCT, code=1).err


def line(state, workload, hours, cents):
    heading = STATES[state].family if state else "adjustment"
    money = (Decimal(hours).scaleb(-6), Decimal(cents).scaleb(-2))
    return Line("a", "a", None, None, heading, "prod", "chat", workload, state, None, None, *money)


states = st.sampled_from([*STATES, None])
lines = st.lists(st.builds(line, states, st.sampled_from("xy"), st.integers(0, 10**9), st.integers(-(10**6), 10**8)))


@settings(derandomize=True, deadline=None, database=None)
@given(lines, lines)
def test_the_waterfall_adds_up_exactly(before, after):
    *steps, last = (row["amount"] for row in waterfall(before, after, drivers(before, after, {}, {}, {})))
    assert steps[0] == sum(one.amount for one in before)
    assert sum(steps) == last == sum(one.amount for one in after)


def test_a_trial_gives_what_adopting_the_policy_gives_and_saves_nothing(own_company):
    home, eve, later = own_company.home, at(days=-3), at(days=1)
    load(
        home,
        allocations=[pod(cost=7, window=eve), pod("train-0", 12, window=later)],
        requests=[request(eve, eve + timedelta(minutes=40), team="Legal")],
        holds=[hold("preemption", later, later + timedelta(minutes=5), "train-0", caused_by="Search")],
    )
    for choices in (
        {"idle": "even", "overhead": "platform", "preemption": "preemptor"},
        {"standby": "owner", "prewarm-miss": "platform"},
    ):
        configure(home, SETTINGS)
        today, version = totals(own_company, NOV), open_snapshot(home).manifest.version
        rows = own_company.json("month", "try", NOV, *(f"--{name}={one}" for name, one in choices.items()))
        assert open_snapshot(home).manifest.version == version
        policy = "".join(f'{name.replace("-", "_")} = "{one}"\n' for name, one in choices.items())
        configure(home, f"{SETTINGS}[policy]\n{policy}")
        assert {row["team"]: row["today"] for row in rows if row["today"]} == today
        assert {row["team"]: row["trial"] for row in rows if row["trial"]} == totals(own_company, NOV) != today
    assert "Choose proportional" in own_company("month", "try", NOV, "--idle", "fair", code=1).err


def test_budget_forecasts_use_the_last_week_s_pace(home, goodspend):
    configure(home, "[teams]\nml.monthly_budget = 1000\nweb.monthly_budget = 1000\nidle.monthly_budget = 5")
    # Ten and a half days are billed. ml doubles its pace after the fourth.
    hours = [datetime(2026, 11, 1) + timedelta(hours=hour) for hour in range(252)]
    ml = [pod(cost=1 if hour.day <= 4 else 2, window=hour) for hour in hours]
    load(home, allocations=[*ml, *(pod("web-0", 1, window=hour, labels=team("web")) for hour in hours)])
    spent = 96 + 2 * 156
    rows = {row["team"]: (row["spent"], row["forecast"], row["status"]) for row in goodspend.json("month", "budgets")}
    assert rows == {
        "idle": (0, 0, "within"),
        "ml": (spent, spent + 2 * 468, "heading over"),
        "web": (252, 720, "within"),
    }

    snapshot = open_snapshot(home)
    assert [row["cost"] for row in findings(snapshot) if row["code"] == "over_budget"] == [344]
    member = snapshot.for_teams(frozenset(["web"]))
    assert [(row["team"], row["forecast"]) for row in budgets(member, NOV)] == [("web", 720)]
    assert "over_budget" not in [row["code"] for row in findings(member)]


def test_a_month_in_progress_has_spent_its_statement_s_cents(home):
    load(home, allocations=[pod(f"{name}-0", 1.004, labels=team(name)) for name in "abc"])
    assert [str(row["spent"]) for row in budgets(open_snapshot(home), NOV)] == ["1.01", "1.00", "1.00"]


def test_budgets_say_when_the_statement_has_more_than_they_count(home, goodspend):
    def differs():
        result = goodspend("month", "budgets", NOV, "--format", "json")
        spent = sum(row["spent"] for row in json.loads(result.out))
        return totals(goodspend, NOV)["ml"] - spent, "statement's total differs" in result.err

    load(home, allocations=[whole_month(2026, 10, 700), pod(cost=5)])
    goodspend("close", OCT)
    assert differs() == (0, False)
    load(home, allocations=[whole_month(2026, 10, 707)])
    assert differs() == (7, True)


def test_a_few_hours_give_no_forecast_and_a_finished_month_is_its_own(company):
    assert {row["forecast"] for row in company.json("month", "budgets", NOV)} == {None}
    assert [(row["spent"], row["forecast"]) for row in company.json("month", "budgets", OCT)] == [(48, 48)]


def test_only_a_partly_billed_month_is_scaled(home, goodspend):
    days = [datetime(2026, 10, 1) + timedelta(days=number) for number in range(31 + 30 + 10)]
    load(home, allocations=[pod(cost=24, window=day, length=timedelta(days=1)) for day in days])

    def causes(month):
        rows = goodspend.json("month", "change", month)[1:-1]
        return {row["cause"]: row["amount"] for row in rows if row["amount"]}

    assert causes(NOV) == {"volume": -24}
    assert causes("2026-12") == {"billed_time": -20 * 24}
