import csv
import io
import json
import re
import sqlite3
from collections import Counter
from contextlib import closing
from decimal import Decimal

import openpyxl
import psycopg
import pytest

from app.exports.plain import as_csv
from app.exports.workbook import _Book
from tests.month_end.company import DEC, FORMULA, IMAGE, NOV, OCT, team
from tests.support.build import at, load, pod
from tests.support.postgres_server import PASSWORD, postgres_server


def table(goodspend, month, form):
    return list(csv.DictReader(io.StringIO(goodspend("chargeback", month, "--format", form).out)))


def test_csv_keeps_names_as_text(company):
    rows = {row["team"]: row for row in table(company, NOV, "csv")}
    assert rows[f"'{FORMULA}"]["total"] == "1.00"
    assert rows["Search"]["cost_center"] == "0042"


def test_a_line_break_in_a_name_starts_no_new_row():
    assert as_csv([{"team": "a\r=1+1"}, {"team": "\r=1"}]) == 'team\n"a\n=1+1"\n"\'\n=1"\n'


def test_the_workbook_has_a_summary_the_policy_and_a_sheet_a_team(company, tmp_path):
    company("chargeback", NOV, "-o", tmp_path / "bill.xlsx")
    book = openpyxl.load_workbook(tmp_path / "bill.xlsx")
    assert book.sheetnames == ["Summary", "Policy", "<b>!__(x)", FORMULA, "ml", "Search", "support"]
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    summary = {row[0]: row for row in book["Summary"].values}
    assert summary["Search"] == ("Search", "0042", 25, 25, 0, 0, 25, 1, 0, 7.33, 0, 83.33)
    assert (summary[FORMULA][-1], summary["Total"][-1]) == (1, 109)
    assert "Provisional" in book["Summary"]["A2"].value and "EUR" in book["Summary"]["A3"].value
    *lines, total = (row[-1] for row in list(book["support"].values)[5:])
    assert sum(lines) == pytest.approx(total) and total == 17.67
    assert dict(book["Policy"].values)["Wrong pre-warms"]


def test_sheet_names_fit_excel_and_never_clash():
    book = _Book(io.BytesIO())
    book.unique_name("Summary")
    names = [book.unique_name(name) for name in ("SUMMARY", "a/b", "a:b", "'", "x" * 40, "x" * 41)]
    assert names == ["SUMMARY (2)", "a_b", "a_b (2)", "Team", "x" * 31, "x" * 25 + " (2)"]


def test_the_printable_statement_is_one_team_s_and_needs_nothing_else(company):
    page = company("chargeback", NOV, "--format", "html", "--team", "SEARCH").out
    assert "83.33 EUR" in page and "0042" in page and "Provisional" in page
    assert "support" not in page and "109.00" not in page
    assert not re.search(r"src=|href=|url\(|<script", page)
    assert "<b>" not in company("chargeback", NOV, "--format", "html", "--team", IMAGE).out


def test_the_journal_balances_by_cost_centre_and_account(company):
    rows = table(company, NOV, "journal")
    assert sum(Decimal(row["debit"]) for row in rows) == sum(Decimal(row["credit"]) for row in rows) == 109
    posted = [(row["cost_center"], row["gl_account"], row["debit"], row["credit"]) for row in rows[-3:]]
    assert posted == [
        ("0042", "06410", "83.33", "0.00"),
        ("0043", "06400", "17.67", "0.00"),
        ("0001", "04900", "0.00", "109.00"),
    ]
    assert {(row["entity"], row["currency"], row["posting_date"]) for row in rows} == {("0100", "EUR", "2026-11-30")}
    assert "blank accounts" in company("chargeback", NOV, "--format", "journal").err
    company("chargeback", NOV, "--format", "journal", "--team", "ml", code=2)


