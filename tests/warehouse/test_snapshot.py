"""A snapshot's views, filters and cache."""

import duckdb

from models.core.filters import Filters
from models.operations.current import open_snapshot
from models.operations.shared import shared_snapshot
from models.published.analysis import export
from tests.support.build import at, load, pod, request

TOTAL = "select sum(cost) as cost from ledger_daily"


def test_only_a_small_snapshot_uses_one_thread(home, monkeypatch):
    threads = "select current_setting('threads') as threads"
    [(cores,)] = duckdb.connect().execute(threads).fetchall()
    load(home, allocations=[pod()])
    assert open_snapshot(home).select(threads) == [{"threads": 1}]
    monkeypatch.setattr("models.published.snapshot._SMALL_BYTES", 0)
    assert open_snapshot(home).select(threads) == [{"threads": cores}]


def test_a_cached_result_is_for_one_viewer_and_one_version(home):
    load(home, allocations=[pod(cost=1), pod("web-0", 2, labels='{"team": "web"}')])
    for teams, cost in ((None, 3), (frozenset({"web"}), 2), (frozenset({"ml"}), 1), (None, 3)):
        assert shared_snapshot(home, teams).select(TOTAL) == [{"cost": cost}]
    load(home, allocations=[pod(cost=4, window=at(hours=1))])
    assert shared_snapshot(home).select(TOTAL) == [{"cost": 7}]


def test_the_period_applies_only_where_a_query_asks_however_the_table_is_stored(home):
    load(home, allocations=[pod(cost=1), pod(cost=2, window=at(days=1))])
    snapshot, period = open_snapshot(home), Filters(first_day=at(days=1).date())
    for table in ("ledger", "ledger_daily", "pod_windows"):
        total = f"select sum(cost) as cost from {table}"
        assert snapshot.select(total, period) == [{"cost": 3}]
        assert snapshot.select(f"{total} where in_period(day)", period) == [{"cost": 2}]


def test_an_export_narrows_every_table_that_has_days(home, tmp_path):
    load(
        home, allocations=[pod(), pod(window=at(days=1))], requests=[request(at(days=n), at(9, days=n)) for n in (0, 1)]
    )
    days = "select distinct day from read_parquet(?)"
    for table in export(open_snapshot(home), tmp_path, ["coverage", "ledger_daily"], Filters(at(days=1).date())):
        assert duckdb.execute(days, [table["file"]]).fetchall() == [(at(days=1).date(),)]
