import os
from itertools import count

import pytest

from ingest.pull.feeds import configured
from ingest.remote.feed import PullOptions
from models.operations.current import open_snapshot
from tests.support.build import NOON, at, configure, costs
from tests.support.opencost_server import allocation_body, container

_seconds = count(1_700_000_000)


@pytest.fixture
def drop(home):
    configure(home, '[sources.inbox]\ntype = "folder"\npath = "inbox"')

    def write(name, content):
        file = home.path / "inbox" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        os.utime(file, (0, next(_seconds)))
        return file

    return write


def invoice(amount):
    return b"month,cluster,amount\n2026-11,prod,%d\n" % amount


def billed(home):
    return open_snapshot(home).select("select amount from invoices")[0]["amount"]


def test_each_file_is_loaded_once_and_the_newest_wins(home, goodspend, drop):
    drop("invoices/z-first.csv", invoice(100))
    drop("Invoices-second.csv", invoice(200))
    for unfinished in ("invoices/.hidden.csv", "invoices/next.csv.part", "_done/old.csv"):
        drop(unfinished, b"half a li")
    assert (goodspend.json("pull")[0]["loads"], billed(home)) == (2, 200)

    drop("invoices/z-first.csv", invoice(100))
    drop("invoices/copy of first.csv", invoice(100))
    assert goodspend.json("pull")[0]["status"] == "nothing new"
    drop("invoices/z-first.csv", invoice(300))
    goodspend("pull")
    assert billed(home) == 300


def test_a_bad_file_holds_up_no_other(home, goodspend, drop):
    drop("allocations/two hours.json", allocation_body([container(NOON, end=at(hours=2))]))
    drop("allocations/cuts it.json", allocation_body([container(NOON, cost=50)]))
    drop("holds/broken.csv", b"hold_id,kind\nh1,session\n")
    drop("notes.txt", b"hello")
    drop("invoices/good.csv", invoice(100))
    errors = goodspend("pull", code=1).err
    assert all(name in errors for name in ("cuts it.json", "holds/broken.csv", "notes.txt is unknown"))
    assert (costs(home, "cluster"), billed(home)) == ({"prod": 3}, 100)


def test_a_file_that_is_still_growing_waits(home, drop, monkeypatch):
    file = drop("invoices/slow.csv", invoice(100)[:-2])
    monkeypatch.setattr("ingest.pull.folder.sleep", lambda _: file.write_bytes(invoice(100)))
    assert list(configured(home)[0].rounds(PullOptions())) == [[]]


def test_an_undone_file_stays_undone_until_it_is_saved_again(home, goodspend, drop):
    for name, amount in (("good", 100), ("wrong", 900)):
        drop(f"invoices/{name}.csv", invoice(amount))
    goodspend("pull")
    goodspend("undo", 2)
    assert (goodspend.json("pull")[0]["status"], billed(home)) == ("nothing new", 100)
    drop("invoices/wrong.csv", invoice(900))
    goodspend("pull")
    assert billed(home) == 900
