"""A scheduled pull: the latest hours first, then gaps and history. It is 12:20 on 2 November."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from app.cli.scheduled_pull import scheduled_pull
from ingest.pull import run
from ingest.pull.feeds import configured
from ingest.pull.status import failures
from ingest.remote.feed import PullOptions
from models.core.days import DAY
from models.operations import compaction, writer
from models.operations.current import open_snapshot
from models.operations.shared import shared_snapshot
from models.published.manifest import PENDING
from tests.support.build import NOON, at, configure, costs, load, pod, request
from tests.support.opencost_server import Answer, container

pytestmark = pytest.mark.usefixtures("clock")


def billing(home, server, days, more=""):
    """The server has 3 for the hour from 10:00 on each of these days, counted from today."""
    configure(home, f'[opencost]\nurl = "{server.url}"\nwindow_hours = 24\nretries = 0\n{more}')
    server.rows = lambda hour: [container(hour)] * (hour.hour == 10 and (hour.date() - NOON.date()).days in days)
    server.assets = lambda hour: []


def total(home):
    return sum(costs(home, "cluster").values())


def test_history_comes_newest_first_and_gaps_are_refilled(home, goodspend, server, clock):
    billing(home, server, {0, -2, -8, -14, -30})
    scheduled_pull(home)
    starts = [one.window[0] for one in server.allocation_requests]
    assert starts[0] == NOON - DAY and [one for one in starts if one < starts[0]] == sorted(
        (one for one in starts if one < starts[0]), reverse=True
    )
    assert total(home) == 4 * 3  # a week of silence ends the history

    billing(home, server, {0, -1, -2, -8, -14})
    server.asked.clear()
    scheduled_pull(home)
    assert len(server.allocation_requests) == 1  # gaps are not asked for at every pull

    # The server was stopped for four days, and one of them now fails.
    clock(at(20, days=4))
    billing(home, server, {4, 3, 2, 1, 0, -1, -2, -8, -14})
    server.fault = lambda asked: asked.window[0].date() == date(2026, 11, 4) and Answer(400)
    scheduled_pull(home)
    assert (total(home), failures(home, home.settings())) == (8 * 3, {})
    server.fault = lambda asked: None
    clock(at(90, days=4))
    scheduled_pull(home)
    assert total(home) == 9 * 3
    goodspend("pull", "--from", "2026-11-05")
    assert total(home) == 9 * 3


def test_a_refill_leaves_files_and_undone_loads_alone(home, server, clock):
    billing(home, server, {0, -2, -3})
    load(home, allocations=[pod(cost=100, window=at(hours=-12, days=-2), length=DAY)])
    scheduled_pull(home)
    assert (total(home), failures(home, home.settings())) == (106, {})
    [oldest] = open_snapshot(home).select("select id from loads where is_pull order by covers_from limit 1")
    writer.undo(home, oldest["id"])
    clock(at(hours=7))
    scheduled_pull(home)
    assert total(home) == 103


def test_it_compacts_only_if_told_and_then_pulls_nothing_into_those_months(home, server, clock, monkeypatch):
    def set_clock(moment):
        clock(moment)
        monkeypatch.setattr(compaction, "now", lambda: moment)

    load(home, allocations=[pod()], requests=[request(at(0), at(1))])
    set_clock(at(days=500))
    scheduled_pull(home)
    configure(home, "[warehouse]\nkeep_detail_days = 0")
    set_clock(at(days=29))  # 1 December, when November's last hours may be missing
    scheduled_pull(home)
    assert compaction.first_open_day(home) is None
    set_clock(at(days=45))
    scheduled_pull(home)
    assert compaction.first_open_day(home) == date(2026, 12, 1)

    billing(home, server, range(25, 46, 5))
    scheduled_pull(home)
    assert (total(home), failures(home, home.settings())) == (pytest.approx(3.6 + 4 * 3), {})


def test_pages_keep_the_last_figures_while_a_build_fails(home, monkeypatch):
    load(home, allocations=[pod()])
    version = open_snapshot(home).manifest.version
    (home.published / PENDING).touch()
    monkeypatch.setattr(writer, "build", lambda *_: 1 / 0)
    assert shared_snapshot(home).manifest.version == version


def test_the_demos_home_is_never_pulled(home, goodspend, monkeypatch):
    intervals = []
    monkeypatch.setattr("app.dashboard.launch.serve", lambda *_, pull_every_s, **__: intervals.append(pull_every_s))
    for _ in range(2):  # the same command starts it again
        goodspend("serve", "--opencost", "http://127.0.0.1:9")
    assert "never overwritten" in goodspend("serve", "--opencost", "http://127.0.0.1:10", code=1).err
    goodspend("serve", "--no-pull")
    monkeypatch.setattr("sample_data.demo.is_demo", lambda home: True)
    goodspend("serve")
    assert intervals == [900, 900, None, None]


def test_two_pulls_never_run_at_once(home, server):
    billing(home, server, {0})
    first_asked, released = threading.Event(), threading.Event()
    server.fault = lambda asked: first_asked.set() or (released.wait(120) and None)
    with ThreadPoolExecutor(2) as pool:
        pulls = [pool.submit(run.pull, home, configured(home), PullOptions(latest_only=True)) for _ in range(2)]
        assert first_asked.wait(120)
        released.set()
    # The second starts from the position that the first stored.
    assert [one.window[0] for one in server.allocation_requests] == [NOON - DAY, at(hours=-4)]
    assert (sorted(one.result()[0].summary()["loads"] for one in pulls), total(home)) == ([0, 1], 3)
