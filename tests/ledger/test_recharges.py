"""Re-charges and departments, on synthetic bills small enough to add up by eye."""

import io
import json
import shutil
import zipfile
from datetime import date

import pytest

from models.core.errors import Refused
from models.core.home import Home
from models.operations.current import open_snapshot
from models.statements.departments import of_department
from models.statements.reading import statement_of
from tests.support.build import at, configure, costs, idle, load, pod, request
from tests.support.cli import Goodspend
from tests.support.pages import open_page, words

NOV = "2026-11"
SETTINGS = """
[owners]
report_labels = ["example.com/tier"]
[teams.search]
department = "Product"
[teams.discovery]
department = "product"
[teams.sales]
department = "Revenue"
"""
RECHARGES = """starts,team,service,to_team,share
2026-11-03,Search,,Discovery,
2026-01-01,,crm-*,sales,0.6
2026-01-01,,crm-*,support,0.4
"""


def recharge(goodspend, text, code=0):
    file = goodspend.home.path / "recharges.csv"
    file.write_text(text)
    return goodspend("load", "recharges", file, code=code)


def codes(goodspend):
    return {row["code"] for row in goodspend.json("check")}


@pytest.fixture(scope="module")
def reorganised(tmp_path_factory):
    """On 2 and 3 November, two pods of 4 and 4 of idle. Search is renamed on the 3rd; crm-bot is funded 60/40."""
    goodspend = Goodspend(Home(tmp_path_factory.mktemp("reorganised")))
    configure(goodspend.home, SETTINGS)
    bill, requests = [], []
    for day, tier in enumerate(("gold", "Silver")):
        bill += [
            pod("rank-0", 4, window=at(days=day), labels=json.dumps({"team": "search", "example_com_tier": tier})),
            pod("crm-bot-0", 4, window=at(days=day), labels='{"team": "crm"}'),
            idle(4, window=at(days=day)),
        ]
        requests.append(request(at(days=day), at(30, days=day), "rank-0", task_id=f"t{day}"))
    outcomes = [
        {"service": "rank", "task_id": f"t{day}", "finished_at": at(40, days=day), "verdict": "pass"} for day in (0, 1)
    ]
    load(goodspend.home, allocations=bill, requests=requests, outcomes=outcomes)
    recharge(goodspend, RECHARGES)
    return goodspend


@pytest.fixture
def own(reorganised, home):
    shutil.copytree(reorganised.home.path, home.path)
    return Goodspend(home)


def test_idle_follows_the_moved_lines(reorganised):
    assert costs(reorganised.home, "team") == {"search": 6, "discovery": 6, "sales": 7.2, "support": 4.8}
    assert not {code for code in codes(reorganised) if "recharge" in code}


def test_departments_add_up_to_the_same_total(reorganised):
    expected = {"Product": 12, "Revenue": 7.2, None: 4.8}
    ledger = reorganised.json("report", "ledger", "--by", "department")
    assert {row["department"]: row["cost"] for row in ledger} == expected
    statement = reorganised.json("chargeback", NOV, "--by", "department")
    assert {row["department"]: row["total"] for row in statement} == expected


def test_a_departments_statement_exports_like_a_teams(reorganised, tmp_path):
    product = ("chargeback", NOV, "--department", "PRODUCT")
    assert {row["team"]: row["total"] for row in reorganised.json(*product)} == {"discovery": 6, "search": 6}
    assert {row["department"] for row in reorganised.json(*product, "--detail")} == {"Product"}
    page = reorganised(*product, "--format", "html").out
    assert "Product, November 2026" in page and "12.00 USD" in page and "sales" not in page
    reorganised("chargeback", NOV, "--by", "department", "-o", tmp_path / "all.xlsx")
    book = zipfile.ZipFile(io.BytesIO((tmp_path / "all.xlsx").read_bytes())).read("xl/workbook.xml").decode()
    assert all(f'name="{sheet}"' in book for sheet in ("Product", "Revenue", "No department", "search"))
    assert "It has: Product, Revenue" in reorganised("chargeback", NOV, "--department", "legal", code=1).err


def test_why_names_the_recharge_and_a_trial_applies_it(reorganised):
    why = reorganised("month", "why", NOV, "--team", "sales")
    assert "recharge: 60% from crm, for service crm-* since 2026-01-01: A re-charge moved" in why.err
    tried = reorganised.json("month", "try", NOV, "--idle", "platform")
    assert {row["team"]: (row["today"], row["trial"]) for row in tried} == {
        "search": (6, 4),
        "discovery": (6, 4),
        "sales": (7.2, 4.8),
        "support": (4.8, 3.2),
        "platform": (0, 8),
    }


