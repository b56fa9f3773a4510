"""One mistyped time must not move a month's money. The home has one pod at $1 an hour for November."""

import json
import shutil
from datetime import datetime, timedelta

import pytest

from ingest.files.input_file import InputFile
from ingest.files.records import from_records
from ingest.intake import ReadOptions, validate_file
from models.core.days import now
from models.core.errors import Refused
from models.core.home import Home
from models.core.settings import Settings
from models.operations.current import open_snapshot
from tests.support.build import HOUR, at, configure, costs, load, pod

REQUESTS = "request_id,pod,team,start,end\ngood,llm-0,search,2026-11-02T12:00:00Z,2026-11-02T12:30:00Z\n"
OUTCOMES = "service,task_id,verdict,finished_at\nllm,good,pass,2026-11-02T12:00:00Z\n"


@pytest.fixture(scope="module")
def billed(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("november"))
    load(home, allocations=[pod(cost=1, window=datetime(2026, 11, 1) + hour * HOUR) for hour in range(720)])
    return home


@pytest.fixture
def november(billed, home):
    shutil.copytree(billed.path, home.path)


@pytest.fixture
def run(goodspend, tmp_path):
    def load_file(kind, text, *flags, code=0):
        (tmp_path / "file.csv").write_text(text)
        return goodspend("load", kind, tmp_path / "file.csv", *flags, code=code)

    return load_file


def request(start, end=None):
    return f"slip,llm-0,search,{start},{end or start}\n"


@pytest.mark.parametrize(
    ("kind", "content", "reason"),
    [
        ("requests", REQUESTS + request("2026-11-02T13:00", "2027-11-02T13:00"), "end is over 7 days after start"),
        ("requests", REQUESTS + request("2026-11-02T13:00", "2026-11-09T13:01"), "end is over 7 days after start"),
        ("requests", REQUESTS + request("2062-11-02T13:00"), "start is over 2 days ahead"),
        ("outcomes", OUTCOMES + "llm,slip,pass,2062-11-02\n", "finished_at is over 2 days ahead"),
        ("outcomes", "service,verdict,finished_at,recorded_at\n\na,pass,2026-11-02,2062-11-02\n", "recorded_at is"),
        ("holds", "hold_id,kind,pod,start,end\n\nh,load,p,2062-11-02,2062-11-02\n", "start is over 2 days ahead"),
        ("metrics", "time,pod,name,value\n\n2062-11-02,p,m,1\n", "time is over 2 days ahead"),
    ],
)
def test_an_implausible_time_is_a_bad_row(read, kind, content, reason):
    with pytest.raises(Refused, match=f"row 3: {reason}"):
        read(content, kind)


def test_what_is_within_the_limits_or_may_lie_ahead_is_read(read):
    assert len(read(REQUESTS + request("2026-11-02T13:00", "2026-11-09T13:00"), "requests")) == 2
    assert len(read(REQUESTS + request(now() + timedelta(hours=47)), "requests")) == 2
    assert read("service,verdict,finished_at,deadline\na,pass,2026-11-02,2062-11-02\n")[0]["deadline"].year == 2062


def test_settings_raise_the_limits_for_records_from_a_source_too():
    records = [{"request_id": "r", "pod": "p", "start": now(), "end": now() + timedelta(8)}]
    for limits, reason in ({}, "request_days"), ({"request_days": 9}, "days_ahead"):
        with pytest.raises(Refused, match=f"record 1: .* raise {reason}"):
            from_records("requests", records, name="source", settings=Settings(limits=limits))
    assert from_records("requests", records, name="s", settings=Settings(limits={"request_days": 9, "days_ahead": 9}))


def test_an_outlying_request_covers_only_its_own_hour(home, november, run):
    said = run("requests", REQUESTS + request("2025-11-02T13:00", "2025-11-02T13:01")).err
    assert "row 3 (2025-11-02) is over 7 days from the other rows" in said
    assert costs(home, "state") == {"serving": 0.5, "standby": 0.5, "unmeasured": 719}

    run("requests", REQUESTS + request("2026-11-20T12:00", "2026-11-20T12:30"))
    assert costs(home, "state") == {"serving": 1, "standby": 1, "unmeasured": 718}
    configure(home, "[limits]\ngap_days = 18")
    assert costs(home, "state") == {"serving": 1, "standby": 18 * 24, "unmeasured": 719 - 18 * 24}


