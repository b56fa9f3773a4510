"""With too little room, a command either does nothing and exits 1, or does its work and exits 0."""

import resource
import shutil
from contextlib import contextmanager
from datetime import datetime, timedelta

import duckdb
import pytest

from models.builder.run import Build
from models.core.errors import Refused
from models.core.home import Home
from models.operations import audit, backup, closing, compaction, writer
from models.operations.history import list_loads
from models.published.manifest import Manifest
from tests.support.build import at, costs, load, pod, request
from tests.support.cli import Goodspend
from tests.support.tables import contents

OCTOBER = at(days=-10)
OPERATIONS = {
    "load": lambda home: load(home, allocations=[pod(cost=8)]),
    "undo": lambda home: writer.undo(home, 2),
    "close": lambda home: closing.close(home, "2026-11", force=True),
    "reopen": lambda home: closing.reopen(home, "2026-10"),
    "compact": lambda home: compaction.compact(home, 0),
    "restore": lambda home: backup.restore(home, home.path / "early.zip", force=True),
}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("loaded"))
    load(home, allocations=[pod(cost=4), pod(cost=1, window=OCTOBER)])
    backup.back_up(home, home.path / "early.zip")
    load(home, requests=[request(at(40), at(50), team="a")])
    closing.close(home, "2026-10", force=True)
    return home


@pytest.fixture
def home(loaded, tmp_path):
    return Home(shutil.copytree(loaded.path, tmp_path / "home"))


@contextmanager
def room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def stored(home):
    with duckdb.connect(home.warehouse_file) as con:
        return con.execute(
            "select (select list(id order by id) from loads where undone_at is null), "
            "(select list(month order by id) from statements where reopened_at is null), "
            "(select count(*) from requests)"
        ).fetchall()


# Room for nothing; for the warehouse's log alone; for the tables but not their list; for all but a checkpoint.
@pytest.mark.parametrize("room", [10, 2_000, 12_000, 400_000])
@pytest.mark.parametrize("operation", OPERATIONS)
def test_a_refusal_means_that_nothing_changed_and_reports_go_on(home, operation, room, monkeypatch):
    monkeypatch.setattr(compaction, "now", lambda: datetime(2026, 12, 20))
    before, refusal = stored(home), ""
    with room_for(room):
        try:
            OPERATIONS[operation](home)
        except Refused as error:
            refusal = str(error)
        report = Goodspend(home).json("report", "ledger", "--by", "team")
        listed = [one["id"] for one in list_loads(home)]

    assert (stored(home) == before) == bool(refusal)
    assert listed == stored(home)[0][0]
    if refusal:
        assert "Nothing was changed" in refusal
        assert "free space" in refusal
        assert {row["team"]: row["cost"] for row in report} == costs(home, "team") == {"a": 4, "ml": 1}
    Goodspend(home)("check")


def test_an_undo_that_is_saved_but_not_published_says_so_in_every_report(home, goodspend):
    with room_for(12_000):
        assert "saved, but reports do not show it" in goodspend("undo", "2").err
        assert "saved, but reports do not show it" in goodspend("report", "ledger").err
    assert costs(home, "team") == {"ml": 5}


def test_loads_and_undo_need_no_build(home, goodspend, monkeypatch):
    with writer.open_writer(home) as killed, killed.commit():
        pass
    with monkeypatch.context() as stuck:
        stuck.setattr(Build, "ledger", lambda _: pytest.fail("This build never ends."))
        assert [one["id"] for one in list_loads(home)] == [1, 2]
        goodspend("undo", "2")
        assert [one["id"] for one in list_loads(home)] == [1]
    assert costs(home, "team") == {"ml": 5}


def test_an_undone_long_window_leaves_no_day_to_build(home):
    def days_built():
        totals = {}
        audit.rebuild(Home(home.path, progress=lambda task, _done, total: totals.update({task: total})))
        return totals

    before, tables = days_built(), contents(home)
    [long] = load(home, allocations=[pod(window=at(days=-1), length=timedelta(days=40), cluster="other")])
    writer.undo(home, long.id)

    assert contents(home) == tables
    assert {key[:10] for key in Manifest.read(home.published).tables["ledger"]} == {"2026-10-23", "2026-11-02"}
    assert days_built() == before
