"""Small synthetic files in the shapes that the four tools write."""

import json
import struct
import zipfile
import zlib
from datetime import datetime

import pytest

from ingest.files.options import ReadOptions
from ingest.files.reading import rows_of
from ingest.files.unpack import zstd
from ingest.intake import read_file
from models.core.errors import Refused
from models.core.settings import Settings
from tests.outcomes.helpers import assert_has
from tests.support.build import load, pod

HEADER = {
    "version": 2,
    "status": "cancelled",
    "eval": {"run_id": "run", "task_id": "T", "task": "quiz", "created": "2026-11-02T07:10:00-05:00"},
    "stats": {"completed_at": "2026-11-02T07:20:00-05:00"},
}
LANGFUSE = """\
id,traceId,sessionId,timestamp,source,name,dataType,value,stringValue,comment,observationId,traceName
1,a,,2026-11-02 12:10:00.000,ANNOTATION,correct,BOOLEAN,0,False,secret,,chat
2,a,,2026-11-02 12:40:00.000,EVAL,correct,BOOLEAN,1,True,,,chat
3,b,,2026-11-02 12:11:00.000,EVAL,correct,BOOLEAN,0,False,,,chat
4,b,,2026-11-02 12:12:00.000,EVAL,correct,BOOLEAN,1,True,,,chat
5,b,,2026-11-02 12:13:00.000,EVAL,correct,BOOLEAN,0,False,,step,chat
6,c,,2026-11-02 12:14:00.000,API,stars,NUMERIC,4.125,,,,chat
7,,s,2026-11-02 12:15:00.000,API,tone,CATEGORICAL,0,rude,,,
8,d,,2026-11-02 12:16:00.000,API,note,TEXT,,secret,,,chat
"""
ZENDESK = """Id,Requester email,Group,Tags,Status,Created at,Solved at,Satisfaction Score,Reopens
007,a@example.com,Billing,,Closed,2026-11-02 13:00,2026-11-02 13:10,Good,0
2,b@example.com,Billing,,Solved,2026-11-02 13:00,2026-11-02 13:10,Not Offered,0
3,c@example.com,Billing,,Solved,2026-11-02 13:00,2026-11-02 13:10,Bad,0
4,d@example.com,Sales,,Solved,2026-11-02 13:00,2026-11-02 13:10,Offered,1
5,e@example.com,Sales,,Open,2026-11-02 13:05,,Not Offered,0
6,f@example.com,Sales,closed_by_merge,Closed,2026-11-02 13:05,2026-11-02 13:06,Not Offered,0
"""


@pytest.fixture
def read(tmp_path):
    def rows(content, settings=None, **options):
        path = content if hasattr(content, "is_file") else tmp_path / "export"
        if path is not content:
            path.write_text(content if isinstance(content, str) else json.dumps(content))
        chosen = ReadOptions(**{"set": {"service": "llm"}} | options)
        return rows_of(read_file(path, "outcomes", settings or Settings(), chosen))

    return rows


def grades(rows):
    return [row["verdict"] or row["score"] for row in rows]


def sample(number, value=None, **other):
    scores = {} if value is None else {"match": {"value": value}}
    return {"id": number, "epoch": 1, "input": "secret", "scores": scores} | other


def inspect_log(*values):
    return HEADER | {"samples": [sample(number, value) for number, value in enumerate(values)]}


def archive(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, json.dumps(content))
    return path


