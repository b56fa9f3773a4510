import duckdb
import pytest

from models.builder import batching
from models.core.errors import Refused
from models.operations import writer
from models.operations.current import open_snapshot
from models.reports.loads import loads
from tests.support.build import HOUR, at, batch, costs, idle, load, pod


def test_new_windows_replace_those_they_cover_in_their_own_namespaces(home):
    load(home, allocations=[pod(cost=24, length=2 * HOUR), pod("web-0", 5, namespace="web"), idle(7)])
    [receipt] = load(home, allocations=[pod("new-0", 1), pod("new-0", 2, window=at(60))])
    assert (receipt.rows, receipt.replaced) == (2, 1)
    assert costs(home, "namespace") == {"ml": 3, "web": 5, "__idle__": 7}

    writer.undo(home, receipt.id)
    assert costs(home, "namespace") == {"ml": 24, "web": 5, "__idle__": 7}
    with pytest.raises(Refused, match="already undone"):
        writer.undo(home, receipt.id)
    assert load(home, allocations=[idle(8)])[0].id == receipt.id + 1


def test_a_load_that_would_cut_a_window_or_lose_detail_needs_replace(home):
    load(home, allocations=[pod(cost=72, length=72 * HOUR)])
    harmful = {
        "covers only part of": [pod(cost=1)],
        "lacks the pod detail": [pod(None, 2, length=72 * HOUR)],
        "lacks the namespace detail": [pod(None, 3, length=72 * HOUR, namespace=None)],
        "overlaps another in the same file": [pod(length=72 * HOUR), pod("other-0")],
    }
    for cause, rows in harmful.items():
        with pytest.raises(Refused, match=cause):
            writer.load(home, [batch("allocations", [idle(9)]), batch("allocations", rows)])
        assert costs(home, "cluster") == {"prod": 72}

    writer.load(home, [batch("allocations", [pod(cost=1)], replace=True)])
    assert costs(home, "cluster") == {"prod": 1}


def test_the_same_content_is_stored_again_only_if_something_replaced_it(home):
    first, second = (batch("allocations", [pod(cost=cost)], digest=str(cost)) for cost in (1, 2))
    receipts = writer.load(home, [first, first, second, first])
    assert [(receipt.id, receipt.is_repeat) for receipt in receipts] == [
        (1, False),
        (1, True),
        (2, False),
        (3, False),
    ]
    assert costs(home, "cluster") == {"prod": 1}


def test_a_dry_run_shows_the_result_and_saves_nothing(home):
    load(home, allocations=[pod(cost=1)])
    [receipt], snapshot = writer.dry_run(home, [batch("allocations", [pod(cost=5)])], built=True)
    assert receipt.replaced == 1
    assert snapshot.select("select sum(cost) as cost from ledger") == [{"cost": 5}]
    assert costs(home, "cluster") == {"prod": 1}
    assert len(open_snapshot(home).select("from loads")) == 1


def test_a_build_that_breaks_the_invariant_is_not_published(home, monkeypatch):
    load(home, allocations=[pod(cost=1)])
    check = batching.check_balance

    def lose_a_billionth(draft):
        draft.con.execute("update bill_windows set ledger_cost = ledger_cost - 0.000000001")
        check(draft)

    with monkeypatch.context() as patch, pytest.raises(Refused, match="was not published"):
        patch.setattr(batching, "check_balance", lose_a_billionth)
        load(home, allocations=[pod(cost=2)])
    assert costs(home, "cluster") == {"prod": 1}


def test_a_newer_format_is_refused(home, goodspend):
    load(home, allocations=[pod()])
    with duckdb.connect(home.warehouse_file) as con:
        con.execute("update about set format_version = 99")
    assert "Upgrade Goodspend" in goodspend("check", code=1).err


def test_the_newest_loads_are_listed_and_older_ones_can_be_found(home, goodspend):
    names = ("October.json", "push", "push")
    writer.load(home, [batch("allocations", [pod(window=at(hours=n))], name=name) for n, name in enumerate(names)])
    assert [row["id"] for row in goodspend.json("loads", "--last", 2)] == [2, 3]
    found = [loads(open_snapshot(home), last=1, search=text) for text in ("octob", "2", "push", "'%")]
    assert [[row["id"] for row in rows] for rows in found] == [[1], [2], [3], []]
