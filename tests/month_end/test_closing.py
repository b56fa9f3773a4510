import shutil
from dataclasses import replace
from datetime import datetime
from unittest.mock import patch

import duckdb
import pytest

from models.builder.run import Build
from models.core.errors import Refused
from models.operations import closing, writer
from models.operations.current import open_snapshot
from models.reports.findings import findings
from tests.month_end.company import DEC, NOV, OCT, SETTINGS, team, totals, whole_month
from tests.support.build import at, batch, configure, idle, load, pod, request

FORMS = (["csv"], ["csv", "--detail"], ["json"], ["xlsx"], ["html"], ["journal"], ["focus"])


def exports(goodspend, month):
    file = goodspend.home.path.parent / "export"
    return [goodspend("chargeback", month, "-o", file, "--format", *form) and file.read_bytes() for form in FORMS]


def codes(home):
    return {row["code"] for row in findings(open_snapshot(home))}


def test_close_refuses_unbilled_hours_and_an_unfinished_month(home, goodspend):
    load(home, allocations=[whole_month(2026, 11, 720), pod(cluster="lab")])
    refusal = goodspend("close", NOV, code=1).err
    assert "lab has unbilled hours: 1 of 720" in refusal and "--force" in refusal and "prod" not in refusal
    assert "no allocations" in goodspend("close", OCT, code=1).err
    load(home, allocations=[whole_month(2026, 11, 72, cluster="lab")])
    with patch("models.statements.readiness.now", return_value=datetime(2026, 11, 30, 23, 59)):
        assert "unfinished" in goodspend("close", NOV, code=1).err
    assert "not closed" in goodspend("reopen", NOV, code=1).err
    assert goodspend.json("month", "statements") == []

    with patch("models.statements.readiness.now", return_value=datetime(2026, 12, 1)):
        goodspend("close", NOV, "--force")
    assert "already closed" in goodspend("close", NOV, "--force", code=1).err
    [record] = goodspend.json("month", "statements")
    assert (record["total"], record["closed_by"], record["is_forced"]) == (792, home.actor, False)


def test_the_checklist_names_what_is_doubtful(own_company):
    load(own_company.home, allocations=[pod("stray-0", 7, namespace="sandbox", labels=None, window=at(days=1))])
    checks = {row["check"]: row for row in own_company.json("month", "ready", NOV, code=1)}
    assert checks["Hours billed"]["result"] == "blocks"
    assert [checks[name]["amount"] for name in ("Measured", "Owners")] == [5 + 7, 7]
    assert "prod/sandbox/stray" in checks["Owners"]["detail"]
    assert "sandbox" in checks["Cost centres"]["detail"] and "Search" not in checks["Cost centres"]["detail"]
    assert (checks["Invoices"]["amount"], checks["Invoices"]["result"]) == (9, "review")
    assert "no_cost_center" in codes(own_company.home)


def test_a_closed_month_exports_the_same_bytes_whatever_happens_later(own_company):
    home = own_company.home
    provisional = own_company("chargeback", NOV, "--format", "csv").out
    own_company("close", NOV, "--force")
    closed = exports(own_company, NOV)
    assert closed[0].decode() == provisional

    edited = 'timezone = "Asia/Kolkata"\n[policy]\nidle = "platform"\n[teams.Find]\naliases = ["search"]'
    configure(home, f'currency = "EUR"\n{edited}')
    assert totals(own_company, DEC) == {}, "an edit alone makes no correction"
    load(home, allocations=[pod("late-0", 9, cluster="lab", labels=team("SEARCH"), window=at(days=1))])
    assert totals(own_company, DEC, "correction") == {"Find": 9}
    configure(home, f'original_currency = "USD"\n{edited}')
    assert totals(own_company, DEC) == {}, "9 euros are not billed as dollars"
    assert "withheld_correction" in codes(home)
    shutil.rmtree(home.published)
    assert exports(own_company, NOV) == closed
    assert [row["total"] for row in own_company.json("chargeback", NOV, "--team", "find")] == [83.33]
    assert own_company.json("month", "statements")[0]["is_intact"]


