"""Rates, exchange rates and invoices as they are read and stored."""

from datetime import date
from decimal import Decimal

import pytest

from ingest.files.reading import rows_of
from ingest.files.records import from_records
from ingest.intake import ReadOptions, read_file
from models.core.errors import Refused
from models.core.settings import Settings
from models.operations.current import open_snapshot
from models.operations.writer import open_writer
from models.warehouse import loads
from tests.support.build import at, batch, pod, request


def read(tmp_path, kind, text, **options):
    file = tmp_path / f"{kind}.csv"
    file.write_text(text, encoding="utf-8")
    return read_file(file, kind, Settings(), ReadOptions(**options))


@pytest.mark.parametrize(
    ("kind", "text", "reason"),
    [
        ("rates", "starts,gpu_hourly\n2026-01-01,-1", "row 2: gpu_hourly must be at least 0"),
        ("rates", "starts,gpu_hourly,currency\n2026-01-01,1,YEN", "currency is unknown"),
        ("rates", "starts,ends,gpu_hourly\n2026-02-01,2026-01-31,1", "ends is before starts"),
        ("rates", "starts,gpu_model,gpu_hourly\n2026-01-01,L4,1\n2026-01-01,l4,2", "row 3: it overlaps another"),
        ("rates", "starts,model,gpu_hourly\n2026-01-01,gpt,1", "either GPUs"),
        ("rates", "starts,model\n2026-01-01,gpt", "needs input_per_million"),
        ("rates", "starts,node_label,gpu_hourly\n2026-01-01,spot,1", "must be key=value"),
        ("exchange_rates", "month,currency,rate\n2026-11,JPY,0", "rate must be more than 0"),
        ("exchange_rates", "month,currency,rate\n2026-11,JPY,1\n2026-11,jpy,2", "a different rate"),
        ("invoices", "month,cluster,amount\n2026-11,prod,700 IDR", "is in IDR"),
        (
            "invoices",
            "month,cluster,Amount (IDR),currency\n2026-11,prod,7,USD",
            "choose the currency with --set currency=IDR",
        ),
    ],
)
def test_bad_prices_are_refused(tmp_path, kind, text, reason):
    with pytest.raises(Refused, match=reason):
        read(tmp_path, kind, text)


def test_a_day_is_read_as_written_in_any_zone(tmp_path):
    (file := tmp_path / "rates.csv").write_text("starts,ends,gpu_hourly\n01.02.2026,2026-03-31,1")
    [row] = rows_of(read_file(file, "rates", Settings(timezone="Asia/Tokyo")))
    assert (row["starts"], row["ends"]) == (date(2026, 2, 1), date(2026, 3, 31))


@pytest.mark.parametrize("header", ["Amount (IDR)\n2026-11,prod,7", "amount,Currency Code\n2026-11,prod,7,IDR"])
def test_a_currency_in_a_header_or_beside_the_amount_is_kept(tmp_path, header):
    [row] = rows_of(read(tmp_path, "invoices", f"month,cluster,{header}"))
    assert (row["amount"], row["currency"]) == (7, "IDR")


def test_a_mapped_column_of_a_query_names_its_currency_too():
    record, options = {"month": "2026-11", "cluster": "prod", "cost_idr": 7}, ReadOptions(map={"amount": "cost_idr"})
    [row] = rows_of(from_records("invoices", [record], name="query", settings=Settings(), options=options))
    assert (row["amount"], row["currency"]) == (7, "IDR")


def test_invoices_add_up_within_a_file_and_replace_across_files_however_spelled(home, goodspend, tmp_path):
    def load(kind, text, code=0):
        file = tmp_path / "in.csv"
        file.write_text(text, encoding="utf-8")
        return goodspend("load", kind, file, code=code)

    def invoiced():
        return {row["month"]: row["amount"] for row in open_snapshot(home).select("from invoices")}

    header = "month,cluster,item,amount,currency\n"
    spellings = ["prod,cloud bill", "prod,Cloud Bill", "Prod,cloud bill"]
    for spelling in spellings:
        load("invoices", f"{header}2026-09,{spelling},3000,\n")
    yen = "2026-12,jp,,700,JPY\n"
    assert "JPY would have no exchange rate into USD for 2026-12" in load("invoices", header + yen, code=1).err
    load("exchange_rates", "month,currency,rate\n2026-10,JPY,1\n2026-11,JPY,0.0065\n2027-01,JPY,2")
    copies = "".join(f"2026-10,{spelling},3000,\n" for spelling in spellings)
    said = load("invoices", header + copies + "2026-11,prod,GPUs,5,\n" * 2 + "2026-11,prod,gpus,3,\n" + yen)

    assert "3,000 for 2026-10 appears under 3 spellings" in said.err
    assert "would have no exchange rate" in goodspend("undo", 4, code=1).err
    goodspend("compact")
    assert invoiced() == {"2026-09": 3000, "2026-10": 3000, "2026-11": 13, "2026-12": Decimal("4.55")}


def test_dated_facts_revise_only_the_days_with_data_that_they_reach(home):
    with open_writer(home) as writer:

        def reached(kind, *rows, undo=None):
            if undo:
                loads.withdraw(writer.con, undo, "test", "UTC")
            else:
                writer.add(batch(kind, rows))
            found = writer.con.execute(
                "select kind, day(start) from raw.revisions where start is not null "
                "and revision = (select max(revision) from raw.revisions) order by all"
            )
            return found.fetchall()

        reached("allocations", *(pod(window=at(days=n)) for n in (0, 1, 2, 5)))
        reached("requests", request(at(days=1), at(1, days=1)))
        rate = {"starts": date(2026, 11, 3), "gpu_hourly": 1}
        assert reached("rates", rate) == [("gpu_prices", 3), ("gpu_prices", 4), ("gpu_prices", 7)]
        assert reached("rates", rate) == []
        assert reached("rates", {"starts": date(2026, 1, 1), "model": "m", "input_per_million": 1}) == [
            ("api_prices", 3)
        ]
        short = {"starts": date(2026, 11, 2), "ends": date(2026, 11, 2), "gpu_hourly": 2}
        assert reached("rates", short) == reached("rates", undo=6) == [("gpu_prices", 2)]
        yen = {"currency": "JPY", "rate": 0.0065}
        assert len(reached("exchange_rates", yen | {"month": "2026-11"})) == 5
        assert reached("exchange_rates", yen | {"month": "2026-10"}) == []