def test_the_most_selectors_win_then_the_latest_and_a_line_moves_once(own):
    recharge(
        own,
        "starts,ends,team,namespace,workload,to_team,share\n"
        "2026-10-01,2026-11-02,,ML,ml/rank,research,25%\n"  # two selectors, on the 2nd only; the rest stays
        "2026-11-01,,sales,,,legal,\n"  # sales has only what was moved to it
        "2026-11-03,,,,crm-bot,finance,0.5\n",  # later than the split by service
    )
    assert costs(own.home, "team") == {
        "research": 1.5,
        "search": 4.5,
        "discovery": 6,
        "sales": 3.6,
        "support": 2.4,
        "finance": 3,
        "crm": 3,
    }
    assert "unused_recharge" in codes(own)
    own("undo", 5)
    assert costs(own.home, "team")["search"] == 6


def test_a_tie_is_a_finding(own):
    recharge(own, "starts,workload,to_team\n2026-11-03,rank,research\n")
    assert "tied_recharges" in codes(own)


def test_an_undo_that_brings_back_too_large_a_share_moves_no_more_than_the_whole(own):
    recharge(own, "starts,service,to_team,share\n2026-01-01,crm-*,sales,0\n")
    recharge(own, "starts,service,to_team,share\n2026-01-01,crm-*,support,0.9\n")
    own("undo", 5)
    assert [costs(own.home, "team")[team] for team in ("sales", "support")] == pytest.approx([12 * 0.4, 12 * 0.6])
    assert "recharge_over_share" in codes(own)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("2026-11-01,,a,,b,60", "write 60% as 0.6"),
        ("2026-11-01,,a,,b,-0.1", "share must be at least 0"),
        ("2026-11-01,,,,b,", "team or service or namespace or workload is needed"),
        ("2026-11-01,2026-10-01,a,,b,", "ends is before starts"),
        ("2026-11-01,,a,,b*,", "must name one team"),
        ("2026-11-01,,a,,b,0.5\n2026-11-01,,A,,b,0.4", "keep one"),
        ("2026-11-01,,a,,b,0.7\n2026-11-01,,A,,c,0.4", "add up to 1.1 (0.7 to b, 0.4 to c)"),
        ("2026-01-01,,,CRM-*,legal,0.1", "Some are from load 4"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_stored(own, rows, words):
    assert words in recharge(own, f"starts,ends,team,service,to_team,share\n{rows}\n", code=1).err
    assert len(own.json("loads")) == 4


def test_a_closed_month_keeps_its_departments_and_a_late_recharge_corrects_it(own):
    own("close", NOV, "--force")
    before = own("chargeback", NOV, "--by", "department", "--format", "html").out
    configure(own.home, "")
    recharge(own, "starts,team,to_team\n2026-11-01,search,discovery\n")
    assert own("chargeback", NOV, "--by", "department", "--format", "html").out == before
    corrections = {row["team"].lower(): row["correction"] for row in own.json("chargeback", "2026-12")}
    assert corrections == {"search": -6, "discovery": 6}
    assert [row["is_intact"] for row in own.json("month", "statements")] == [True]


def test_visibility_follows_the_payer(reorganised):
    def days(team, table):
        member = open_snapshot(reorganised.home).for_teams(frozenset([team]))
        return sorted(row["day"].day for row in member.select(f"select distinct day from {table}"))

    for table in ("ledger", "serving_costs", "outcome_tasks", "task_work_daily"):
        assert days("discovery", table) == [3], table
    assert days("search", "ledger") == days("search", "task_work_daily") == [2]
    assert days("crm", "ledger") == days("sales", "recharge_parts") == days("sales", "outcome_tasks") == []


def test_a_member_gets_a_departments_statement_only_with_all_of_its_teams(reorganised):
    def product(*teams):
        member = open_snapshot(reorganised.home).for_teams(frozenset(teams))
        return of_department(member, statement_of(member, NOV), "Product").total

    assert product("search", "discovery") == 12
    with pytest.raises(Refused, match="whose teams you can all see"):
        product("search")


def test_a_listed_label_groups_the_ledger_window_by_window(reorganised):
    for by in ("label:example.com/tier", "LABEL:example_com_tier,pod"):
        rows = reorganised.json("report", "ledger", "--by", by, "--service", "rank")
        column = by.removesuffix(",pod").replace("LABEL", "label")
        assert {row[column]: row["cost"] for row in rows} == {"gold": 4, "Silver": 4, None: 4}
    assert "report_labels" in reorganised("report", "ledger", "--by", "label:env", code=1).err


def test_the_form_saves_a_recharge(own):
    page = open_page(own.home, "recharges")
    page.selectbox(key="recharge 0 service").set_value("rank")
    page.selectbox(key="recharge 0 to").set_value("sales")
    page.text_input(key="recharge 0 share").set_value("50")
    page.date_input(key="recharge 0 ends").set_value(date(2026, 11, 2))
    next(button for button in page.button if button.label == "Review re-charge").click().run()
    assert "| sales | $7.20 | $10.20 | $3.00 |" in words(page)
    page.button(key="review save").click().run()
    assert "Saved: 50% of rank to sales" in words(page)
    assert costs(own.home, "team")["sales"] == pytest.approx(7.2 + 3)