def zstd_archive(path, members):
    """Written by hand, as zipfile cannot before Python 3.14."""
    body = directory = b""
    for name, content in members.items():
        plain = json.dumps(content).encode()
        packed = zstd.compress(plain)
        facts = struct.pack("<5H3L2H", 63, 0, 93, 0, 33, zlib.crc32(plain), len(packed), len(plain), len(name), 0)
        directory += b"PK\1\2\x3f\0" + facts + struct.pack("<3H2L", 0, 0, 0, 0, len(body)) + name.encode()
        body += b"PK\3\4" + facts + name.encode() + packed
    end = struct.pack("<4H2LH", 0, 0, len(members), len(members), len(directory), len(body), 0)
    path.write_bytes(body + directory + b"PK\5\6" + end)
    return path


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["C", "I", "N", "P", None], ["pass", "fail", "fail", 0.5, "pending"]),
        ([True, False, "yes", "no"], ["pass", "fail", "pass", "fail"]),
        ([1.0, 0, float("nan")], ["pass", "fail", "pending"]),
        ([1, 0, 7.5], [1, 0, 7.5]),
        ([None, None], ["pending", "pending"]),
    ],
)
def test_inspect_values(read, values, expected):
    assert grades(read(inspect_log(*values))) == expected


def test_inspect_epochs_are_tasks_with_their_own_times(read):
    own_time = {"epoch": 2, "completed_at": "2026-11-02T12:15:00+00:00", "total_time": 1.234}
    samples = [sample(1, "C"), sample(1, **own_time, error={"message": "secret"})]
    first, second = rows = read(HEADER | {"samples": samples})
    assert (first["task_id"], first["finished_at"]) == ("T/1/1", datetime(2026, 11, 2, 12, 20))
    assert (second["task_id"], second["finished_at"]) == ("T/1/2", datetime(2026, 11, 2, 12, 15))
    assert_has(second, verdict="error", latency_ms=1234, task_type="quiz")
    assert "secret" not in str(rows)


@pytest.mark.parametrize("write", [archive, zstd_archive])
def test_inspect_archives(read, tmp_path, write):
    finished = {"header.json": HEADER, "summaries.json": [sample(1, "C"), sample(2, "I")]}
    killed = {"_journal/start.json": {"eval": HEADER["eval"]}, "samples/1_epoch_1.json": sample(1, "C")}
    assert grades(read(write(tmp_path / "a.eval", finished))) == ["pass", "fail"]
    assert grades(read(write(tmp_path / "b.eval", killed))) == ["pass"]


def test_inspect_asks_which_of_several_scorers_decides(read):
    log = HEADER | {"samples": [sample(1, scores={"match": {"value": "C"}, "judge": {"value": {"safe": 0}}})]}
    for choice in (None, "typo"):
        with pytest.raises(Refused, match=r"--score judge\.safe or --score match"):
            read(log, score=choice)
    assert grades(read(log, score="judge.safe")) == ["fail"]


def test_inspect_words_that_are_not_known_are_asked_about(read):
    with pytest.raises(Refused, match="--value"):
        read(inspect_log("A", "P"))
    assert grades(read(inspect_log("A", "P"), values={"A": "pass", "P": "fail"})) == ["pass", "fail"]


@pytest.mark.parametrize(("samples", "message"), [(None, "holds no samples"), ([1], "not a list of objects")])
def test_inspect_without_usable_samples_is_refused(read, samples, message):
    with pytest.raises(Refused, match=message):
        read(HEADER | {"samples": samples})


def test_a_log_scored_later_replaces_its_pending_samples(goodspend, home, tmp_path):
    path = tmp_path / "log.json"
    path.write_text(json.dumps(inspect_log(None, None, None)))
    goodspend("load", "outcomes", path, "--set", "service=llm")
    assert_has(goodspend.json("report", "outcomes")[0], pending=3, failed=0, cost_per_verified=None)
    load(home, allocations=[pod(cost=3)])
    path.write_text(json.dumps(inspect_log("C", "C", "I")))
    assert "3 replaced" in goodspend("load", "outcomes", path, "--set", "service=llm").out
    assert_has(goodspend.json("report", "outcomes")[0], tasks=3, verified=2, cost_per_verified=1.5)


def promptfoo(*results):
    rows = [
        {"id": f"r{n}", "provider": {"id": "vllm:a", "label": ""}, "latencyMs": 5} | r for n, r in enumerate(results)
    ]
    summary = {
        "version": 3,
        "timestamp": "2026-11-02T12:30:00.000Z",
        "results": rows,
        "stats": {"successes": 1},
    }
    return {"evalId": "eval-1", "results": summary, "config": {}}


