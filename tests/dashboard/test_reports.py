from datetime import date

import pytest
from pytest import approx

from models.core.filters import Filters
from models.operations.current import open_snapshot
from models.reports.ledger import GROUPS, ledger
from models.reports.overview import comparable, totals
from models.reports.periods import named_periods, period_before
from models.reports.prewarms import costliest_misses, payers_by_policy, prewarms
from models.reports.warm_hold import by_hour_of_day, warm_hold
from tests.dashboard.conftest import SLY
from tests.support.build import HOUR, at, configure, hold, load, pod, request
from tests.support.cli import Goodspend


def november(first, last=None):
    return Filters(date(2026, 11, first), date(2026, 11, last or first))


def test_the_ledger_is_listed_by_state_in_the_order_of_the_states(hour):
    rows = Goodspend(hour).json("report", "ledger")
    assert [(row["state"], round(row["cost"], 6)) for row in rows] == [
        ("serving", 0.24), ("session_hold", 0.36), ("standby", 1.98), ("prewarm_hit", 0.3),
        ("prewarm_miss", 0.6), ("cold_start", 0.12), ("idle", 1), ("unmeasured", 1.2),
    ]  # fmt: skip


def test_the_ledger_is_narrowed_to_states(hour):
    goodspend = Goodspend(hour)
    rows = goodspend.json("report", "ledger", "--by", "cluster", "--state", "standby", "--state", "idle")
    assert [row["cost"] for row in rows] == approx([1.98 + 1])
    assert "choose from serving" in goodspend("report", "ledger", "--state", "resting", code=2).err


def test_every_grouping_adds_up_to_the_bill(hour):
    snapshot = open_snapshot(hour)
    for by in (*([group] for group in GROUPS), GROUPS):
        rows = ledger(snapshot, by=by)
        assert list(rows[0]) == [*by, "cost", "gpu_cost", "gpu_hours"]
        assert sum(row["cost"] for row in rows) == approx(3.6 + 1.2 + 1)
        assert sum(row["gpu_hours"] for row in rows) == approx(2)


def test_days_and_hours_are_narrowed_by_from_and_to(bill_only):
    goodspend = Goodspend(bill_only)
    hours = goodspend.json("report", "ledger", "--by", "hour", "--from", "2026-11-04")
    assert [(row["hour"], row["cost"]) for row in hours] == [("2026-11-04T00:00:00Z", 2)]
    days = goodspend.json("report", "ledger", "--by", "day, team", "--to", "2026-11-03")
    assert [(row["day"], row["cost"]) for row in days] == [("2026-11-02", 24), ("2026-11-03", 36)]


@pytest.mark.parametrize("by", ["colour", "team,cost", ","])
def test_an_unknown_grouping_is_wrong_usage(goodspend, by):
    assert "choose from day, hour" in goodspend("report", "ledger", "--by", by, code=2).err


def test_an_empty_home_gives_empty_reports(goodspend):
    assert [goodspend.json("report", name) for name in ("ledger", "warm-hold", "prewarms")] == [[], [], []]
    assert "not measured" in goodspend("report", "prewarms").err


def test_warm_hold_leaves_out_misses_and_cold_starts(hour):
    assert Goodspend(hour).json("report", "warm-hold") == [
        approx(
            {
                "workload": "prod/ml/llm",
                "gpu_model": "H100",
                "cost": 2.64,
                "gpu_hours": 44 / 60,
                "cost_per_gpu_hour": 3.6,
                "session_utilization": 0.4,
                "session_hold_cost": 0.36,
                "standby_cost": 1.98,
                "prewarm_cost": 0.3,
                "session_hold_share": 0.36 / 2.64,
            }
        )
    ]
    [model] = Goodspend(hour).json("report", "warm-hold", "--by", "gpu_model")
    assert (model["gpu_model"], model["cost_per_gpu_hour"]) == ("H100", approx(3.6))


def test_prewarms_are_counted_for_the_team_that_asked(hour):
    sly, search = Goodspend(hour).json("report", "prewarms")
    counts = (
        "team",
        "prewarms",
        "hits",
        "misses",
        "open",
        "hit_rate",
        "miss_cost",
        "estimated_unbilled_cost",
    )
    assert [sly[name] for name in counts] == approx([SLY, 2, 1, 1, 0, 0.5, 0.6, 0])
    assert [search[name] for name in counts] == approx(["Search", 1, 0, 1, 0, 0, 0, 0.3])
    misses = costliest_misses(open_snapshot(hour))
    assert [(row["hold_id"], row["minutes"]) for row in misses] == [("wrong", 10), ("unbilled", 5)]


