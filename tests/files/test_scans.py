"""What DuckDB scans and parses, against Python's reading of each row and value by itself."""

import io
import random
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pytest
from pyarrow import parquet

from ingest.files import rules, value_parser
from ingest.files.input_file import InputFile
from ingest.files.reading import rows_of
from ingest.files.validator import Validator
from ingest.intake import ReadOptions, validate_file
from models.core.errors import Refused
from models.core.settings import Settings

TIMES = (
    *("%b %d, %Y %I:%M %p", "%m/%d/%Y %H:%M:%S", "%d/%m/%y %I:%M:%S%p", "%a, %d %b %Y %H:%M:%S GMT"),
    *("%d. März %Y %H:%M", "%Y/%m/%d %H:%M UTC", "%d %B %Y at %H:%M"),
)
ODD_TIMES = ("", "Nov 2, 2025 0:30 pm", "Nov 2, 2025 13:05 PM", "Feb 30, 2025 1:00", "2/3/2025 24:00", "Total")
NUMBERS = (("{}", "{},{}", "{}.{}00,5"), ("{}", "{}.{}", "{},{}00.5"), ("{},{}00", "{}"), ("{}.{}00", "-{},0", "0,{}"))
ODD_LINES = (
    *("", "# a comment", "service;task_id;finished_at;latency_ms;attempt;verdict", "Total;;;12;;", "a;t;1", "-;-;-"),
    *("task_id;service;finished_at;latency_ms;attempt;verdict", " a ;t ;2025-03-03;1;1;pass", 'a;"x\ny";2025-03-03;;;'),
    *('a;"t""1";2025-03-03;1;1;pass', 'a;="007";2025-03-03;1;1;pass', "Exported by the help desk;;;;;"),
)
TITLES = ("", "Graded tasks\n\n", "\n\nTasks;of March\n", '"Graded\ntasks"\n', "sep=;\n")
HEADER = "request_id,start,end,pod,input_tokens,ttft_ms,note\n"
USUAL = "r,2026-07-02 12:00:00{0},2026-07-02T12:00:01.25{0},a-0,7,1.5,x\n"
LAST_LINES = {
    "blanks": "s,2026-07-02 12:00:00,2026-07-02 12:00:01,a-0,N/A,,x",
    "a zone": "s,2026-07-02 12:00:00+02:00,2026-07-02 12:00:01Z,a-0,7,1,x",
    "grouped digits": "s,2026-07-02 12:00:00,2026-07-02 12:00:01,a-0,1.000,1,x",
    "too many tokens": "s,2026-07-02 12:00:00,2026-07-02 12:00:01,a-0,1000000000000000,1,x",
    "no number": "s,2026-07-02 12:00:00,2026-07-02 12:00:01,a-0,7,nan,x",
    "another century": "s,1926-07-02 12:00:00,1926-07-02 12:00:01,a-0,7,1,x",
    "an open quote": 's,2026-07-02 12:00:00,2026-07-02 12:00:01,a-0,7,1,"x',
    "another line end": "s,2026-07-02 12:00:00,2026-07-02 12:00:01,a-0,7,1,x\r\n",
    "cut short": "s,2026-07-02 12:00:00,2026-07-02 12:00:01,a-0",
    "a comment": "# s,2026-07-02 12:00:00,2026-07-02 12:00:01,a-0,7,1,",
    "Excel's text formula": '="007",2026-07-02 12:00:00,2026-07-02 12:00:01,a-0,7,1,x',
    "padded quotes": 's,2026-07-02 12:00:00,2026-07-02 12:00:01, "a-0" ,7,1,x',
    "padding": " s , 2026-07-02 12:00:00 , 2026-07-02 12:00:01 , a-0 , 7 , 1 ,x",
    "a total": "Total,,,,7700,,",
    "a repeated header": HEADER,
    "a DOS end mark": "s,2026-07-02 12:00:00,2026-07-02 12:00:01,a-0,7,1,x\n\x1a",
}


def random_file(chance):
    spelling, numbers = chance.choice(TIMES), chance.choice(NUMBERS)
    first = chance.choice([datetime(2025, 3, 28), datetime(2025, 10, 24), datetime(2025, 2, 1)])

    def line(number):
        time = (first + timedelta(seconds=chance.randrange(5 * 86_400))).strftime(spelling)
        time = chance.choice(ODD_TIMES) if chance.random() < 0.01 else time
        latency = chance.choice(numbers).format(chance.randrange(1, 999), chance.randrange(10))
        return f"Übersetzung, alt;t{number};{time};{latency};{chance.choice(['1', '2,0', '1.000', ''])};pass"

    lines = [line(number) for number in range(200)]
    if chance.random() < 0.5:
        lines.insert(chance.choice([100, 200]), chance.choice(ODD_LINES))
    table = "\n".join(["service;task_id;finished_at;latency_ms;attempt;verdict", *lines]) + chance.choice(["", "\n\n"])
    return (chance.choice(TITLES) + table).replace("\n", chance.choice(["\n", "\r\n"]))


