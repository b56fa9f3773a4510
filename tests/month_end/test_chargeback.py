import csv
import io
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from models.core.errors import Refused
from models.operations.current import open_snapshot
from models.reports.findings import findings
from models.statements.headings import HEADINGS
from models.statements.reading import statement_of
from models.statements.trial import try_policy
from tests.month_end.company import FORMULA, IMAGE, NOV, OCT, team, totals
from tests.support.build import at, configure, load, pod, request


def test_the_statement_is_the_ledger_tied_to_the_invoice(company):
    # prod's ledger is 76.00 + 15.20, and its invoice of 100 is divided 5 to 1. lab has no invoice.
    rows = {row["team"]: row for row in company.json("chargeback", NOV)}
    assert {name: row["total"] for name, row in rows.items()} == {
        IMAGE: 2, FORMULA: 1, "ml": 5, "Search": 83.33, "support": 17.67,
    }  # fmt: skip
    assert rows["Search"] == {
        "team": "Search", "cost_center": "0042", "working": 25, "warm_hold": 25, "wrong_prewarms": 0,
        "starts": 0, "unused": 25, "other": 1, "hosted_api": 0, "adjustment": 7.33, "correction": 0, "total": 83.33,
    }  # fmt: skip
    unpriced = {"billed_in": "EUR", "shared_gpus": 0, "rates": 0, "currency": 0}
    assert company.json("month", "invoices", NOV) == [
        {
            "cluster": "lab", "ledger": 9, "adjustment": 0, "rounding": 0, "charged": 9, "invoiced": None,
            "items": None, "opencost": 9, **unpriced,
        },
        {
            "cluster": "prod", "ledger": 91.2, "adjustment": 8.8, "rounding": 0, "charged": 100,
            "invoiced": 100, "items": "cloud bill 110.00; credits -10.00", "opencost": 91.2, **unpriced,
        },
    ]  # fmt: skip


def test_the_detail_adds_up_to_every_cell(company):
    def table(*options):
        return list(csv.DictReader(io.StringIO(company("chargeback", NOV, "--format", "csv", *options).out)))

    lines = table("--detail")
    for row in table():
        assert "tariff" not in row  # only a month with a tariff has that column
        for heading in HEADINGS.keys() - {"tariff"}:
            own = [line for line in lines if (line["team"], line["family"]) == (row["team"], heading)]
            assert sum(Decimal(line["amount"]) for line in own) == Decimal(row[heading])
    assert {(line["status"], line["currency"]) for line in lines} == {("provisional", "EUR")}


def test_the_table_has_a_total_and_says_that_it_is_provisional(company):
    result = company("chargeback", NOV)
    assert result.out.splitlines()[-1].split()[::10] == ["Total", "109.00"]
    assert "109.00 EUR. Provisional" in result.err


def test_a_month_with_no_bill_is_empty_and_says_so(company):
    assert company.json("chargeback", "2020-01") == []
    assert "no bill" in company("chargeback", "2020-01").err


@pytest.mark.parametrize("month", ["2026-13", "2026-1", "november", "2026-11-01", "0000-01"])
def test_a_bad_month_is_wrong_usage(company, month):
    assert "is not a month" in company("chargeback", month, code=2).err


def test_an_unknown_team_is_refused_with_the_known_ones(company):
    assert "ml, Search, support" in company("chargeback", NOV, "--team", "nobody", code=1).err


def test_a_member_sees_the_same_cents_as_an_admin_and_nobody_else(home, goodspend):
    load(home, allocations=[pod(cost=100)], requests=[request(at(0), at(60), team=name) for name in "cba"])
    assert totals(goodspend, NOV) == {"a": 33.34, "b": 33.33, "c": 33.33}
    load(home, invoices=[{"month": NOV, "cluster": "PROD", "amount": 200.0}])
    for _ in ("open", "closed"):
        snapshot = open_snapshot(home)
        for name, total in {"a": "66.67", "b": "66.67", "c": "66.66"}.items():
            own = statement_of(snapshot.for_teams(frozenset([name])), NOV)
            admins = statement_of(snapshot, NOV).of_team(name, snapshot.settings).lines
            # An open month's hours are divided among all teams' lines, so a member is given none.
            assert own.lines == (admins if own.closure else [line._replace(quantity=None) for line in admins])
            assert (str(own.total), own.bridge) == (total, [])
        goodspend("close", NOV, "--force", code=int(own.closure is not None))
    # Each third of 100 is in two cells, and the teams' odd cents go to `adjustment`, the first by name.
    [bridge] = goodspend.json("month", "invoices", NOV)
    assert (bridge["ledger"], bridge["adjustment"], bridge["rounding"]) == (100, 100.01, -0.01)
    with pytest.raises(Refused, match="only an admin"):
        try_policy(snapshot.for_teams(frozenset("a")), NOV, {"idle": "even"})


def test_negative_costs_keep_their_sign_and_an_invoice_with_no_bill_goes_to_the_platform(home, goodspend):
    credits = [pod(f"{name}-0", -3.335, labels=team(name)) for name in "abc"]
    load(home, allocations=credits, invoices=[{"month": OCT, "cluster": "gone", "amount": 12.0}])
    assert totals(goodspend, NOV) == {"a": -3.33, "b": -3.34, "c": -3.34}
    journal = list(csv.DictReader(io.StringIO(goodspend("chargeback", NOV, "--format", "journal").out)))
    assert [(row["debit"], row["credit"]) for row in journal[2:]] == [("0.00", "3.34"), ("10.01", "0.00")]
    assert totals(goodspend, OCT, "adjustment") == {"platform": 12}
    assert [row["cost"] for row in findings(open_snapshot(home)) if row["code"] == "invoice_without_bill"] == [12]


@pytest.mark.parametrize(
    ("zone", "hours", "first_hour"),
    [("America/New_York", 721, "2026-11-01T04:00:00Z"), ("Asia/Kolkata", 720, "2026-10-31T18:30:00Z")],
)
def test_a_month_is_cut_in_the_settings_zone(home, goodspend, zone, hours, first_hour):
    configure(home, f'timezone = "{zone}"')
    windows = [datetime(2026, 10, 31) + timedelta(hours=hour) for hour in range(32 * 24)]
    load(home, allocations=[pod(cost=1, window=window) for window in windows])
    assert f"{hours} of {hours} hours" in goodspend("month", "ready", NOV).out
    goodspend("close", NOV)
    assert totals(goodspend, NOV) == {"ml": hours}
    assert first_hour in goodspend("chargeback", NOV, "--format", "focus").out
    assert sum(totals(goodspend, month)["ml"] for month in (OCT, NOV, "2026-12")) == len(windows)
