"""What a second file of outcomes does to the first."""

import pytest

from models.operations.current import open_snapshot
from tests.support.build import configure

COUNTS = "service,finished_at,verdict,count\n"


@pytest.fixture
def run(goodspend, tmp_path):
    def load_file(text, *flags, code=0):
        (tmp_path / "file.csv").write_text(text)
        return goodspend("load", "outcomes", tmp_path / "file.csv", *flags, code=code)

    return load_file


def tasks(home, by="result"):
    rows = open_snapshot(home).select(f"select {by} as key, sum(tasks) as tasks from outcomes_daily group by all")
    return {row["key"]: row["tasks"] for row in rows}


def test_a_second_file_of_counts_asks_whether_it_adds_or_replaces(home, run):
    run(COUNTS + "a,2026-11-02,pass,5\na,2026-11-02,pass,4\na,2026-11-02,fail,3\n")
    afternoon = COUNTS + "a,2026-11-02,pass,20\n"
    question = run(afternoon, code=1).err
    assert "12 stored tasks" in question and "--add" in question and "--replace" in question
    assert "replace 3." in run(afternoon, "--dry-run", "--replace").out
    assert "1 rows added, 0 replaced" in run(afternoon, "--add").out
    assert tasks(home) == {"verified": 29, "failed": 3}

    run(COUNTS + "a,2026-11-03,fail,7\n")
    run(COUNTS + "a,2026-11-03,fail,1\n", "--replace")  # with a replacement in between, a repeat is stored again
    run(afternoon, "--add")
    assert tasks(home) == {"verified": 29, "failed": 4}

    corrected = run(COUNTS + "a,2026-11-02,pass,30\n", "--replace")
    assert "4 replaced" in corrected.out and "32 stored tasks" in corrected.err
    assert tasks(home) == {"verified": 30, "failed": 1}


def test_later_verdicts_keep_the_stored_timing(home, run):
    configure(home, "[services.a]\ndeadline_ms = 1000")
    header, same = "task_id,verdict", ("--set", "service=a", "--set", "finished_at=2026-11-02")
    first = ["quick,,900,,quick", "slow,,1100,,slow", "told,,900,no,told", "mended,,,no,mended", "untimed,,,,untimed"]
    run("\n".join([f"{header},latency_ms,on_time,task_type", *first]), *same)
    run(f"{header},latency_ms\nmended,,800\n", *same)
    run("\n".join([header, *(f"{row.partition(',')[0]},pass" for row in first)]), *same)
    assert set(tasks(home, "(task_type, result, needs)")) == {
        ("quick", "verified", None),
        ("slow", "late", None),
        ("told", "late", None),
        ("mended", "verified", None),
        ("untimed", "pending", "timing"),
    }


def test_rows_that_do_not_count_are_left_out_now_and_next_time(home, run):
    export = "Status,Rating\nSolved,pass\nSPAM,pass\nmerged,unknown\nSolved,fail\n"
    mapping = ("--map", "verdict=Rating", "--set", "service=a", "--set", "finished_at=2026-11-02")
    said = run(export, *mapping, "--leave-out", "status=spam", "--leave-out", "status=merged", "--save-import", "desk")
    assert "rows left out as Status is 'spam': 1." in said.err
    assert tasks(home) == {"verified": 1, "failed": 1}
    assert "already load 1" in run(export, "--import", "desk").out