def test_late_data_is_corrected_once_under_the_month_s_own_policy(home, goodspend):
    october = at(days=-20)
    load(home, allocations=[pod(cost=10, window=october), pod(cost=1)])
    goodspend("close", OCT, "--force")
    configure(home, '[policy]\nidle = "platform"')
    [late] = load(home, allocations=[idle(4, window=october)])
    assert totals(goodspend, NOV, "correction") == {"ml": 4}
    assert "pending_correction" in codes(home)
    assert [row["corrects"] for row in goodspend.json("chargeback", NOV, "--detail")] == [None, OCT]

    goodspend("close", NOV, "--force")
    assert (totals(goodspend, NOV), totals(goodspend, DEC)) == ({"ml": 5}, {})
    load(home, invoices=[{"month": OCT, "cluster": "prod", "amount": 15.5}])
    assert goodspend.json("month", "since-close", OCT) == [
        {
            "team": "ml", "as_closed": 10, "as_known_now": 15.5, "difference": 5.5, "corrected": 4,
            "to_correct": 1.5, "due_in": DEC,
        }
    ]  # fmt: skip
    writer.undo(home, late.id + 1)
    writer.undo(home, late.id)
    assert totals(goodspend, DEC) == {"ml": -4}


def test_reopening_keeps_the_old_statement_and_bills_nothing_twice(home, goodspend):
    october = at(days=-20)
    load(home, allocations=[pod(cost=10, window=october)])
    goodspend("close", OCT, "--force")
    load(home, allocations=[pod(cost=13, window=october)])
    goodspend("close", NOV, "--force")
    goodspend("reopen", OCT, "--reason", "material")
    billed = [{"ml": 13}, {"ml": 3}, {"ml": -3}]
    assert [totals(goodspend, month) for month in (OCT, NOV, DEC)] == billed
    goodspend("close", OCT, "--force")
    assert [totals(goodspend, month) for month in (OCT, NOV, DEC)] == billed

    record = [
        (row["id"], row["status"], row["total"], row["reopened_because"])
        for row in goodspend.json("month", "statements")
    ]
    assert record == [(1, "superseded", 10, "material"), (3, "closed", 13, None), (2, "closed", 3, None)]
    assert goodspend.json("chargeback", OCT, "--statement", 1)[0]["total"] == 10
    assert "no statement 2" in goodspend("chargeback", OCT, "--statement", 2, code=1).err


def test_a_closed_month_is_built_again_only_when_a_load_can_reach_it(home, goodspend):
    eve = at(days=-3)
    load(home, allocations=[pod(cost=6), pod(cost=6, window=eve)])
    goodspend("close", NOV, "--force")
    configure(home, '[policy]\nstandby = "platform"')
    with patch.object(Build, "under", autospec=True, side_effect=Build.under) as rebuilt:
        load(home, allocations=[pod(window=at(days=40)), pod(window=at(days=-25))])
        load(home, invoices=[{"month": NOV, "cluster": "prod", "amount": 6.0}])
        assert (rebuilt.call_count, totals(goodspend, DEC, "correction")) == (0, {})

        # No request is in November. This load only says that we were listening then, so its hour is standby,
        # which goes to whoever was served in the six days before.
        served = [request(eve, eve.replace(minute=30), team="search")]
        writer.dry_run(home, [batch("requests", served)], built=True)
        writer.load(home, [batch("requests", served, covers_from=eve, covers_to=at(days=1))])
        assert totals(goodspend, DEC, "correction") == {"ml": -6, "search": 6}


def test_a_change_in_coverage_alone_rebuilds_a_closed_month(home, goodspend):
    far = at(days=-25)
    configure(home, '[policy]\nstandby = "platform"')
    load(home, allocations=[pod(cost=6), pod(window=far)])
    goodspend("close", NOV, "--force")
    configure(home, "")
    writer.load(
        home,
        [batch("requests", [request(far, far.replace(minute=1))], covers_from=far, covers_to=at(days=1))],
    )
    assert totals(goodspend, DEC) == {"ml": -6, "platform": 6}


def test_only_what_an_admin_saw_is_closed_and_no_address_is_stored(own_company):
    home = own_company.home
    configure(home, SETTINGS + '[opencost]\nurl = "http://127.0.0.1:1/private"')
    with pytest.raises(Refused, match="changed a moment ago"):
        closing.close(home, NOV, force=True, approved_digest="other figures")
    with pytest.raises(Refused, match="admin"):
        closing.close(replace(home, teams=frozenset(["search"])), NOV, force=True)
    closing.close(home, NOV, force=True)

    with duckdb.connect(home.warehouse_file) as warehouse:
        [(stored,)] = warehouse.execute("select settings from statements").fetchall()
        warehouse.execute("update statement_lines set amount = amount + 1 where position = 1")
    assert "0042" in stored and "private" not in stored
    shutil.rmtree(home.published)
    assert own_company.json("month", "statements")[0]["is_intact"] is False
