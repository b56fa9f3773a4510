import duckdb
import pytest

from models.ledger.reading import is_empty, needs_of, tables_read_by

# Each with the smallest sets of empty tables for which it is skipped.
SELECTS = {
    "from a": ["a"],
    "select x, count(*) from a group by all": ["a"],
    "select x + 1 from a group by x": ["a"],
    "from a join b using (x)": ["a", "b"],
    "from a semi join b using (x)": ["a", "b"],
    "from a, b": ["a", "b"],
    "from a left join b using (x)": ["a"],
    "from a asof left join b using (x)": ["a"],
    "from a anti join b using (x)": ["a"],
    "from a right join b using (x)": ["ab"],
    "from a full join b using (x)": ["ab"],
    "from a positional join b": ["ab"],
    "from a union all by name from b": ["ab"],
    "from a except from b": ["ab"],
    "with a as (from b) from a": ["b"],
    "with a as (from a union all from b) from a": ["ab"],
    "from a, (select a.x, count(*) from b)": ["a"],
    "select count(*) from a": [],
    "select count(*) from a group by all": [],
    "select max(x) as top, top as again from a": [],
    "select current_date, count(*) from a": [],
    "from a; select 1": [],
    "select max(columns(*)) from a": [],
    "select x, count(*) from a group by rollup (x)": [],
    "from (select coalesce(sum(x), 0) as total from a)": [],
    "select * from a union all select 1": [],
    "with recursive r as (select 1 as x union select x from r join a using (x)) from r": [],
    "from range(3)": [],
}


@pytest.mark.parametrize("empty", ["", "a", "b", "ab"])
def test_a_select_is_skipped_only_if_duckdb_would_find_no_rows(empty):
    con = duckdb.connect()
    for table in "ab":
        con.execute(f"create table {table} as select 1 as x where {table not in empty}")
    for select, cases in SELECTS.items():
        is_skipped = is_empty(needs_of(select)[0], lambda name: name in empty)
        assert is_skipped == any(set(case) <= set(empty) for case in cases), select
        assert not (is_skipped and con.execute(select).fetchall()), select


def test_a_table_macro_needs_what_its_body_does():
    [needs] = needs_of("from a join current_rates() using (cluster)")
    assert is_empty(needs, lambda name: name == "raw.rates")
    assert not is_empty(needs, lambda name: name == "raw.recharges")


def test_the_tables_read_are_told_from_columns_and_from_the_selects_own_names():
    select = "with a as (from a), b as (from raw.c) select d from a join b using (x) where x in (select e from f)"
    assert tables_read_by(select) == {"a", "raw.c", "f"}
