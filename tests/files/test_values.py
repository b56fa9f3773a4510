"""Times, numbers and words: each is read rightly, or asked about."""

from datetime import datetime
from decimal import Decimal

import pytest

from models.core.errors import Refused
from models.core.settings import Settings

BERLIN = Settings(timezone="Europe/Berlin")


@pytest.fixture
def column(read):
    """The stored values of one column of outcomes."""

    def values(name, *cells, separator=",", header=None, **options):
        others = {"service": "a", "finished_at": "2026-11-02T12:00:00Z", "verdict": "pass"}
        others.pop(name, None)
        lines = [[*others, header or name], *([*others.values(), f'"{cell}"'] for cell in cells)]
        return [row[name] for row in read("".join(separator.join(one) + "\n" for one in lines), **options)]

    return values


@pytest.mark.parametrize(
    "cells",
    [
        ["2026-11-02T12:30:00Z", "2026-11-02 13:30", "2026-11-02T07:30:00-05:00", "2026-11-02 18:00:00+0530"],
        ["1793622600", "1793622600.0", "1793622600000", "1793622600000000", "1793622600000000000"],
        [
            "02.11.2026 13:30",
            "2.11.26, 13:30 Uhr",
            "2026/11/02 13:30:00,000",
            "20261102T123000Z",
            "46328.5625",
        ],
        [
            "Nov 2, 2026 1:30 PM",
            "Monday, 2nd November 2026 at 13:30",
            "02-Nov-26 13:30",
            "2. November 2026 13:30",
        ],
        ["Mon, 02 Nov 2026 12:30:00 GMT", "Mon Nov  2 07:30:00 EST 2026", "2026-11-02 12:30:00 +0000 UTC"],
        ["2026-11-02 14:30 UTC+2", "2026-11-02 21:30 Asia/Tokyo", "2026-11-02t12:30:00z", "20261102133000"],
    ],
)
def test_every_way_to_write_half_past_one_in_berlin(column, cells):
    assert set(column("finished_at", *cells, settings=BERLIN)) == {datetime(2026, 11, 2, 12, 30)}


def test_a_local_time_has_its_seasons_offset(column):
    found = column("finished_at", "2026-07-01 12:00", "2026-12-01 12:00", timezone="America/New_York")
    assert found == [datetime(2026, 7, 1, 16), datetime(2026, 12, 1, 17)]


def test_a_header_can_say_utc(column):
    found = column("finished_at", "2026-07-01 12:00", header="Finished at (UTC)", settings=BERLIN)
    assert found == [datetime(2026, 7, 1, 12)]


def test_times_around_a_change_of_the_clocks(column):
    found = column("finished_at", "2026-10-25 01:59", "2026-10-25 03:00", settings=BERLIN)
    assert found == [datetime(2026, 10, 24, 23, 59), datetime(2026, 10, 25, 2)]
    with pytest.raises(Refused, match=r"row 2.*happened twice.*--repeated-hour first \(00:30 UTC\)"):
        column("finished_at", "2026-10-25 02:30", settings=BERLIN)
    found = column("finished_at", "2026-10-25 02:30", settings=BERLIN, repeated_hour="second")
    assert found == [datetime(2026, 10, 25, 1, 30)]
    with pytest.raises(Refused, match="never happened in Europe/Berlin"):
        column("finished_at", "2026-03-29 02:30", settings=BERLIN)


def test_a_slashed_date_needs_a_row_or_a_flag_that_settles_it(column):
    assert column("finished_at", "02/11/2026", "13/11/2026")[0] == datetime(2026, 11, 2)
    assert column("finished_at", "02/11/2026", "11/13/2026")[0] == datetime(2026, 2, 11)
    assert column("finished_at", "02/11/2026", dates="month-first") == [datetime(2026, 2, 11)]
    with pytest.raises(Refused, match=r"row 2.*--dates day-first \(2 November 2026\) or --dates month-first"):
        column("finished_at", "02/11/2026", "13.11.2026", skip_bad_rows=True)
    with pytest.raises(Refused, match="has both kinds"):
        column("finished_at", "02/11/2026", "13/11/2026", "11/13/2026")
    with pytest.raises(Refused, match="does not match the chosen dates, month-first"):
        column("finished_at", "13/11/2026", dates="month-first")


def test_partial_and_invalid_times_are_refused(column):
    cells = ["12:30", "2026-11", "2026-11-0", "2026-11-02T12:3", "2026-02-30", "1999-12-31", "0", "infinity"]
    cells += ["2026-11-02 25:00", "2026-11-02 12:00 IST", "26-11-02", "1.79362E+12", "Nov 2", "9999-12-31"]
    with pytest.raises(Refused, match=f"Bad rows: {len(cells)} of {len(cells)}"):
        column("finished_at", *cells)