def test_focus_follows_the_rules_that_the_validator_misses(company):
    rows = table(company, NOV, "focus")
    assert sum(Decimal(row["BilledCost"]) for row in rows) == 109
    ratios, never_null = (
        Counter(),
        ("BillingAccountId", "InvoiceIssuerName", "ServiceProviderName", "ServiceName"),
    )
    for row in rows:
        assert all(row[column] for column in never_null) and row["BillingCurrency"] == "EUR"
        assert (row["ChargePeriodStart"], row["ChargePeriodEnd"]) == (
            "2026-11-01T00:00:00Z",
            "2026-12-01T00:00:00Z",
        )
        assert row["ChargeCategory"] == ("Adjustment" if row["x_Family"] == "adjustment" else "Usage")
        if row["ChargeCategory"] == "Usage":
            [element] = json.loads(row["AllocatedMethodDetails"], parse_float=Decimal)["Elements"]
            ratios[row["ResourceId"]] += element["AllocatedRatio"]
            assert row["PricingUnit"] and row["AllocatedResourceId"] and json.loads(row["AllocatedTags"])["team"]
    assert set(ratios.values()) == {1} and "prod/__idle__" in ratios
    [serving] = [row for row in rows if (row["x_Team"], row["x_State"]) == ("Search", "serving")]
    assert json.loads(serving["AllocatedMethodDetails"])["Elements"][0]["AllocatedRatio"] == pytest.approx(25 / 60)


def test_a_correction_points_at_its_month_in_focus_and_the_journal(own_company):
    own_company("close", NOV, "--force")
    load(own_company.home, allocations=[pod("late-0", 9, cluster="lab", labels=team("ml"), window=at(days=1))])
    [row] = table(own_company, DEC, "focus")
    assert (row["ChargeClass"], row["BilledCost"]) == ("Correction", "9.00")
    assert (row["BillingPeriodStart"][:7], row["ChargePeriodStart"][:7]) == (DEC, NOV)
    assert table(own_company, DEC, "journal")[0]["description"] == f"Correction of {NOV}"
    assert {row["InvoiceId"] for row in table(own_company, NOV, "focus")} == {"GS-2026-11-1"}


def test_writing_to_sql_replaces_that_month_only(company, tmp_path):
    url = f"sqlite:///{tmp_path}/finance.db"
    for month in (NOV, OCT, NOV):
        company("chargeback", month, "--to-sql", url)
    company("chargeback", NOV, "--to-sql", url, "--detail")
    assert (
        "has the columns"
        in company("chargeback", NOV, "--to-sql", url, "--detail", "--table", "chargeback", code=1).err
    )
    with closing(sqlite3.connect(tmp_path / "finance.db")) as database:
        ask = lambda query: database.execute(query).fetchall()  # noqa: E731
        assert ask("select month, round(sum(total), 2) from chargeback group by 1") == [(OCT, 48), (NOV, 109)]
        assert ask("select distinct cost_center, currency from chargeback where team = 'Search'") == [("0042", "EUR")]
        assert ask("select round(sum(amount), 2) from chargeback_detail") == [(109,)]


def test_postgres_gets_exact_cents(company, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    with postgres_server() as url:
        for _ in range(2):
            company("chargeback", NOV, "--to-sql", url, "--table", "public.gpu bill")
        with psycopg.connect(url) as database:
            rows = database.execute('select team, total from "gpu bill"').fetchall()
    assert len(rows) == 5 and {("Search", Decimal("83.33")), (FORMULA, 1)} <= set(rows)


@pytest.mark.parametrize("url", ["hunter2", "nodriver://me:hunter2@127.0.0.1/books?password=hunter2"])
def test_a_bad_database_url_is_refused_without_its_password(company, url):
    assert "hunter2" not in company("chargeback", NOV, "--to-sql", url, code=1).err


def test_a_file_that_cannot_be_written_is_refused(company, tmp_path):
    assert "Could not write" in company("chargeback", NOV, "-o", tmp_path / "no" / "bill.csv", code=1).err
