"""Pages under filters, periods and links that once made them say something false."""

import json
from dataclasses import replace
from datetime import datetime, timedelta
from urllib.parse import parse_qs

import pytest

from app.exports.html import as_html
from models.alerts.report import alerts
from models.core.errors import Refused
from models.core.filters import Filters
from models.core.home import Home
from models.operations import closing, deciding
from models.operations.current import open_snapshot
from models.operations.writer import open_writer
from models.planning.compare import between_services
from models.planning.decisions import Advice
from models.planning.recommendations import _candidates
from models.planning.savings import savings
from models.reports.names import spelled
from models.statements.change import compare
from models.statements.reading import statement_of
from tests.support.build import batch, call, configure, idle, load, pod
from tests.support.pages import figures, open_page, words

DAY = timedelta(days=1)
SETTINGS = "[teams.care]\nmonthly_budget = 100\n[services.cheap]\nmin_pass_rate = 0.9"


def november(day):
    return datetime(2026, 11, day)


def running(service, team, day, cost, **other):
    labels = json.dumps({"team": team, "service": service})
    return pod(f"{service}-0", cost, window=november(day), length=DAY, labels=labels, **other)


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    """1-16 November. `cheap` is the smallest of nine services and misses its requirement; `care` is over budget from
    the first week; a saving on `grown` was accepted on the 9th, when its cost rose instead."""
    home = Home(tmp_path_factory.mktemp("true"))
    configure(home, SETTINGS)
    bill, outcomes, calls = [], [], []
    for day in range(1, 17):
        bill += [running(f"big{n}", "lab", day, 100 + n) for n in range(8)]
        gpus = 2 if day < 9 else 3
        bill += [running("cheap", "care", day, 20), running("grown", "ads", day, 12 * gpus, gpus=gpus, cluster="edge")]
        bill += [idle(12, window=november(day), length=DAY, cluster=cluster) for cluster in ("prod", "edge")]
        calls.append(call(november(day), "gpt", cost=2.0, team="sales", service="hosted"))
        for service in ("cheap", *(f"big{n}" for n in range(8))):
            row = {"service": service, "finished_at": november(day) + DAY / 2, "count": 100}
            outcomes += [row | {"verdict": "pass"}, row | {"verdict": "fail"}]
    about = {"claims": {("edge/ml/grown", None)}, "services": ["grown"], "clusters": ["edge"], "team": "ads"}
    with open_writer(home) as writer, writer.transaction():
        writer.add_all([batch("allocations", bill), batch("outcomes", outcomes), batch("requests", calls)])
        advice = Advice(id="grown", action="Resize grown", planner="capacity", monthly_saving=365, **about)
        deciding.record_acceptance(writer, advice, november(9), None)
    return home


def link_query(page, label):
    [link] = [one.proto for one in page.get("page_link") if label in one.proto.label]
    return parse_qs(link.query_string)


def alert_of(home, kind):
    [found] = [row for row in alerts(open_snapshot(home), Filters(teams=("care",))) if row["kind"] == kind]
    return found


def test_an_alert_that_began_before_the_period_and_still_holds_is_shown(company):
    assert alert_of(company, "over_budget")["day"] < november(15).date()
    shown = words(open_page(company, "team", name="care", period="Custom", days=["2026-11-15", "2026-11-16"]))
    assert "Over budget" in shown and "No open alert" not in shown


def test_an_alert_s_link_has_the_alert_s_dates_and_basis(company):
    elsewhere = {"month": "2026-09", "basis": "Direct", "period": "Last 7 days", "cluster": "edge"}
    page = open_page(company, "alerts", alert=alert_of(company, "over_budget")["id"], **elsewhere)
    assert link_query(page, "The budget")["month"] == ["2026-11"]
    missed = alert_of(company, "requirement_missed")
    query = link_query(open_page(company, "alerts", alert=missed["id"], **elsewhere), "Its outcomes")
    assert (query["period"], query["days"]) == (["Custom"], [str(missed["since"]), "2026-11-16"])
    assert not {"basis", "cluster"} & query.keys()


def test_the_overview_leads_with_outcomes_and_a_cheap_miss_comes_first(company):
    shown = words(open_page(company))
    assert shown.index("##### Cost per verified outcome") < shown.index("##### Alerts")
    assert shown.index("| [cheap]") < shown.index("| [big1]") and "| [big0]" not in shown


def test_the_charts_of_outcomes_have_a_cheap_miss(company):
    charts = [chart.proto.spec for chart in open_page(company, "outcomes").get("plotly_chart")]
    [quality] = [spec for spec in charts if "Required" in spec and "big7" in spec]
    assert "cheap" in quality and "big0" not in quality


