"""A compacted month behaves like any other."""

import shutil
from datetime import date, datetime
from pathlib import Path

import pytest

from models.core.home import Home
from models.operations import audit, compaction
from models.operations.current import open_snapshot
from tests.support.build import HOUR, at, call, configure, costs, load, pod, request
from tests.support.cli import Goodspend
from tests.support.tables import contents
from tests.warehouse.autumn import SEARCH_IS_BLUE, SEARCH_IS_GREEN, load_autumn, november_bill

FIGURES = (
    *("ledger", "claims_daily", "bill_windows", "prewarms", "session_time", "task_work"),
    *("unnamed_work", "serving_costs", "serving_daily", "warm_hours", "pod_spans", "gap_lengths"),
)
EDITS = """
[teams.crimson]
aliases = ["red"]
[services.find]
aliases = ["search"]
team = "violet"
[policy]
standby = "platform"
prewarm_miss = "owner"
preemption = "preemptor"
idle = "even"
[workloads."prod/ml/llm"]
name = "llama"
"""
DATED = {
    "rates": [{"starts": date(2026, 1, 1), "gpu_hourly": 120.0}],
    "recharges": [
        {"starts": date(2026, 1, 1), "team": team, "to_team": "research", "share": 0.25}
        for team in ("lab", "violet", "crimson")
    ],
}


@pytest.fixture(scope="module")
def autumn(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("autumn"))
    configure(home, SEARCH_IS_BLUE)
    load_autumn(home)
    return home


@pytest.fixture(scope="module")
def never_compacted(autumn, tmp_path_factory):
    home = Home(shutil.copytree(autumn.path, tmp_path_factory.mktemp("edited") / "home"))
    configure(home, EDITS)
    load(home, **DATED)
    return home


@pytest.fixture
def home(autumn, tmp_path, monkeypatch):
    monkeypatch.setattr(compaction, "now", lambda: datetime(2026, 11, 20))
    return Home(shutil.copytree(autumn.path, tmp_path / "home"))


def column(goodspend, month, name="total"):
    return {row["team"]: row[name] for row in goodspend.json("chargeback", month) if row[name]}


def test_later_settings_prices_and_recharges_apply_in_full(home, never_compacted):
    before = contents(home)
    assert compaction.compact(home, 0).detail_rows == 2
    audit.rebuild(home)
    assert contents(home) == before

    configure(home, EDITS)
    load(home, **DATED)
    assert contents(home, FIGURES) == contents(never_compacted, FIGURES)


def test_an_alias_renames_a_compacted_team_on_its_statements(home, goodspend):
    compaction.compact(home, 0)
    configure(home, SEARCH_IS_BLUE + '[teams.crimson]\naliases = ["red"]')
    for month in ("2026-10", "2026-11"):
        goodspend("close", month, "--force")
    # Red has 10 minutes served, 5 held, 6 guessed wrong, half of the 29 unclaimed, its web pod, and idle by GPU cost.
    assert column(goodspend, "2026-10") == {"crimson": 49.05, "blue": 26.95, "lab": 33}
    assert column(goodspend, "2026-11") == {"crimson": 144, "blue": 144}


@pytest.mark.parametrize(
    "edit",
    [SEARCH_IS_GREEN, SEARCH_IS_BLUE + '[workloads.llm]\nsplit = "tokens"'],
    ids=["a service's team", "how requests are weighed"],
)
def test_an_edit_before_compaction_makes_no_correction(home, goodspend, edit):
    for month in ("2026-10", "2026-11"):
        goodspend("close", month, "--force")
    configure(home, edit)
    compaction.compact(home, 0)
    # Neither changes a figure, but both make the closed months be worked out again.
    load(home, allocations=november_bill(), recharges=[{"starts": date(2026, 1, 1), "team": "nobody", "to_team": "x"}])
    assert column(goodspend, "2026-12", "correction") == {}

    load(home, recharges=DATED["recharges"][:1])
    assert column(goodspend, "2026-12", "correction") == {"lab": -8.25, "research": 8.25}


def test_a_policy_chosen_after_compaction_moves_the_money_as_its_words_say(home, goodspend):
    compaction.compact(home, 0)
    configure(home, SEARCH_IS_BLUE + '[policy]\nidle = "platform"')
    goodspend("close", "2026-10", "--force")
    assert column(goodspend, "2026-10") == {"platform": 9, "Red": 45.5, "blue": 24.5, "lab": 30}


def test_hosted_calls_are_kept_and_priced_later(home):
    tokens = {"input_tokens": 2_000_000, "output_tokens": 0, "service": "search", "task_id": "t"}
    load(home, requests=[call(at(days=-3), "big", cost=7.0, team="red"), call(at(days=-3), "small", **tokens)])
    compaction.compact(home, 0)
    configure(home, SEARCH_IS_GREEN)
    load(home, rates=[{"starts": date(2026, 1, 1), "model": "small", "input_per_million": 1.5}])

    hosted = {team: cost for (state, team), cost in costs(home, "state", "team").items() if state == "api"}
    assert hosted == {"red": 7, "green": 3}
    assert open_snapshot(home).select("select team, sum(cost) as cost from task_work group by all") == [
        {"team": "green", "cost": 10 + 3}
    ]


def test_a_home_compacted_in_format_1_has_its_policies_taken_off_again(home, goodspend, never_compacted):
    configure(home, SEARCH_IS_GREEN)
    by = ("day", "pod", "team", "service", "state", "evidence", "rule", "hold_id")
    before = costs(home, *by)

    goodspend("restore", Path(__file__).parent / "formats" / "1-compacted.zip", "--force")

    assert costs(home, *by) == before
    assert column(goodspend, "2026-11") == {"Red": 144, "blue": 144}
    assert column(goodspend, "2026-12", "correction") == {}
    assert open_snapshot(home).select("select team, cost from task_work") == [{"team": "green", "cost": 10}]
    goodspend("check")
    configure(home, EDITS)
    load(home, **DATED)
    assert costs(home, *by) == pytest.approx(costs(never_compacted, *by))
    assert contents(home, ["task_work", "session_time"]) == contents(never_compacted, ["task_work", "session_time"])


def test_a_renamed_workload_stays_covered_by_a_load_that_named_it_only_in_a_compacted_month(tmp_path, monkeypatch):
    monkeypatch.setattr(compaction, "now", lambda: datetime(2026, 11, 20))
    goodspend = Goodspend(home := Home(tmp_path / "quiet"))
    october = at(days=-3)
    load(
        home,
        allocations=[pod(cost=60, window=october), pod(cost=40)],
        requests=[request(october, october + HOUR / 2, team="red"), request(at(0), at(1), "elsewhere-0")],
    )
    goodspend("close", "2026-11", "--force")
    configure(home, '[workloads.llm]\nname = "llama"')
    compaction.compact(home, 0)
    configure(home, '[workloads.llm]\nname = "alpaca"')
    load(home, recharges=[{"starts": date(2026, 1, 1), "team": "nobody", "to_team": "x"}])

    assert costs(home, "team", "state") == {("red", "serving"): 30, ("red", "standby"): 30 + 40}
    assert column(goodspend, "2026-12", "correction") == {}


def test_an_exchange_rate_into_an_earlier_currency_is_not_dropped_as_replaced(tmp_path):
    home = Home(tmp_path / "moved")
    for currency, rate in (("USD", 0.0065), ("EUR", 0.006)):
        configure(home, f'currency = "{currency}"')
        load(home, exchange_rates=[{"month": "2026-11", "currency": "JPY", "rate": rate}])
    assert compaction.compact(home).replaced_rows == 0