def all_that_is_read(file, options, kind="outcomes"):
    try:
        read = validate_file(InputFile(file, options), kind, Settings(), options, with_words=True)
    except Refused as refusal:
        assert "the column order changes" in str(refusal) or "not closed" in str(refusal)
        return str(refusal)
    return (
        rows_of(read.batch),
        read.bad_rows(),
        read.questions,
        read.notes,
        read.warnings,
        read.words,
        read.batch.digest,
    )


@pytest.mark.parametrize("seed", range(12))
def test_rows_faults_questions_and_digest_are_the_same(tmp_path, monkeypatch, seed):
    chance, file = random.Random(seed), tmp_path / "tasks.csv"
    file.write_bytes(random_file(chance).encode())
    options = ReadOptions(
        timezone=chance.choice(["UTC", "Europe/Berlin"]), decimal=chance.choice([None, None, "comma"])
    )
    scanned = all_that_is_read(file, options)

    monkeypatch.setattr(Validator, "_scan_sql", lambda _: None)
    monkeypatch.setattr(rules, "sample", lambda *_: "null")

    assert scanned == all_that_is_read(file, options)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("title", ["", "Requests\n", "\n\nRequests\n\n\n", "Requests,of July,,,,,\n,,,,,,\n"])
@pytest.mark.parametrize(("zone", "hour"), [("", 10), ("Z", 12), ("-03:00", 15)])
def test_a_plain_csv_is_scanned_whole_below_any_title(read, monkeypatch, title, zone, hour, line_end):
    monkeypatch.delattr(Validator, "_spool")
    content = (title + HEADER + USUAL.format(zone) * 3).replace("\n", line_end)
    rows = read(content, "requests", timezone="Europe/Berlin")
    expected = (datetime(2026, 7, 2, hour, 0, 1, 250_000), 7, 1.5)
    assert [(row["end"], row["input_tokens"], row["ttft_ms"]) for row in rows] == [expected] * 3


@pytest.mark.parametrize("last", LAST_LINES)
def test_an_odd_line_far_into_a_file_is_read_as_python_reads_it(tmp_path, monkeypatch, last):
    (file := tmp_path / "a.csv").write_bytes((HEADER + USUAL.format("") * 1100 + LAST_LINES[last]).encode())
    scanned = all_that_is_read(file, ReadOptions(), "requests")
    monkeypatch.setattr(Validator, "_scan_sql", lambda _: None)
    assert scanned == all_that_is_read(file, ReadOptions(), "requests")


@pytest.mark.parametrize(("zone", "hour"), [(None, 10), (UTC, 12)])
def test_parquet_times_keep_their_zones_and_nan_is_empty(read, zone, hour):
    moments, saved = [datetime(2026, 7, 2, 12, tzinfo=zone)] * 2, io.BytesIO()
    numbers = {"input_tokens": [7.0, float("nan")], "output_tokens": [3, None], "ttft_ms": [0.1, 2.0]}
    columns = {"request_id": [1, 2], "start": moments, "end": moments, "pod": ["a-0"] * 2} | numbers
    parquet.write_table(pa.table(columns), saved)
    rows = read(saved.getvalue(), "requests", timezone="Europe/Berlin")
    assert [(row["start"].hour, row["input_tokens"]) for row in rows] == [(hour, 7), (hour, None)]


def test_python_parses_one_value_of_each_day_and_shape(read, monkeypatch):
    monkeypatch.delattr(Validator, "_spool")
    seen, plain = set(), value_parser.ValueParser._canonical
    monkeypatch.setattr(value_parser.ValueParser, "_canonical", lambda *given: seen.add(given[2]) or plain(*given))
    lines = [f"a;Nov 2, 2025 {hour}:15 PM;pass;{hour},5" for hour in range(1, 10)]

    rows = read("\n".join(["Graded tasks", "", "service;finished_at;verdict;latency_ms", *lines]))

    expected = [(datetime(2025, 11, 2, 12 + hour, 15), hour + 0.5) for hour in range(1, 10)]
    assert [(row["finished_at"], row["latency_ms"]) for row in rows] == expected
    assert seen == {"Nov 2, 2025 12:00", "1,1"}


def test_a_footer_that_is_only_a_written_date_is_no_task(read):
    lines = ["finished_at;verdict", "Nov 2, 2025 1:15 PM;pass", "Dec 1, 2025 9:00 AM;"]
    rows = read("\n".join(lines), set={"service": "a"})
    assert [(row["finished_at"], row["verdict"]) for row in rows] == [(datetime(2025, 11, 2, 13, 15), "pass")]


def test_written_dates_keep_the_order_of_their_rows(read):
    days = ["Nov 2, 2025 1:15 PM", "2025-11-03T10:00:00Z", "Nov 4, 2025 2:30 AM"] * 1500
    rows = read(
        "\n".join(["service;task_id;finished_at;verdict", *(f"a;{n};{day};pass" for n, day in enumerate(days))])
    )
    assert [(row["task_id"], row["finished_at"].day) for row in rows] == [(str(n), 2 + n % 3) for n in range(4500)]
