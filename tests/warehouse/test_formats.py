"""Every format version that was ever released still opens, whole.

Each file of `formats/` is a backup of a synthetic home: a file of each kind from `sample_data/`, the outcomes loaded
again from another source and undone, November 2026 closed, and then a late invoice item of $3.
"""

from pathlib import Path

import duckdb
import pytest

from models.core.home import Home
from models.core.kinds import KINDS
from models.warehouse.connection import migrations
from tests.support.cli import Goodspend

FORMATS = Path(__file__).parent / "formats"
LATER_KINDS = {1: {"rates", "exchange_rates", "recharges", "tariffs", "reservations"}, 2: {"tariffs", "reservations"}}


def schema(home):
    with duckdb.connect(home.warehouse_file, read_only=True) as con:
        return con.execute("select table_name, column_name, data_type from duckdb_columns() order by all").fetchall()


@pytest.mark.parametrize("version", migrations())
def test_a_home_of_each_format_opens_whole(version, home, goodspend, tmp_path):
    goodspend("restore", FORMATS / f"{version}.zip")

    goodspend("check")
    assert {load["kind"] for load in goodspend.json("loads")} == KINDS.keys() - LATER_KINDS.get(version, set())
    assert goodspend.json("report", "ledger", "--by", "cluster")[0]["cost"] == 32
    assert [row["verified"] for row in goodspend.json("report", "outcomes")] == [7, 2]
    closed = goodspend("chargeback", "2026-11", "--format", "csv").out
    assert closed.encode() == (FORMATS / f"{version}.csv").read_bytes()
    assert sum(row["total"] for row in goodspend.json("chargeback", "2026-11")) == pytest.approx(34.5 - 1.5)
    assert sum(row["correction"] for row in goodspend.json("chargeback", "2026-12")) == pytest.approx(3)

    fresh = Home(tmp_path / "fresh")
    Goodspend(fresh)("rebuild")
    assert schema(home) == schema(fresh), "A released migration was edited. Add a new one instead."
