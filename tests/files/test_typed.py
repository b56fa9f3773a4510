"""Times and numbers that skip the way through text are read, refused and digested as their text would be."""

from datetime import UTC, datetime

import pyarrow as pa
import pytest
from pyarrow import parquet

from ingest.files import convert, typed_csv
from ingest.files.convert import Conversion
from ingest.files.reading import rows_of
from ingest.intake import ReadOptions, read_file
from models.core.errors import Refused
from models.core.settings import Settings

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
}


@pytest.fixture(autouse=True)
def as_if_huge(monkeypatch):
    monkeypatch.setattr(convert, "LARGE_BYTES", 0)
    monkeypatch.setattr(typed_csv, "HUGE_BYTES", 0)


def outcome(file):
    try:
        batch = read_file(file, "requests", Settings(), ReadOptions(timezone="Europe/Berlin"))
    except Refused as refusal:
        return str(refusal)
    return batch.digest, rows_of(batch)


def through_text(file, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(Conversion, "_wanted_as", lambda *_: "text")
        return outcome(file)


def typed_only(file, monkeypatch):
    sources = Conversion._sources
    with monkeypatch.context() as patched:
        patched.delattr(Conversion, "_spooled")
        patched.setattr(Conversion, "_sources", lambda *given: [one for one in sources(*given) if one[0] != given[0]])
        return outcome(file)


@pytest.mark.parametrize(("zone", "hour"), [("", 10), ("Z", 12), ("-03:00", 15)])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_plain_csv_is_typed_as_it_is_split(tmp_path, monkeypatch, zone, hour, line_end):
    (file := tmp_path / "a.csv").write_bytes((HEADER + USUAL.format(zone)).replace("\n", line_end).encode())
    digest, [row] = typed_only(file, monkeypatch)
    assert (row["end"], row["input_tokens"], row["ttft_ms"]) == (datetime(2026, 7, 2, hour, 0, 1, 250_000), 7, 1.5)
    assert (digest, [row]) == through_text(file, monkeypatch)


@pytest.mark.parametrize("last", LAST_LINES)
def test_a_late_odd_line_is_judged_by_its_text(tmp_path, monkeypatch, last):
    (file := tmp_path / "a.csv").write_bytes((HEADER + USUAL.format("") * 1001 + LAST_LINES[last]).encode())
    assert outcome(file) == through_text(file, monkeypatch)


@pytest.mark.parametrize(("zone", "hour"), [(None, 10), (UTC, 12)])
def test_parquet_keeps_its_types(tmp_path, monkeypatch, zone, hour):
    moments = [datetime(2026, 7, 2, 12, tzinfo=zone)] * 2
    numbers = {"input_tokens": [7.0, float("nan")], "output_tokens": [3, None], "ttft_ms": [0.1, 2.0]}
    columns = {"request_id": [1, 2], "start": moments, "end": moments, "pod": ["a-0"] * 2} | numbers
    parquet.write_table(pa.table(columns), file := tmp_path / "a.parquet")
    digest, rows = typed_only(file, monkeypatch)
    assert [(row["start"].hour, row["input_tokens"]) for row in rows] == [(hour, 7), (hour, None)]
    assert (digest, rows) == through_text(file, monkeypatch)
