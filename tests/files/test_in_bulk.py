"""What DuckDB reads in bulk, against Python's reading of each row and value by itself."""

import random
from datetime import datetime, timedelta

import pytest

from ingest.files import odd_values, rules, spool
from ingest.files.opened import Opened
from ingest.files.reading import rows_of
from ingest.intake import ReadOptions, examine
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


def all_that_is_read(file, options):
    try:
        read = examine(Opened(file, options), "outcomes", Settings(), options)
    except Refused as refusal:
        assert "the columns change their order" in str(refusal)
        return str(refusal)
    return rows_of(read.batch), read.bad_rows(), read.questions, read.notes, read.warnings, read.batch.digest


@pytest.mark.parametrize("seed", range(12))
def test_rows_faults_questions_and_digest_are_the_same(tmp_path, monkeypatch, seed):
    chance, file = random.Random(seed), tmp_path / "tasks.csv"
    file.write_bytes(random_file(chance).encode())
    options = ReadOptions(
        timezone=chance.choice(["UTC", "Europe/Berlin"]), decimal=chance.choice([None, None, "comma"])
    )
    in_bulk = all_that_is_read(file, options)

    monkeypatch.setattr(spool, "_in_bulk", lambda *_: None)
    monkeypatch.setattr(rules, "by_stand_in", lambda *_: ("null", "null"))

    assert in_bulk == all_that_is_read(file, options)


def test_python_sees_no_row_and_one_value_of_each_day_and_shape(read, monkeypatch):
    seen, plain = set(), odd_values.OddValues._plain
    monkeypatch.setattr(odd_values.OddValues, "_plain", lambda *given: seen.add(given[2]) or plain(*given))
    monkeypatch.setattr(spool, "_text", None)
    lines = [f"a;Nov 2, 2025 {hour}:15 PM;pass;{hour},5" for hour in range(1, 10)]

    rows = read("\n".join(["Graded tasks", "", "service;finished_at;verdict;latency_ms", *lines]))

    expected = [(datetime(2025, 11, 2, 12 + hour, 15), hour + 0.5) for hour in range(1, 10)]
    assert [(row["finished_at"], row["latency_ms"]) for row in rows] == expected
    assert seen == {"Nov 2, 2025 12:00", "1,1"}
