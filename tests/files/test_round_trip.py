"""Random tables, written in random dialects, are read back as they were."""

import csv
import gzip
import io
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from models.core.errors import Refused
from tests.files.test_dialects import SAVED

QUICK = settings(
    max_examples=50, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
NAMES = st.from_regex(r"[a-zé0-9]([a-zé0-9 ,;|'\"€]{0,8}[a-z0-9])?", fullmatch=True).map("0{}".format)
ROWS = st.fixed_dictionaries(
    {
        "service": NAMES,
        "task_id": NAMES,
        # Away from the changes of the clocks, which have tests of their own.
        "finished_at": st.datetimes(datetime(2026, 4, 10), datetime(2026, 10, 1)).map(
            lambda moment: moment.replace(microsecond=0, fold=0)
        ),
        "verdict": st.sampled_from(["pass", "fail", "pending"]),
        "latency_ms": st.none() | st.integers(0, 10**9).map(lambda thousandths: thousandths / 1000),
    }
)
TIMES = {
    "%Y-%m-%dT%H:%M:%S%z": None,
    "%Y-%m-%d %H:%M:%S": None,
    "%d.%m.%Y %H:%M:%S": None,
    "%b %d, %Y %I:%M:%S %p": None,
    "%d/%m/%Y %H:%M:%S": "day-first",
    "%m/%d/%y %I:%M:%S %p": "month-first",
}
VERDICTS = [("pass", "fail", "pending"), ("TRUE", "FALSE", ""), ("1", "0", "N/A"), ("Passed", "Failed", "")]
DIALECTS = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "line_end": st.sampled_from(["\n", "\r\n"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "columns": st.permutations(["service", "task_id", "finished_at", "verdict", "latency_ms"]),
        "header": st.sampled_from([str, str.upper, lambda name: name.replace("_", " ").title()]),
        "time": st.sampled_from(list(TIMES)),
        "zone": st.sampled_from(["UTC", "Europe/Berlin", "Asia/Kolkata", "America/Los_Angeles"]),
        "verdicts": st.sampled_from(VERDICTS),
        "decimal": st.sampled_from(["point", "comma"]),
        "number": st.sampled_from(["{:.3f}", "{:,.3f}"]),
        "has_title": st.booleans(),
        "is_packed": st.booleans(),
    }
)


def written(rows, dialect):
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=dialect["separator"], quoting=dialect["quoting"], lineterminator=dialect["line_end"]
    )
    writer.writerows([["Monthly export"], []] * dialect["has_title"])
    writer.writerow(map(dialect["header"], dialect["columns"]))
    for row in rows:
        local = row["finished_at"].replace(tzinfo=UTC).astimezone(ZoneInfo(dialect["zone"]))
        number = "" if row["latency_ms"] is None else dialect["number"].format(row["latency_ms"])
        cells = row | {
            "finished_at": local.strftime(dialect["time"]),
            "verdict": dialect["verdicts"][VERDICTS[0].index(row["verdict"])],
            "latency_ms": number.translate(str.maketrans(".,", ",." if dialect["decimal"] == "comma" else ".,")),
        }
        writer.writerow(cells[name] for name in dialect["columns"])
    content = text.getvalue().encode(dialect["encoding"])
    return gzip.compress(content) if dialect["is_packed"] else content


@QUICK
@given(st.lists(ROWS, min_size=1, max_size=6), DIALECTS)
def test_a_table_is_read_back_or_asked_about_and_then_read_back(read, rows, dialect):
    content, zone = written(rows, dialect), dialect["zone"]
    try:
        found = read(content, timezone=zone)
    except Refused as refusal:
        assert "is ambiguous" in str(refusal)
        found = read(content, timezone=zone, dates=TIMES[dialect["time"]], decimal=dialect["decimal"])
    assert found == rows


@QUICK
@given(st.sampled_from(sorted(SAVED)), st.floats(0, 1), st.binary(min_size=1, max_size=3))
def test_a_damaged_file_is_read_or_refused_and_never_crashes(read, way, place, noise):
    content = SAVED[way] if isinstance(SAVED[way], bytes) else SAVED[way].encode()
    at = int(place * len(content))
    try:
        assert 0 < len(read(content[:at] + noise + content[at + len(noise) :])) <= 4
    except Refused as refusal:
        assert "file.csv" in str(refusal)
