"""A database that is used again shows nothing of its last user."""

import duckdb
import pytest

from models.core.sql.databases import Databases
from models.operations.current import open_snapshot
from tests.support.build import load, pod


class User:
    pass


def names_in(con):
    return con.execute("select table_name from information_schema.tables").fetchall()


def test_a_job_finds_only_the_macros_of_the_one_before(tmp_path):
    databases, file = Databases(), tmp_path / "kept.duckdb"
    with databases.job(200, tmp_path / "spill") as (con, earlier_uses):
        assert earlier_uses == 0
        con.execute(f"""
            create macro one() as 1; set variable team = 'a'; set threads = 1;
            create table t as select 1; create view "a view" as from t; create temp table u as from t;
            create schema own; create table own.t as from t;
            attach '{file}' as raw; create table raw.t as select 7""")
    with duckdb.connect(file, read_only=True) as closed:
        assert closed.execute("from t").fetchall() == [(7,)]
    assert not file.with_suffix(".duckdb.wal").exists()

    with databases.job(300, tmp_path / "other") as (con, earlier_uses):
        assert (earlier_uses, names_in(con)) == (1, [])
        assert con.execute("select one(), getvariable('team')").fetchall() == [(1, None)]
        limits = "select current_setting('threads'), current_setting('memory_limit'), current_setting('temp_directory')"
        fresh = duckdb.connect(config={"memory_limit": "300MB", "temp_directory": str(tmp_path / "other")})
        assert con.execute(limits).fetchall() == fresh.execute(limits).fetchall()


def test_a_database_is_closed_after_a_job_that_failed_or_spilled(tmp_path):
    databases, spill = Databases(), tmp_path / "spill"
    with pytest.raises(ZeroDivisionError), databases.job(200, spill):
        raise ZeroDivisionError
    with databases.job(20, spill) as (con, earlier_uses):
        assert earlier_uses == 0
        con.execute("set threads = 1; create temp table large as select hash(range) from range(4000000)")
        assert spill.exists()
    assert not spill.exists()
    assert databases.take().earlier_uses == 0


def test_only_a_small_job_or_snapshot_is_held_to_one_thread(home, monkeypatch):
    threads = "select current_setting('threads') as threads"
    [(cores,)] = duckdb.connect().execute(threads).fetchall()
    load(home, allocations=[pod()])
    databases = Databases()
    for is_small in (True, False):
        with databases.job(200, home.path / "spill", is_small) as (con, _):
            assert con.execute(threads).fetchall() == [(1 if is_small else cores,)]
        assert open_snapshot(home).select(threads) == [{"threads": 1 if is_small else cores}]
        monkeypatch.setattr("models.published.snapshot._SMALL_BYTES", 0)


def test_a_database_has_one_user_at_a_time():
    databases, user = Databases(), User()
    first = databases.take()
    databases.give_back_after(user, first)
    assert databases.take().con is not first.con
    del user
    assert databases.take().con is first.con


def test_a_member_who_follows_an_admin_sees_only_their_own(home):
    load(home, allocations=[pod(cost=1), pod("web-0", 2, labels='{"team": "web"}')])
    total = "select sum(cost) as cost from ledger_daily"
    for teams, cost in ((None, 3), ({"web"}, 2), ({"ml"}, 1), (None, 3)):
        snapshot = open_snapshot(home).for_teams(frozenset(teams)) if teams else open_snapshot(home)
        assert snapshot.select(total) == [{"cost": cost}]
