"""After any fault the ledger is wholly the old one or wholly the new one, and `check` passes."""

import random
import shutil
import signal
import threading

import duckdb
import pytest

from models.core.errors import Busy
from models.core.home import Home
from models.operations.current import open_snapshot
from models.operations.writer import open_writer
from models.warehouse.connection import migrations
from tests.support.build import at, configure, costs, load, pod, request
from tests.support.cli import Goodspend
from tests.warehouse.crash import suffer

LATEST = max(migrations())
OLD = {"a": 4}
NEW = {"a": 2, "b": 6}  # b is in flight for 30 minutes, a for 10 others; standby follows


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("loaded"))
    load(home, allocations=[pod(cost=4)], requests=[request(at(40), at(50), team="a")])
    return home


@pytest.fixture
def home(loaded, tmp_path):
    return copy_of(loaded, tmp_path / "home")


def copy_of(home, folder):
    return Home(shutil.copytree(home.path, folder))


def killed_homes(loaded, folder, operation):
    """Copies of a home whose writer was killed: at a commit, at a swap of files, and at random."""
    survivor = copy_of(loaded, folder / "survivor")
    assert suffer(survivor, operation, 0) == 0
    calls = (survivor.path / "calls").read_text().split()
    points = {calls.index(call) + 1 for call in ("commit", "replace") if call in calls}
    for point in sorted(points | set(random.Random(operation).sample(range(1, len(calls) - 5), k=2))):
        home = copy_of(loaded, folder / str(point))
        assert suffer(home, operation, point) == -signal.SIGKILL
        yield home


@pytest.mark.parametrize("operation", ["load", "publish", "compact"])
def test_a_killed_writer_leaves_the_old_ledger_or_the_new(loaded, tmp_path, operation):
    for home in killed_homes(loaded, tmp_path, operation):
        ledger = costs(home, "team")
        assert ledger in ((OLD, NEW) if operation == "load" else (OLD,))
        assert len(open_snapshot(home).select("from loads")) == (4 if ledger == NEW else 2)
        Goodspend(home)("check")


def test_a_killed_close_leaves_the_month_open_or_closed(loaded, tmp_path):
    for home in killed_homes(loaded, tmp_path, "close"):
        goodspend = Goodspend(home)
        assert [(row["team"], row["total"]) for row in goodspend.json("chargeback", "2026-11")] == [("a", 4)]
        goodspend("check")


def test_a_killed_migration_is_applied_whole_or_not_at_all(loaded, tmp_path):
    for home in killed_homes(loaded, tmp_path, "migrate"):
        with duckdb.connect(home.warehouse_file) as con:
            [state] = con.execute(
                "select format_version, 'later' in (select table_name from duckdb_tables()), "
                "(select bool_and(name = 'migrated') from loads) from about"
            ).fetchall()
        assert state in ((LATEST, False, False), (LATEST + 1, True, True))
        if state[0] == LATEST:
            assert costs(home, "team") == OLD
            Goodspend(home)("check")


def test_a_second_writer_waits_then_says_who_holds_the_lock(home):
    configure(home, "[warehouse]\nlock_wait_s = 0.1")
    with open_writer(Home(home.path, actor="the nightly job")) as first:
        with first.transaction():
            assert costs(home, "team") == OLD  # a reader is not held up
        with pytest.raises(Busy, match="being written by the nightly job"):
            load(home, allocations=[pod(cost=5)])

        configure(home, "[warehouse]\nlock_wait_s = 600")
        second = threading.Thread(target=load, args=[home], kwargs={"allocations": [pod(cost=6)]})
        second.start()
        second.join(0.3)
        assert second.is_alive()
    second.join()
    assert costs(home, "team") == {"a": 6}


@pytest.mark.parametrize("victim", ["current.json", "ledger_daily/2026-11.*"])
def test_a_damaged_published_copy_is_rebuilt(home, goodspend, victim):
    [file] = home.published.glob(victim)
    file.write_bytes(file.read_bytes()[:-9] + b"scribbled")
    assert costs(home, "team") == OLD
    goodspend("check")


@pytest.mark.parametrize("keep", [0, 5_000, 20_000])
def test_a_damaged_warehouse_is_never_overwritten(home, goodspend, keep):
    damaged = home.warehouse_file.read_bytes()[:keep]
    home.warehouse_file.write_bytes(damaged)

    assert "goodspend restore" in goodspend("check", code=1).err
    assert "goodspend restore" in goodspend("undo", "1", code=1).err

    assert home.warehouse_file.read_bytes() == damaged
    assert costs(home, "team") == OLD