def test_a_service_under_another_cluster_s_filter_says_where_it_runs(company):
    page = open_page(company, "service", name="cheap", cluster="edge")
    assert "cheap has no cost in edge in this period. It runs in prod." in words(page)
    assert "No outcomes" not in words(page) and link_query(page, "every cluster") == {"name": ["cheap"]}


def test_a_team_filter_picks_one_of_its_services_and_one_with_only_calls_has_no_gpu_figures(company):
    page = open_page(company, "service", team="sales")
    assert page.title[0].value == "hosted" and "The team filter (sales) is not applied" in words(page)
    assert figures(page)["Spend"] == "$32.00"
    assert not {"Warm hold", "Unreserved idle", "Wrong pre-warms", "Measured"} & figures(page).keys()
    assert "What did no work" not in words(page)


def test_a_filter_that_hides_a_decision_says_so(company):
    shown = words(open_page(company, "plan", team="care"))
    assert "hide 1 decision." in shown and "No recommendation has been accepted" not in shown


def test_a_saving_whose_cost_rose_is_not_seen(company):
    [row] = savings(open_snapshot(company))
    assert (row["status"], row["realised"], row["moved_to_idle"]) == ("not_seen", 0, 0)
    assert "Its cost rose instead." in row["caveat"]


def test_a_member_on_an_admin_s_link_is_told_so(company, monkeypatch):
    theirs = open_snapshot(company).for_teams(frozenset({"care"}))
    monkeypatch.setattr("app.dashboard.viewer.shared_snapshot", lambda home: theirs)
    page = open_page(company, "month_end")
    assert page.title[0].value == "care" and "a page for admins" in words(page)


def test_a_month_of_corrections_alone_is_not_compared(home):
    load(home, allocations=[pod()])
    closing.close(home, "2026-11", force=True)
    load(home, allocations=[pod("late-0", 7, window=november(3))])
    with pytest.raises(Refused, match="December 2026 has only corrections"):
        compare(open_snapshot(home), "2026-12")
    page = open_page(home, "bill_explained", month="2026-12")
    assert "only corrections" in words(page) and "Like for like" not in figures(page)


def test_the_platform_team_has_a_page_before_it_has_a_line(company):
    assert spelled(open_snapshot(company), "team", "Platform") == "platform"
    assert spelled(open_snapshot(company).for_teams(frozenset({"care"})), "team", "platform") is None


def test_a_move_to_or_from_an_api_is_judged_on_a_basis_that_its_evidence_does_not_warn_against(home):
    """A day: `own` costs 24 direct and 48 with idle. The APIs cost 12, 36 and 96 for the same work."""
    prices = {"low": 12.0, "middle": 36.0, "high": 96.0}
    required = "".join(f"[services.{name}]\nmin_pass_rate = 0.5\n" for name in ("own", *prices))
    configure(home, required + f"[planning]\nalternatives = {[['own', name] for name in prices]}")
    days = range(1, 9)
    load(
        home,
        allocations=[
            row for day in days for row in (running("own", "ml", day, 24), idle(24, window=november(day), length=DAY))
        ],
        requests=[
            call(november(day) + DAY / 2, name, cost=cost, team="ml", service=name)
            for day in days
            for name, cost in prices.items()
        ],
        outcomes=[
            {"service": name, "finished_at": november(day) + DAY / 2, "verdict": "pass", "count": 1000}
            for day in days
            for name in ("own", *prices)
        ],
    )
    snapshot = open_snapshot(home)
    moves = [one for one in _candidates(snapshot, Filters()) if one.planner == "compare"]
    assert {one.action: one.monthly_saving for one in moves} == pytest.approx(
        {"Move own's tasks to low": (24 - 12) * 730 / 24, "Move high's tasks to own": (96 - 48) * 730 / 24}
    )
    for one in moves:
        shown = between_services(snapshot, one.filters, *(one.evidence[key] for key in ("first", "second", "basis")))
        assert not any("leaves out" in warning for warning in shown.warnings)


def test_the_html_statement_starts_with_a_grand_total_unless_it_was_closed_without_one(company):
    statement = statement_of(open_snapshot(company), "2026-11")
    first_page = as_html(statement).split("</article>")[0]
    total = 16 * (sum(range(100, 108)) + 20 + 2 * 12 + 2) + 8 * (24 + 36)
    assert "The grand total." in first_page and f"{total:,.2f} USD" in first_page
    assert "grand total" not in as_html(replace(statement, terms=replace(statement.terms, format=2)))
