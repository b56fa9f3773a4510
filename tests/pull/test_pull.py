from datetime import date

import pytest

from ingest.pull import run
from ingest.pull.feeds import configured
from ingest.remote.feed import PullOptions
from models.core.days import DAY
from models.core.errors import Refused
from models.operations import writer
from models.operations.current import open_snapshot
from tests.support.build import HOUR, NOON, at, configure, costs, load, pod
from tests.support.opencost_server import Answer, OpenCostServer, allocation_body, container, idle_row

pytestmark = pytest.mark.usefixtures("clock")
MIDNIGHT = at(hours=-12)
MONDAY = PullOptions(date(2026, 11, 2), date(2026, 11, 2))


def installed_at(since, cost=3.0):
    return lambda hour: [container(hour, cost=cost), idle_row(hour)] if hour >= since else []


def total(home):
    return sum(costs(home, "cluster").values())


def connect(home, server, more=""):
    configure(home, f'[opencost]\nurl = "{server.url}"\n{more}')


def first_round(home, order=MONDAY):
    return [one for one in next(configured(home)[0].rounds(order)) if one.kind == "allocations"]


def test_pull_resumes_where_it_stopped(home, goodspend, server, clock):
    connect(home, server)
    server.rows = installed_at(at(hours=-5))
    assert goodspend.json("pull")[0]["added"] == 5 * 3
    assert costs(home, "state") == {"unmeasured": 5 * 3, "idle": 5 * 9}

    # The hour just ended has not settled, so nothing is stored or built.
    version = open_snapshot(home).manifest.version
    clock(at(70))
    server.asked.clear()
    assert goodspend.json("pull")[0]["status"] == "nothing new"
    assert [one.window for one in server.allocation_requests] == [(at(hours=-3), NOON)]
    assert open_snapshot(home).manifest.version == version

    clock(at(80))
    server.rows = installed_at(at(hours=-1), cost=4.0)  # one hour restated, one new, and two now empty
    result = goodspend("pull", "opencost")
    assert "no data for 2 hours" in result.err
    assert total(home) == 4 * 12 + 2 * 13

    newest = open_snapshot(home).select("select id from loads where covers_from = $noon", noon=NOON)
    for one in newest:
        writer.undo(home, one["id"])
    server.asked.clear()
    goodspend("pull")
    assert server.allocation_requests[0].window[0] == at(hours=-3)
    assert total(home) == 4 * 12 + 2 * 13


def test_an_hour_that_changes_and_changes_back_ends_right(home, server):
    connect(home, server)
    for cost in (3.0, 5.0, 3.0):
        server.rows = installed_at(at(hours=-1), cost)
        run.pull(home, configured(home), MONDAY)
        assert total(home) == cost + 9


def test_an_interrupted_backfill_resumes_and_a_finished_one_starts_over(home, goodspend, server):
    connect(home, server)
    server.rows = lambda hour: [container(hour)] if hour.hour % 12 == 0 else []
    server.fault = lambda asked: asked.window[1] > MIDNIGHT - DAY + 2 * HOUR and Answer(500, b"no Prometheus")
    backfill = ("pull", "--from", "2026-10-31", "--to", "2026-11-01")
    assert "2026-11-01 02:00 to 03:00 UTC" in goodspend(*backfill, code=1).err
    assert total(home) == 3 * 3

    server.fault, server.asked = lambda asked: None, []
    goodspend(*backfill)
    assert server.asked[0].window[0] == MIDNIGHT - DAY
    assert total(home) == 4 * 3
    server.asked.clear()
    assert "48 of 48 hours" in goodspend(*backfill).err
    assert server.asked[0].window[0] == MIDNIGHT - 2 * DAY


@pytest.mark.parametrize(
    "choke", [Answer(504, b"<html>"), Answer(502), Answer(200), Answer(200, b'{"code":500,"message":"x"}')]
)
def test_the_window_is_halved_and_stays_so(home, server, choke):
    connect(home, server, "window_hours = 8\nretries = 0")
    server.fault = lambda asked: asked.hours > 2 and choke
    assert [one.covers_from for one in first_round(home)] == [MIDNIGHT + n * HOUR for n in range(12)]
    assert [one.hours for one in server.allocation_requests] == [8, 4, 2, 2, 2, 2, 2, 2]


@pytest.mark.parametrize("says_its_length", [True, False])
def test_a_server_that_dies_in_mid_answer_stores_nothing_of_it(home, goodspend, server, says_its_length):
    def die(asked):
        body = server.answer(asked).body
        return Answer(200, body, sent=len(body) - 40) if says_its_length else Answer(200, body[:-40])

    connect(home, server)
    server.fault = die
    result = goodspend("pull", "--from", "2026-11-02", code=1)
    assert ("closed the connection" if says_its_length else "truncated") in result.err
    assert open_snapshot(home).select("from loads") == []


def test_days_follow_the_time_zone_in_whole_utc_hours(home, server):
    configure(home, f'timezone = "Asia/Kolkata"\n[opencost]\nurl = "{server.url}"')
    rounds = configured(home)[0].rounds(PullOptions(date(2026, 11, 1), date(2026, 11, 1)))
    starts = [one.covers_from for batches in rounds for one in batches if one.kind == "allocations"]
    assert starts == [MIDNIGHT - DAY - 6 * HOUR + n * HOUR for n in range(25)]


def test_the_bill_does_not_wait_for_assets(home, server):
    connect(home, server)
    server.fault = lambda asked: asked.route == "/assets" and Answer(404)
    assert len(first_round(home)) == 12
    assert len(server.asked) - len(server.allocation_requests) == 1


