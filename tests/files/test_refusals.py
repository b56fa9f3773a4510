"""Bad input is refused with its place, its cause and the fix."""

import gzip
import io
import json
import zipfile

import openpyxl
import pytest

from ingest.files import limits
from models.core.errors import Refused
from tests.files.test_dialects import CLEAN, FIRST, HEADER, SAVED, zipped

REQUESTS = "request_id,pod,start,end,gpus\nr1,p,2026-11-02T12:00:00Z,2026-11-02T12:00:01Z,1\n"
COUNTS = "service,finished_at,verdict,count,task_id\na,2026-11-02,pass,"


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("requests", REQUESTS.replace("12:00:01", "11:00:00"), "row 2: end is before start"),
        ("requests", REQUESTS.replace("26-11-02T12:00:01", "28-11-02T12:00:01"), "over 7 days after start"),
        ("requests", REQUESTS.replace(",p,", ", ,"), "pod or workload or model is needed"),
        ("requests", REQUESTS.replace("Z,1", "Z,0"), "gpus must be more than 0"),
        ("requests", REQUESTS.replace("Z,1", "Z,inf"), "gpus 'inf' is not a number"),
        ("requests", REQUESTS.replace("r1", "1.23457E+17"), "rounded by a spreadsheet"),
        ("requests", REQUESTS.replace("r1", ""), "request_id is empty"),
        ("outcomes", REQUESTS, "looks like requests, not outcomes"),
        ("outcomes", '{"code": 200, "data": [{"a": {"totalCost": 1}}]}', "`goodspend load allocations`"),
        ("outcomes", COUNTS + "3,t1\n", "either one task_id or a count"),
        ("outcomes", COUNTS + "-3,\n", "count must be at least 0"),
        ("outcomes", COUNTS + "2.5,\n", "not a whole number"),
        ("outcomes", "service,finished_at\na,2026-11-02\n", "no column for verdict or score"),
        ("outcomes", "App,Closed,Result\na,2026-11-02,ok\n", "--map service=App --map finished_at=Closed"),
        ("outcomes", CLEAN.replace("latency_ms", "Verdict"), "could each be verdict"),
        ("outcomes", CLEAN.replace("1500.5", "1500,5"), "row 2: it has 6 cells and the header 5"),
        ("outcomes", CLEAN.replace(",pass,1500.5", ""), "row 2: it has fewer cells"),
        ("outcomes", CLEAN + "service,task_id,verdict,finished_at,latency_ms\n", "order changes"),
        ("outcomes", CLEAN + "triage,t9,2026-11-02", "row 4: .* truncated"),
        ("outcomes", CLEAN + 'triage,t9,2026-11-02,pass,"12', "row 4: .* truncated"),
        ("outcomes", HEADER, "no rows"),
        ("outcomes", "", "is empty"),
        ("outcomes", "<html><body>Sign in</body></html>", "contains no table"),
        ("outcomes", bytes(range(256)) * 4, "not a table"),
        ("outcomes", CLEAN.encode("utf-16")[:-1], "truncated"),
        ("invoices", "month,cluster,amount\n2026-11,a,5\n2026-11,Total,5\n", "row 3: it looks like a total"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_what_is_refused(read, kind, content, message):
    with pytest.raises(Refused, match=rf"(?s)file\.csv.*{message}"):
        read(content, kind)


@pytest.mark.parametrize("way", ["gzip", "bzip2", "xz", "Zstandard", "zip", "JSON", "JSON Lines", "xlsx", "Parquet"])
def test_a_truncated_file_is_refused(read, way):
    with pytest.raises(Refused, match="truncated"):
        read(SAVED[way][:-9])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"map": {"verdict": "Result"}}, "no column 'Result'"),
        ({"map": {"Result": "verdict"}}, "--map verdict=Result"),
        ({"set": {"colour": "red"}}, "outcomes have no such column"),
        ({"timezone": "Mars/Olympus"}, "'Mars/Olympus' is not a time zone.* --timezone"),
        ({"encoding": "rot13"}, "'rot13' is not a text encoding.* --encoding"),
    ],
)
def test_a_wrong_flag_is_named(read, options, message):
    with pytest.raises(Refused, match=message):
        read(CLEAN, **options)


def test_skipping_never_leaves_an_empty_load(read):
    with pytest.raises(Refused, match="Bad rows: 1 of 1"):
        read(HEADER + "a,t1,soon,pass,\n", skip_bad_rows=True)


@pytest.mark.parametrize(
    ("limit", "value", "content"),
    [
        ("FILE_BYTES", 100, CLEAN),
        ("UNPACKED_BYTES", 100, SAVED["gzip"]),
        ("SMALL_BYTES", 1000, gzip.compress(b"a" * 5_000_000)),
        ("SMALL_BYTES", 1000, zipped("a" * 5_000_000)),
        ("IN_MEMORY_BYTES", 100, SAVED["JSON"]),
        ("IN_MEMORY_BYTES", 100, SAVED["xlsx"]),
        ("LINE_CHARACTERS", 1000, CLEAN + "x" * 2000),
    ],
    ids=lambda value: str(value)[:15],
)
def test_sizes_past_a_limit(read, monkeypatch, limit, value, content):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(Refused, match="over the limit"):
        read(content)


def test_the_limits_on_columns_cells_and_nesting(read):
    with pytest.raises(Refused, match="limit of 2,000"):
        read(HEADER.strip() + "".join(f",x{n}" for n in range(2000)) + "\n" + FIRST)
    with pytest.raises(Refused, match="task_id is longer than the limit of 4,000"):
        read(CLEAN.replace("007", "x" * 4001))
    for depth in (150, 100_000):
        with pytest.raises(Refused, match="nested deeper"):
            read("[" + '{"a":' * depth + "1" + "}" * depth + "]")


def test_a_long_prompt_is_no_obstacle_and_is_not_stored(read):
    prompt = json.dumps("Answer; briefly, please | now\n" * 100_000).replace("\\n", "\n")
    [row] = read(f"prompt,{HEADER}{prompt},{FIRST}")
    assert set(row) == set(HEADER.strip().split(","))


def test_a_stray_cell_in_the_far_corner_of_a_sheet(read):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(saved)
    with pytest.raises(Refused, match="Delete stray cells"):
        read(saved.getvalue())


def test_an_archive_of_several_files_is_not_picked_from(read):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("a.csv", CLEAN)
        archive.writestr("b.csv", CLEAN)
    with pytest.raises(Refused, match="contains no table"):
        read(saved.getvalue())