def test_each_policy_gives_the_same_misses_to_another_payer(hour):
    rows = payers_by_policy(open_snapshot(hour))
    paid = {(name, row["team"]): row[name] for row in rows for name in ("requester", "owner", "platform") if row[name]}
    assert paid == approx({("requester", SLY): 0.6, ("owner", "ml"): 0.6, ("platform", "platform"): 0.6})


def test_a_prewarm_across_midnight_counts_once_and_one_without_a_price_is_unknown(home):
    load(
        home,
        allocations=[pod(window=at(hours=11)), pod(window=at(hours=12))],
        holds=[
            hold("prewarm", at(-10, hours=12), at(5, hours=12), result="expired", team="a"),
            hold("prewarm", at(0, hours=11), at(5, hours=11), "elsewhere", team="b"),
        ],
    )
    snapshot = open_snapshot(home)
    a, b = prewarms(snapshot)
    assert (a["prewarms"], a["miss_cost"]) == (1, approx(0.9))
    assert (b["open"], b["hit_rate"], b["estimated_unbilled_cost"]) == (1, None, None)
    assert [(row["prewarms"], row["miss_cost"]) for row in prewarms(snapshot, november(3))] == [(0, approx(0.3))]
    assert [row["cost"] for row in costliest_misses(snapshot)] == approx([0.9])


def test_totals(hour):
    assert totals(open_snapshot(hour)) == approx(
        {
            "spend": 5.8,
            "idle": 1,
            "warm_hold": 2.64,
            "wrong_prewarms": 0.6,
            "cold_starts": 0.12,
            "warm_gpu_hour": 3.6,
            "session_utilization": 0.4,
            "measured_share": 3.6 / 4.8,
            "inactive": None,
            "preemptions": None,
            "hosted_api": None,
            "has_unpriced_calls": False,
            "session_hold_share": 0.36 / 2.64,
        }
    )


def test_without_telemetry_only_the_spend_is_known(bill_only):
    known = {name: value for name, value in totals(open_snapshot(bill_only)).items() if value is not None}
    assert known == {"spend": 62, "measured_share": 0, "has_unpriced_calls": False}


def test_new_telemetry_is_not_a_rise_in_warm_hold():
    before = {"spend": 10, "warm_hold": 1, "inactive": 1, "measured_share": 0.2}
    assert comparable(before, {"measured_share": 0.22}) == before
    assert comparable(before, {"measured_share": 0.9}) == before | {"warm_hold": None, "inactive": None}


def test_waiting_is_placed_on_the_local_clock_and_only_for_hourly_windows(home):
    configure(home, 'timezone = "Asia/Tokyo"')
    load(
        home,
        allocations=[pod(), pod(window=at(hours=4), length=6 * HOUR)],
        requests=[request(at(0), at(15)), request(at(hours=9), at(hours=10))],
    )
    snapshot = open_snapshot(home)
    assert [(row["hour"], row["waiting_share"]) for row in by_hour_of_day(snapshot)] == [(21, approx(0.75))]
    [row] = warm_hold(snapshot)
    assert (row["session_hold_cost"], row["prewarm_cost"], row["session_utilization"]) == (None, None, None)


def test_only_fully_billed_periods_are_compared(bill_only):
    snapshot = open_snapshot(bill_only)
    assert period_before(snapshot, november(3)) == november(2)
    assert period_before(snapshot, november(2)) is None
    assert period_before(snapshot, november(4)) is None
    assert named_periods(snapshot)["Last 30 days"] == (date(2026, 11, 2), date(2026, 11, 4))


def test_an_unfinished_day_is_left_out_only_where_that_allows_a_comparison(home):
    days = [pod(window=at(hours=-12, days=n), length=24 * HOUR) for n in range(14)]
    load(home, allocations=[*days, pod(window=at(hours=-12, days=14))])
    periods = named_periods(open_snapshot(home))
    assert periods["Last 7 days"] == (date(2026, 11, 9), date(2026, 11, 15))
    assert periods["Last 14 days"] == (date(2026, 11, 3), date(2026, 11, 16))