@pytest.mark.parametrize("tail", ["", "/", "/allocation/compute"])
def test_kubecost_gets_its_own_parameters_under_its_prefix(home, tail):
    with OpenCostServer("/model") as kubecost:
        configure(home, f'[opencost]\nurl = "{kubecost.url}{tail}"')
        assert len(first_round(home)) == 12
    query = kubecost.asked[0].query
    assert (query["idle"], query["splitIdle"], query["shareIdle"]) == ("true", "true", "false")
    assert "aggregate" not in query


def test_a_days_window_is_never_taken_for_the_hours_asked(home, server):
    connect(home, server)
    server.fault = lambda asked: Answer(200, allocation_body([container(MIDNIGHT, end=MIDNIGHT + DAY)]))
    assert first_round(home) == []


def test_clusters_are_built_once_and_one_failing_does_not_stop_the_others(home, goodspend, server, monkeypatch):
    builds = []
    monkeypatch.setattr(writer, "load", lambda *a, store=writer.load: builds.append(a) or store(*a))
    server.rows = installed_at(at(hours=-1))
    urls = {"eu": server.url, "down": server.url.replace("//", "//me:s3cret@") + "/nowhere", "us": server.url}
    configure(home, "".join(f'[[opencost]]\nurl = "{url}"\ncluster = "{name}"\n' for name, url in urls.items()))
    result = goodspend("pull", code=1)
    assert "Error: opencost:down" in result.err
    assert (costs(home, "cluster"), len(builds)) == ({"eu": 12, "us": 12}, 1)
    written = [file for file in home.path.rglob("*") if file.is_file() and file != home.settings_file]
    assert "s3cret" not in result.out + result.err
    assert not [file for file in written if b"s3cret" in file.read_bytes()]


def test_two_servers_may_not_share_a_clusters_name(home, server):
    with OpenCostServer() as other:
        configure(home, f'[[opencost]]\nurl = "{server.url}"\n[[opencost]]\nurl = "{other.url}"')
        first, second = configured(home)
        assert next(first.rounds(MONDAY))
        with pytest.raises(Refused, match="calls its cluster prod"):
            list(second.rounds(MONDAY))


def test_renaming_a_cluster_does_not_bill_its_hours_again(home, goodspend, server, clock):
    server.rows = installed_at(at(hours=-2))
    connect(home, server)
    goodspend("pull")
    connect(home, server, 'cluster = "eu"')
    for minutes in (80, 90):
        clock(at(minutes))
        goodspend("pull")
    assert costs(home, "cluster") == {"prod": 2 * 12, "eu": 12}
    assert "already billed under prod" in goodspend("pull", "--from", "2026-11-02").err
    assert costs(home, "cluster") == {"prod": 2 * 12, "eu": 12}
    assert sum(one["rows"] for one in goodspend.json("loads") if one["kind"] == "assets") == 3

    for one in goodspend.json("loads"):
        if one["source"] == "opencost":
            writer.undo(home, one["id"])
    goodspend("pull", "--from", "2026-11-02")
    assert costs(home, "cluster") == {"eu": 3 * 12}


def test_a_second_cluster_gets_its_own_history(home, goodspend, server):
    server.rows = installed_at(at(hours=-2))
    connect(home, server)
    goodspend("pull")
    with OpenCostServer() as other:
        other.rows = installed_at(at(hours=-3))
        second = f'[[opencost]]\nurl = "{other.url}"\ncluster = "eu"'
        configure(home, f'[[opencost]]\nurl = "{server.url}"\n{second}')
        assert "undo" not in goodspend("pull").err
    assert costs(home, "cluster") == {"prod": 2 * 12, "eu": 3 * 12}


def test_a_file_of_a_renamed_cluster_is_refused(home, goodspend, tmp_path):
    (file := tmp_path / "bill.json").write_bytes(allocation_body([container(NOON), idle_row(NOON)]))
    goodspend("load", "allocations", file)
    renamed = ("load", "allocations", file, "--set", "cluster=eu")
    assert "already billed for the same time under prod (load 1)" in goodspend(*renamed, code=1).err
    goodspend(*renamed, "--add")
    assert costs(home, "cluster") == {"prod": 12, "eu": 12}


def test_a_saved_day_is_cut_only_with_replace_and_holds_up_no_other_cluster(home, goodspend, server):
    server.rows = installed_at(at(hours=-1))
    configure(home, "".join(f'[[opencost]]\nurl = "{server.url}"\ncluster = "{n}"\n' for n in ("prod", "eu")))
    load(home, allocations=[pod(cost=100, window=MIDNIGHT, length=12 * HOUR)])
    assert "--replace" in goodspend("pull", code=1).err
    assert costs(home, "cluster") == {"prod": 100, "eu": 12}
    goodspend("pull", "opencost:prod", "--replace")
    assert costs(home, "cluster") == {"prod": 12, "eu": 12}


def test_a_repeating_pull_continues_after_a_failure(home, goodspend, server, monkeypatch):
    connect(home, server, "retries = 0")
    server.rows, server.fault, pauses = installed_at(at(hours=-1)), lambda asked: Answer(503), []

    def pause(seconds):
        pauses.append(seconds)
        if len(pauses) == 2:
            raise KeyboardInterrupt
        server.fault = lambda asked: None

    monkeypatch.setattr("app.cli.pulling.sleep", pause)
    assert "answered 503" in goodspend("pull", "--every", "15m", code=130).err
    assert total(home) == 12
    assert all(0 < seconds <= 900 for seconds in pauses)


def test_usage(home, goodspend, server):
    assert "[opencost]" in goodspend("pull", code=1).err
    connect(home, server)
    assert "choose from: opencost" in goodspend("pull", "nope", code=1).err
    goodspend("pull", "--every", "0m", code=2)
    goodspend("pull", "--every", "1h", "--to", "2026-11-02", code=2)
    assert server.asked == []
