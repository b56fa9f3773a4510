"""Small synthetic files in the shapes that the tools write."""

import json
import struct
import subprocess
import sys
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


def checked(*checks):
    failed = {"success": False, "failureReason": 1, "error": "an assertion's reason"}
    return failed | {"gradingResult": {"pass": False, "componentResults": list(checks)}}


DOWN = {"pass": False, "reason": "Overloaded", "metadata": {"graderError": True}, "assertion": {"metric": "facts"}}


def test_promptfoo_results_whose_grader_was_down_are_pending(read):
    export = promptfoo(
        checked(DOWN, {"pass": True}) | {"namedScores": {"facts": 0}},
        checked({"pass": False, "reason": "API call error: fetch failed"}),
        checked(DOWN, {"pass": False, "reason": "Expected output to contain 'x'"}),
        {"success": False, "failureReason": 2, "error": "API key is not set", "response": {"output": "an answer"}},
        {"success": False, "failureReason": 2, "error": "API error: 500", "response": {"error": "API error: 500"}},
    )
    assert grades(read(export)) == ["pending", "pending", "fail", "pending", "error"]
    assert grades(read(export, score="facts"))[0] == "pending"


PROMPTFOO_LINES = [
    {"promptIdx": 0, "testIdx": n, "provider": {"id": "vllm:a"}, "latencyMs": 5} | result
    for n, result in enumerate([{"success": True, "gradingResult": {"pass": True}}, checked({"pass": False})])
]


def test_promptfoo_json_lines_need_a_time_unless_a_reply_has_one(read):
    lines = "\n".join(map(json.dumps, PROMPTFOO_LINES))
    with pytest.raises(Refused, match="--set finished_at=TIME"):
        read(lines)
    rows = read(lines, set={"finished_at": "2026-11-02T12:30"})
    assert [(row["service"], row["verdict"]) for row in rows] == [("vllm:a", "pass"), ("vllm:a", "fail")]
    reply = {"metadata": {"http": {"headers": {"date": "Mon, 02 Nov 2026 12:31:00 GMT"}}}}
    [row] = read(PROMPTFOO_LINES[0] | {"response": reply})
    assert row["finished_at"] == datetime(2026, 11, 2, 12, 31)


LANGFUSE_V3 = [
    {"projectId": "p", "name": "ok", "dataType": "BOOLEAN", "timestamp": "2026-11-02T12:00:00Z", "value": value}
    | {"subject": subject}
    for value, subject in [
        (True, {"kind": "trace", "id": "a"}),
        (False, {"kind": "observation", "id": "step", "traceId": "a"}),
        (False, {"kind": "observation", "id": "other", "traceId": "b"}),
        (True, {"kind": "session", "id": "s"}),
        (True, {"kind": "experiment", "id": "e"}),
    ]
]


def test_langfuse_scores_of_version_3(read):
    rows = read({"data": LANGFUSE_V3, "meta": {"limit": 50}})
    assert [(row["task_id"], row["verdict"]) for row in rows] == [("a", "pass"), ("b", "fail"), ("s", "pass")]
    with pytest.raises(Refused, match="fields=subject"):
        read({"data": [{key: value for key, value in LANGFUSE_V3[0].items() if key != "subject"}], "meta": {}})


JUNIT = """<?xml version="1.0" encoding="utf-8"?>
<testsuites><testsuite name="evals" timestamp="2026-11-02T13:10:00.5+01:00">
  <testcase classname="quiz" name="adds" time="1,234.5"><system-out>secret</system-out></testcase>
  <testcase classname="quiz" name="adds" time="0.125"><failure message="secret"/></testcase>
  <testsuite name="inner"><testcase name="breaks"><error/></testcase></testsuite>
  <testcase classname="quiz" name="waits"><skipped/></testcase>
  <testcase classname="quiz" name="is known to fail"><skipped type="pytest.xfail"/></testcase>
</testsuite></testsuites>"""


def test_junit_counts_each_test_that_ran(read):
    rows = read(JUNIT)
    assert [(row["verdict"], row["latency_ms"], row["task_type"]) for row in rows] == [
        ("pass", 1_234_500, "quiz"),
        ("fail", 125, "quiz"),
        ("error", None, "inner"),
        ("fail", None, "quiz"),
    ]
    assert {row["finished_at"] for row in rows} == {datetime(2026, 11, 2, 12, 10, 0, 500_000)}
    next_run = read(JUNIT.replace("T13", "T14"))
    assert len({row["task_id"] for row in rows + next_run}) == 8
    assert "secret" not in str(rows)
    with pytest.raises(Refused, match="not valid XML"):
        read(JUNIT[:-5])


def test_junit_as_pytest_itself_writes_it(read, tmp_path):
    (tmp_path / "test_it.py").write_text(
        "def test_good(): pass\ndef test_bad(): assert 0\ndef test_broken(lacking): pass"
    )
    command = [sys.executable, "-m", "pytest", "--junitxml=report.xml", "-p", "no:hypothesispytest"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert grades(read(tmp_path / "report.xml")) == ["pass", "fail", "error"]


RIGHT, WRONG = {"name": "Facts", "success": True}, {"name": "Tone", "success": False}
DEEPEVAL = {
    "testCases": [
        {"name": "a", "input": "secret", "success": True, "metricsData": [RIGHT], "completionTime": 1.5},
        {"name": "a", "success": False, "metricsData": [RIGHT, WRONG], "runDuration": 9},
        {"name": "b", "success": False, "metricsData": [RIGHT, WRONG | {"error": "timed out"}]},
        {"name": "c", "success": True, "metricsData": [RIGHT, WRONG | {"flaky": True}]},
        {"name": "d", "success": True},
    ],
    "conversationalTestCases": [{"name": "e", "success": False, "metricsData": [WRONG]}],
}


def test_deepeval_counts_a_broken_metric_as_pending(read, tmp_path):
    saved = tmp_path / "test_run_20261102_131000.json"
    saved.write_text(json.dumps(DEEPEVAL))
    rows = read(saved, timezone="Europe/Berlin")
    assert grades(rows) == ["pass", "fail", "pending", "pass", "pending", "fail"]
    assert [row["latency_ms"] for row in rows[:2]] == [1500, None]
    assert rows[0]["finished_at"] == datetime(2026, 11, 2, 12, 10)
    latest = read({"testRunData": DEEPEVAL}, score="Facts", set={"service": "a", "finished_at": "2026-11-02"})
    assert grades(latest) == ["pass"] * 4 + ["pending"] * 2


def test_tickets_can_be_left_out_by_any_column(read):
    spam = ZENDESK.replace("Open,", "Spam,")
    assert [row["task_id"] for row in read(spam, leave_out={"Status": ["spam"]})] == ["007", "2", "3", "4"]
    assert len(read(spam, leave_out={"group": ["Sales"]})) == 3
    with pytest.raises(Refused, match="no column 'Queue' to filter rows by"):
        read(ZENDESK, leave_out={"Queue": ["x"]})
