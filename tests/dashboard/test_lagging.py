"""An edit to the settings file of a large home keeps nobody waiting."""

import threading

from models.builder.run import Build
from models.operations import shared
from tests.support.build import configure, idle, load, pod
from tests.support.pages import open_page, words


def payers(snapshot):
    return {row["team"] for row in snapshot.select("select team from ledger_daily")}


def test_pages_show_the_earlier_figures_and_say_so_until_the_build_ends(home, monkeypatch):
    load(home, allocations=[pod(cost=6), idle(2)])
    assert payers(shared.shared_snapshot(home)) == {"ml"}
    may_build, build = threading.Event(), Build.ledger
    monkeypatch.setattr(Build, "ledger", lambda run: may_build.wait() and build(run))
    monkeypatch.setattr(shared, "QUICK_BYTES", 0)

    try:
        configure(home, 'policy.idle = "platform"\n[access.proxy]')
        assert shared.snapshot_before_edit(home) is None  # who may see what never lags
        configure(home, 'policy.idle = "platform"')
        assert "These figures are from before the edit" in words(open_page(home, "budgets"))
        assert payers(shared.snapshot_before_edit(home)) == {"ml"}
        assert payers(shared.snapshot_before_edit(home, frozenset({"web"}))) == set()
    finally:
        may_build.set()

    assert payers(shared.shared_snapshot(home)) == {"ml", "platform"}
    assert shared.snapshot_before_edit(home) is None