def test_promptfoo_passes_only_what_an_assertion_checked(read):
    export = promptfoo(
        {"success": True, "gradingResult": {"pass": True, "reason": "All assertions passed"}},
        {"success": True, "gradingResult": {"pass": True, "reason": "No assertions"}},
        {"success": False, "failureReason": 1, "error": "Expected x", "gradingResult": {"pass": False}},
        {"success": False, "failureReason": 2, "error": "503", "gradingResult": None},
    )
    assert grades(read(export)) == grades(read(export["results"])) == ["pass", "pending", "fail", "error"]


def test_promptfoo_providers_are_services_and_a_named_score_can_decide(read):
    export = promptfoo(
        {"success": True, "namedScores": {"facts": 0.25}},
        {"success": True, "provider": {"id": "vllm:b", "label": "small"}},
    )
    rows = read(export, set={}, values={"vllm:a": "strong"}, score="facts")
    assert [row["service"] for row in rows] == ["strong", "small"]
    assert grades(rows) == [0.25, "pending"]


def test_langfuse_counts_a_trace_once(read):
    rows = read(LANGFUSE, Settings(timezone="Asia/Tokyo"), score="correct")
    assert dict(zip((row["task_id"] for row in rows), grades(rows), strict=True)) == {
        "a": "fail",
        "b": "pass",
        "c": "pending",
        "s": "pending",
    }
    assert rows[0]["finished_at"] == datetime(2026, 11, 2, 12, 10)
    assert "secret" not in str(rows)


def test_langfuse_numbers_and_categories(read):
    with pytest.raises(Refused, match=r"--score correct or --score stars or --score tone\."):
        read(LANGFUSE)
    assert grades(read(LANGFUSE, score="stars"))[2] == 4.125
    assert grades(read(LANGFUSE, score="tone", values={"rude": "fail"}))[3] == "fail"


def test_langfuse_from_the_api(read):
    score = {
        "traceId": "a",
        "name": "ok",
        "dataType": "BOOLEAN",
        "value": 1,
        "timestamp": "2026-11-02T12:00:00Z",
    }
    assert grades(read({"data": [score], "meta": {"totalPages": 1}})) == ["pass"]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (None, "pass pass fail fail pending"),
        ("solved", "pass pass pass pass pending"),
        ("satisfaction", "pass pending fail pending pending"),
    ],
)
def test_zendesk_rules(read, rule, expected):
    assert grades(read(ZENDESK, score=rule)) == expected.split()


def test_zendesk_times_are_the_accounts_and_people_are_not_stored(read):
    rows = read(ZENDESK, timezone="Europe/Berlin", set={}, map={"service": "Group"})
    assert (rows[0]["task_id"], rows[0]["finished_at"]) == ("007", datetime(2026, 11, 2, 12, 10))
    assert (rows[4]["service"], rows[4]["started_at"]) == ("Sales", datetime(2026, 11, 2, 12, 5))
    assert "example.com" not in str(rows)
    with pytest.raises(Refused, match="no column 'Queue'"):
        read(ZENDESK, map={"task_type": "Queue"})


def test_zendesk_in_another_language_is_asked_about(read):
    german = ZENDESK.replace("Solved,", "Gelöst,").replace("Bad", "Schlecht")
    with pytest.raises(Refused, match="--value"):
        read(german)
    assert grades(read(german, values={"Gelöst": "pass", "Schlecht": "fail"})) == grades(read(ZENDESK))


def test_zendesk_as_json_lines(read):
    ticket = {
        "status": "solved",
        "created_at": "2026-11-02T12:00:00Z",
        "metric_set": {"solved_at": "2026-11-02T12:10:00Z", "reopens": 0},
    }
    lines = [ticket | {"id": n, "satisfaction_rating": {"score": s}} for n, s in enumerate(["unoffered", "bad"])]
    assert grades(read("\n".join(map(json.dumps, lines)))) == ["pass", "fail"]
