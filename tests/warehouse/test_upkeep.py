import shutil
from datetime import datetime

import duckdb
import pytest

from models.core.errors import Refused
from models.core.home import Home
from models.operations import audit, compaction, writer
from tests.support.build import at, configure, costs, hold, load, pod, request
from tests.support.tables import contents


def stored(home, table):
    with duckdb.connect(home.warehouse_file, read_only=True) as con:
        return con.execute(f"select count(*) from {table}").fetchall()[0][0]


def test_compact_drops_old_detail_and_keeps_every_figure(home, goodspend, monkeypatch):
    monkeypatch.setattr(compaction, "now", lambda: datetime(2026, 12, 20))
    november, december = at(days=28), at(days=29)
    requests = [request(november, at(30, days=28), team="a"), request(december, at(10, days=29), team="b")]
    load(home, allocations=[pod(cost=6, window=november)], requests=requests[:1])
    for cost in (5, 6):
        load(home, allocations=[pod(cost=cost, window=december)], requests=requests[1:])
    [last] = load(home, holds=[hold("load", at(50, days=29), at(60, days=29))])
    before = contents(home)

    said = goodspend("compact", "--keep-days", "10").out

    assert "Dropped 2 replaced rows and 1 old requests" in said
    assert "before 2026-12-01 is now frozen" in said
    assert "can no longer be undone: 1, 2, 5, 6." in said
    assert (stored(home, "requests"), stored(home, "allocations")) == (1, 2)
    shutil.rmtree(home.published)
    assert contents(home) == before
    goodspend("check")

    assert "can no longer be undone" in goodspend("undo", "2", code=1).err
    with pytest.raises(Refused, match="frozen the ledger before 2026-12-01"):
        load(home, requests=requests[:1])
    writer.undo(home, last.id)
    # December's standby still follows November's consumers: 3 parts to a, 1 to b.
    assert costs(home, "team") == {"a": 6 + 3.75, "b": 1 + 1.25}

    configure(home, 'timezone = "Europe/Berlin"')
    with pytest.raises(Refused, match="compacted in the time zone UTC"):
        audit.rebuild(home)


def test_restore_brings_back_the_data_and_the_settings(home, goodspend, tmp_path):
    configure(home, '[teams.ml]\ncost_center = "007"')
    load(home, allocations=[pod(cost=1)])
    backup = tmp_path / "backup.zip"
    goodspend("backup", backup)
    assert "already exists" in goodspend("backup", backup, code=1).err
    load(home, allocations=[pod(cost=2)])
    configure(home, "broken")

    goodspend("restore", backup, "--force")

    assert costs(home, "cluster") == {"prod": 1}
    assert home.settings().team("ml").cost_center == "007"
    [aside] = home.path.glob("before-restore-*")
    assert stored(Home(aside), "allocations") == 2

    backup.write_bytes(backup.read_bytes()[:-100])
    assert "not a complete Goodspend backup" in goodspend("restore", backup, code=1).err
    assert costs(home, "cluster") == {"prod": 1}


def test_analysts_can_query_and_export_the_tables(home, goodspend, tmp_path):
    load(home, allocations=[pod(cost=2, window=at(days=day)) for day in range(3)])
    assert goodspend.json("query", "SELECT sum(cost) AS cost FROM Ledger") == [{"cost": 6}]
    assert "The tables are ledger" in goodspend("query", "from nothing", code=1).err

    goodspend("export", tmp_path / "out", "--from", "2026-11-03")

    assert duckdb.sql(f"select sum(cost) from '{tmp_path}/out/ledger.parquet'").fetchall() == [(4,)]