def test_declared_days_and_a_quiet_week_are_still_covered(home, november, run):
    assert "days from" not in run("requests", REQUESTS + request("2026-11-09T12:30", "2026-11-09T13:00")).err
    assert costs(home, "state")["unmeasured"] == 719 - 7 * 24
    far_apart = REQUESTS + request("2026-11-29T12:00", "2026-11-29T12:30")
    run("requests", far_apart, "--from", "2026-11-01")
    assert costs(home, "state")["unmeasured"] == 719 - 7 * 24 - 36 - 1
    assert "days from" not in run("requests", far_apart, "--from", "2026-11-01", "--to", "2026-11-30").err
    assert "unmeasured" not in costs(home, "state")
    assert "Check the year given with --to" in run("requests", REQUESTS, "--to", "2062-11-30", code=1).err


def test_an_outlying_outcome_covers_no_days_between(goodspend, home, november, run):
    said = run("outcomes", OUTCOMES.replace("11-02", "11-29") + "llm,slip,pass,2025-11-29\n").err
    assert "row 3 (2025-11-29) is over 7 days from the other rows of llm" in said
    assert goodspend.json("report", "outcomes")[0]["cost_per_verified"] == 24

    def covered(service):
        rows = open_snapshot(home).select(f"select day from outcome_coverage where service = '{service}' order by day")
        return [row["day"].day for row in rows]

    days = "service,verdict,finished_at\n" + "".join(f"NAME,pass,2026-11-{day:02}\n" for day in (3, 11, 20))
    assert run("outcomes", days.replace("NAME", "a")).err.count("days from") == 1
    run("outcomes", days.replace("NAME", "b"), "--from", "2026-11-01")
    run("outcomes", days.replace("NAME", "c"), "--to", "2026-11-22")
    assert [covered(one) for one in "abc"] == [[*range(3, 12), 20], [*range(1, 12), 20], [*range(3, 12), 20, 21, 22]]


def test_an_outlying_row_has_its_number_in_the_file(tmp_path):
    (tmp_path / "a.csv").write_text(REQUESTS + "\n" + request("2025-11-02T13:00") + request("2026-11-03T13:00"))
    [warning] = validate_file(InputFile(tmp_path / "a.csv"), "requests", Settings(), ReadOptions()).warnings
    assert warning.startswith("row 4 (2025-11-02) is over")


def test_a_mistyped_window_is_refused_before_anything_is_built(goodspend, home, run):
    window = {"start": "2026-11-02T00:00:00Z", "end": "2062-11-02T00:00:00Z"}
    entry = {"properties": {"cluster": "prod", "namespace": "ml"}, "window": window, "totalCost": 1, **window}
    said = run("allocations", json.dumps({"code": 200, "data": [{"ml": entry}]}), code=1).err
    assert "2062-11-02 00:00:00 UTC lasts longer than 400 days" in said
    with pytest.raises(Refused, match="lies ahead by more than 2 days"):
        load(home, allocations=[pod(window=datetime(2062, 11, 2))])
    assert goodspend.json("loads") == []
    configure(home, "[limits]\nwindow_days = 1")
    with pytest.raises(Refused, match="raise window_days"):
        load(home, allocations=[pod(window=at(), length=25 * HOUR)])


def test_a_request_of_over_a_day_raises_a_finding(goodspend, november, run):
    run("requests", REQUESTS + request("2026-11-03T00:00", "2026-11-04T00:00"))
    assert "long_request" not in [row["code"] for row in goodspend.json("check")]
    run("requests", REQUESTS + request("2026-11-03T00:00", "2026-11-06T00:00"))
    [found] = [row for row in goodspend.json("check") if row["code"] == "long_request"]
    assert found["cost"] == 72 and "slip on llm-0 runs for 3.0 days" in found["message"]
