"""A month closed in format version 1 exports what that release exported, which `formats/1/` holds."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from models.core.home import Home
from tests.support.build import configure
from tests.support.cli import Goodspend

FORMATS = Path(__file__).parents[1] / "warehouse" / "formats"


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    goodspend = Goodspend(Home(tmp_path_factory.mktemp("first") / "home"))
    goodspend("restore", FORMATS / "1.zip")
    configure(goodspend.home, '[teams.growth]\ndepartment = "Product"\n[teams.care]\ndepartment = "Product"\n')
    return goodspend


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("1.csv", ["csv"]),
        ("1/detail.csv", ["csv", "--detail"]),
        ("1/statement.json", ["json"]),
        ("1/statement.html", ["html"]),
        ("1/journal.csv", ["journal"]),
        ("1/focus.csv", ["focus"]),
    ],
)
def test_it_exports_the_same_bytes(upgraded, file, options):
    assert upgraded("chargeback", "2026-11", "--format", *options).out.encode() == (FORMATS / file).read_bytes()


def test_its_workbook_has_the_same_uncompressed_bytes(upgraded, tmp_path):
    def parts(file):
        with zipfile.ZipFile(file) as book:
            return [(part.filename, part.date_time, book.read(part)) for part in book.infolist()]

    upgraded("chargeback", "2026-11", "-o", tmp_path / "now.xlsx")
    assert parts(tmp_path / "now.xlsx") == parts(FORMATS / "1/statement.xlsx")


def test_its_hash_still_matches(upgraded):
    assert [row["is_intact"] for row in upgraded.json("month", "statements")] == [True]


def test_it_takes_todays_departments_and_says_so(upgraded):
    teams = {row["team"]: row["total"] for row in upgraded.json("chargeback", "2026-11")}
    rows = upgraded.json("chargeback", "2026-11", "--by", "department")
    assert {row["department"]: row["total"] for row in rows} == pytest.approx(
        {"Product": teams["growth"] + teams["care"], None: teams["dev-tools"]}
    )
    assert "closed without departments" in upgraded("chargeback", "2026-11", "--department", "product").err


def test_a_database_table_made_by_that_release_still_takes_a_month(upgraded, tmp_path):
    columns = "month,status,statement,currency," + (FORMATS / "1.csv").read_text().splitlines()[0]
    with closing(sqlite3.connect(tmp_path / "books.db")) as books:
        books.execute(f"create table chargeback ({columns})")
        upgraded("chargeback", "2026-11", "--to-sql", f"sqlite:///{tmp_path}/books.db")
        assert books.execute("select round(sum(total), 2) from chargeback").fetchall() == [(33,)]
