import csv
import io

import pytest

from models.operations.current import open_snapshot
from models.published import analysis
from tests.support.build import load, pod


@pytest.fixture(autouse=True)
def one_pod(home):
    load(home, allocations=[pod(cost=2)])


def test_what_is_no_query_or_would_write_is_refused(goodspend, tmp_path):
    for nothing in ("", " ; ", "/* a comment */"):
        assert "The query is empty" in goodspend("query", nothing, code=1).err
    copy = f"COPY ledger TO '{tmp_path}/out'"
    others = [f"export database '{tmp_path}/out'", f"attach '{tmp_path}/out'", f"prepare p as {copy}; execute p"]
    for writing in (copy, f"select 1; {copy}", f"explain analyze {copy}", *others):
        assert "only reads" in goodspend("query", writing, code=1).err
    assert not (tmp_path / "out").exists()
    assert goodspend.json("query", "pivot ledger on team using sum(cost) group by cluster") == [
        {"cluster": "prod", "ml": 2}
    ]


def test_columns_of_one_name_and_values_of_any_type_are_all_shown(goodspend):
    assert goodspend.json("query", "select 1 as a, 2 as a, 3 as a_1") == [{"a": 1, "a_2": 2, "a_1": 3}]
    odd = "select now(), uuid(), 'x'::blob, interval 1 day, map {date '2026-11-02': 1}, 'nan'::double, 'infinity'::date"
    for form in ("table", "csv", "json"):
        assert "2026-11-02" in goodspend("query", odd, "--format", form).out.replace("(2026, 11, 2)", "2026-11-02")


def test_rows_are_streamed_and_their_pages_join_up(goodspend, home):
    assert next(analysis.query(open_snapshot(home), "from range(1e13::bigint)"))[-1] == {"range": 9_999}
    many = 'select range as "a\nb" from range(20001)'
    assert [row["a\nb"] for row in goodspend.json("query", many)] == list(range(20_001))
    lines = list(csv.reader(io.StringIO(goodspend("query", many, "--format", "csv").out)))
    assert lines == [["a\nb"], *([str(number)] for number in range(20_001))]
    assert goodspend.json("query", "from ledger where false") == []


def test_tables_exist_however_a_query_names_them(goodspend):
    for query in (
        "select '--' as a, count(*) as n from ledger",
        "select '--' a, count(*) n from query_table('led' || 'ger')",
    ):
        assert goodspend.json("query", query) == [{"a": "--", "n": 1}]
    assert {"name": "ledger_daily"} in goodspend.json("query", "show tables")
