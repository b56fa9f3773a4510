"""A table that is stored by month has one file a month, whichever days are built."""

from models.core.filters import Filters
from models.operations import audit, writer
from models.operations.current import open_snapshot
from tests.support.build import at, load, pod
from tests.support.tables import contents

DAILY = "select dayofmonth(day) as day, sum(cost)::double as cost from ledger_daily where in_period(day) group by all"


def daily(home, *period):
    return {row["day"]: row["cost"] for row in open_snapshot(home).select(DAILY, Filters(*period))}


def files(home):
    return open_snapshot(home).manifest.tables["ledger_daily"]


def bill(home, cost, **when):
    return load(home, allocations=[pod(cost=cost, window=at(**when))])


def test_a_new_hour_leaves_other_months_alone_and_each_day_is_counted_once(home):
    load(home, allocations=[pod(cost=1), pod(cost=2, window=at(days=1))])
    [october] = bill(home, 128, days=-20)
    other = files(home)["2026-10"]
    bill(home, 4, days=2)
    bill(home, 8, days=2, hours=1)
    assert files(home).keys() == {"2026-10", "2026-11"} and files(home)["2026-10"] == other
    writer.undo(home, october.id)
    assert daily(home) == {2: 1, 3: 2, 4: 12}
    assert daily(home, at(days=1).date(), at(days=1).date()) == {3: 2}
    assert daily(home, at(days=2).date()) == {4: 12}

    [last] = bill(home, 16, days=3)
    assert files(home).keys() == {"2026-11"}
    bill(home, 32, hours=1)
    assert daily(home) == {2: 33, 3: 2, 4: 12, 5: 16}
    bill(home, 64, days=3, hours=1)
    writer.undo(home, last.id)
    assert daily(home) == {2: 33, 3: 2, 4: 12, 5: 64}

    built_in_steps = contents(home)
    audit.rebuild(home)
    assert contents(home) == built_in_steps and daily(home) == {2: 33, 3: 2, 4: 12, 5: 64}


def test_undoing_all_of_a_day_takes_it_out_of_its_month(home):
    load(home, allocations=[pod(cost=1), pod(cost=2, window=at(days=1))])
    [last] = bill(home, 4, days=2)
    writer.undo(home, last.id)
    assert files(home).keys() == {"2026-11"} and daily(home) == {2: 1, 3: 2}