def test_numbers_with_groups_and_units(column):
    cells = ["1,234.5", "1.234,5", "1 234,5", "1'234.5", "1234.5 ms", "1.2345 s", "1.2345e3", "0:00:01.2345"]
    assert set(column("latency_ms", *cells)) == {1234.5}
    assert column("score", "85%", "0,5", ".25") == [0.85, 0.5, 0.25]
    assert column("latency_ms", "1.5", "20 ms", header="Latency (s)") == [1500, 20]
    assert column("review_minutes", "90", header="secs", map={"review_minutes": "secs"}) == [1.5]


def test_a_group_of_three_digits_is_never_guessed(column):
    with pytest.raises(Refused, match=r"'1,234'.*--decimal point \(1234\) or --decimal comma \(1.234\)"):
        column("latency_ms", "1,234", "900")
    with pytest.raises(Refused, match="--decimal"):
        column("latency_ms", "1.234", separator=";")
    with pytest.raises(Refused, match="--decimal"):
        column("count", "1.000", separator="\t")
    assert column("latency_ms", "1,234", decimal="comma") == [1.234]
    assert column("latency_ms", "1.234", decimal="comma") == [1234]
    assert column("latency_ms", "1,234", "0.5") == [1234, 0.5]
    assert column("latency_ms", "1.234", "0,5") == [1234, 0.5]
    assert column("latency_ms", "1.234") == [1.234]
    assert column("count", "1,000", "2,500") == [1000, 2500]


def test_money_is_exact_and_in_our_currency(read):
    lines = ["Nov 2026,a,$0.10", '11/2026,b,"(1,200.50)"', "2026-11-30,c,123456789012.123456789 USD"]
    rows = read("\n".join(["month,cluster,amount", *lines]), "invoices")
    assert {row["month"] for row in rows} == {"2026-11"}
    assert [row["amount"] for row in rows] == [*map(Decimal, ("0.1", "-1200.5", "123456789012.123456789"))]
    with pytest.raises(Refused, match="the settings' currency is USD"):
        read("month,cluster,amount\n2026-11,a,€5", "invoices")
    assert read("month,cluster,Amount (EUR)\n2026-11,a,5", "invoices")[0]["currency"] == "EUR"


def test_the_usual_verdicts(column):
    assert set(column("verdict", "PASS", "Passed", "true", "1", "yes", "[PASS]", "✅", "C")) == {"pass"}
    assert set(column("verdict", "Failed", "FALSE", "0", "no", "incorrect")) == {"fail"}
    assert set(column("verdict", "", "n/a", "In_Progress")) == {"pending"}


def test_an_unknown_verdict_needs_its_meaning(column):
    with pytest.raises(Refused, match=r"row 3: verdict 'Not Offered'.*--value 'Not Offered=pass'"):
        column("verdict", "pass", "Not Offered")
    meanings = {"not offered": "pending", "1": "fail", "": "error"}
    assert column("verdict", "Not Offered", "1", "", values=meanings) == ["pending", "fail", "error"]
    with pytest.raises(Refused, match="verdict '1'"):
        column("verdict", "1", values={"1": "fial"})


def test_a_value_mapping_applies_only_to_columns_that_accept_it(read):
    content = "service,finished_at,verdict,on_time\nOld Name,2026-11-02,yes,yes\n"
    [row] = read(content, values={"yes": "false", "old name": "New"})
    assert (row["service"], row["verdict"], row["on_time"]) == ("New", "pass", False)


def test_a_score_is_left_to_decide_where_the_verdict_is_blank(read):
    rows = read("service,finished_at,verdict,score\na,2026-11-02,,0.9\na,2026-11-02,,\n")
    assert [row["verdict"] for row in rows] == [None, "pending"]


def test_null_words_do_not_become_one_shared_id(column):
    assert column("task_id", "NULL", "nan", "\\N", " 1e5 ", "00") == [None, None, None, "1e5", "00"]


def test_only_a_buckets_bound_may_be_infinite(read):
    content = "time,pod,name,value,le\n2026-11-02,p,ttft_bucket,3,+Inf\n"
    assert read(content, "metrics")[0]["le"] == float("inf")
    with pytest.raises(Refused, match="value 'inf' is not a number"):
        read(content.replace(",3,", ",inf,"), "metrics")
