"""Pages under filters, periods and links that once made them say something false."""

import json
from dataclasses import replace
from datetime import datetime, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest

from app.exports.html import as_html
from models.alerts.report import TITLES, alerts
from models.core.errors import Refused
from models.core.filters import Filters
from models.core.home import Home
from models.operations import closing, deciding
from models.operations.current import open_snapshot
from models.operations.writer import open_writer
from models.planning.compare import between_services
from models.planning.decisions import Advice
from models.planning.recommendations import _candidates
from models.reports.names import spelled
from models.statements.change import compare
from models.statements.reading import statement_of
from tests.support.browser import Tab, browser, served
from tests.support.build import batch, call, configure, idle, load, pod
from tests.support.pages import open_page, words

pytestmark = pytest.mark.outside
DAY = timedelta(days=1)
SETTINGS = """
teams.care.monthly_budget = 100
planning.alternatives = [["big7", "pricey"]]
services = { cheap.min_pass_rate = 0.9, big7.min_pass_rate = 0.4, pricey.min_pass_rate = 0.4 }
"""


def november(day):
    return datetime(2026, 11, day)


def running(service, team, day, cost, **other):
    labels = json.dumps({"team": team, "service": service})
    return pod(f"{service}-0", cost, window=november(day), length=DAY, labels=labels, **other)


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    """1-16 November. `cheap` is the smallest of ten services and misses its requirement; `care` is over budget from
    the first week; `big7` could do the work of the API `pricey`.

    Two savings were accepted on the 9th and never made: `grown` then cost more, and `lucky` ran for fewer hours.
    August is closed, and its late bill is all that September has.
    """
    home = Home(tmp_path_factory.mktemp("true"))
    configure(home, SETTINGS)
    august = {"window": datetime(2026, 8, 3), "cluster": "old"}
    load(home, allocations=[pod(**august)])
    closing.close(home, "2026-08", force=True)
    bill, outcomes, calls = [pod("late-0", 7, **august | {"window": datetime(2026, 8, 4)})], [], []
    for day in range(1, 17):
        bill += [running(f"big{n}", "lab", day, 100 + n) for n in range(8)]
        gpus = 2 if day < 9 else 3
        bill += [running("cheap", "care", day, 20), running("grown", "ads", day, 12 * gpus, gpus=gpus, cluster="edge")]
        for half in (0, 1):
            share, start = 0.5 if half and day >= 9 else 1, november(day) + half * DAY / 2
            where = {"window": start, "length": DAY / 2, "cluster": "lab", "labels": '{"team": "ops"}'}
            bill += [pod("lucky-0", 12 * share, end=start + share * DAY / 2, **where), idle(1, **where)]
        bill += [idle(12, window=november(day), length=DAY, cluster=cluster) for cluster in ("prod", "edge")]
        calls.append(call(november(day), "gpt", cost=2.0, team="sales", service="hosted"))
        calls.append(call(november(day) + DAY / 2, "gpt", cost=500.0, team="lab", service="pricey"))
        for service in ("cheap", "pricey", *(f"big{n}" for n in range(8))):
            row = {"service": service, "finished_at": november(day) + DAY / 2, "count": 100}
            outcomes += [row | {"verdict": "pass"}, row | {"verdict": "fail"}]
    with open_writer(home) as writer, writer.transaction():
        writer.add_all([batch("allocations", bill), batch("outcomes", outcomes), batch("requests", calls)])
        for name, cluster, team in (("grown", "edge", "ads"), ("lucky", "lab", "ops")):
            about = {"claims": {(f"{cluster}/ml/{name}", None)}, "services": [name], "clusters": [cluster]}
            advice = Advice(
                id=name, action=f"Resize {name}", planner="capacity", monthly_saving=365, team=team, **about
            )
            deciding.record_acceptance(writer, advice, november(9), None)
    return home


@pytest.fixture(scope="module")
def site(company):
    with browser() as chromium, served(company) as url:
        yield Tab(chromium, url).open("history")


@pytest.fixture
def tab(site):
    yield site
    assert not site.errors


def follow(tab, label, near=""):
    """Clicks a link, in the row that has the text `near`, and gives the choices in the address that it led to."""
    within = tab.page.get_by_test_id("stHorizontalBlock").filter(has_text=near) if near else tab.page
    start = tab.page.url
    within.get_by_role("link", name=label).click()
    tab.page.wait_for_url(lambda url: url != start)
    return parse_qs(urlsplit(tab.settle().page.url).query)


def alert_of(home, kind):
    [found] = [row for row in alerts(open_snapshot(home), Filters(teams=("care",))) if row["kind"] == kind]
    return found


@pytest.mark.parametrize(
    ("page", "kind"),
    [("team?name=care&", "over_budget"), ("service?name=cheap&", "requirement_missed"), ("alerts?", "over_budget")],
)
def test_an_alert_that_began_before_the_period_and_still_holds_is_shown(tab, company, page, kind):
    assert alert_of(company, kind)["day"] < november(15).date()
    shown = tab.visit(f"{page}period=Custom&days=2026-11-15&days=2026-11-16").text
    assert TITLES[kind] in shown and "No open alert" not in shown


def test_an_alert_s_link_has_the_alert_s_dates_and_basis(tab, company):
    elsewhere = "month=2026-09&basis=Direct&period=Last+7+days&cluster=edge"
    tab.visit(f"alerts?alert={alert_of(company, 'over_budget')['id']}&{elsewhere}")
    assert follow(tab, "The budget")["month"] == ["2026-11"] and "November 2026" in tab.text
    missed = alert_of(company, "requirement_missed")
    query = follow(tab.visit(f"alerts?alert={missed['id']}&{elsewhere}"), "Its outcomes")
    assert (query["period"], query["days"]) == (["Custom"], [str(missed["since"]), "2026-11-16"])
    assert not {"basis", "cluster"} & query.keys()


def test_a_move_s_evidence_has_its_basis_and_dates_and_no_warning_against_them(tab):
    query = follow(tab.visit("plan?basis=Direct"), "Evidence", near="Move pricey's tasks to big7")
    assert (query["basis"], query["days"]) == (["loaded"], ["2026-11-01", "2026-11-16"])
    assert "big7 wins" in tab.text and "leaves out" not in tab.text


def test_the_overview_leads_with_outcomes_and_a_cheap_miss_comes_first(tab):
    cards = tab.visit("overview").page.get_by_role("heading", level=5).all_inner_texts()
    assert cards.index("Cost per verified outcome") < cards.index("Alerts")
    rows = tab.page.get_by_role("table").first.locator("tbody tr").all_inner_texts()
    assert rows[0].split()[0] == "cheap" and rows[0].split()[-1] == "Missed"
    assert {row.split()[0] for row in rows[1:]} == {"pricey", *(f"big{n}" for n in range(2, 8))}


def test_a_cheap_miss_is_named_above_all_services_and_is_in_their_charts(tab):
    assert "Requirement missed cheap" in " ".join(tab.visit("outcomes").text.split())
    quality = tab.page.get_by_test_id("stPlotlyChart").filter(has_text="Required")
    names = quality.locator(".ytick").all_text_contents()
    assert {"cheap", "big7"} <= {*names} and "big0" not in names


def test_a_service_under_another_cluster_s_filter_says_where_it_runs(tab):
    shown = tab.visit("service?name=cheap&cluster=edge").text
    assert "cheap has no cost in edge in this period. It runs in prod." in shown
    assert "No outcomes" not in shown and "Upload outcomes" not in shown
    assert follow(tab, "every cluster") == {"name": ["cheap"]} and tab.figures["Verified tasks"] == "1,600"


def test_a_team_filter_picks_one_of_its_services_and_one_with_only_calls_has_no_gpu_figures(tab):
    tab.visit("service?team=sales")
    assert tab.title == "hosted" and "The team filter (sales) is not applied" in tab.text
    assert tab.figures["Spend"] == "$32.00"
    assert not {"Warm hold", "Unreserved idle", "Wrong pre-warms", "Measured"} & tab.figures.keys()
    assert "What did no work" not in tab.text
    assert "the GPUs were doing" not in tab.visit("service?name=pricey").text
    assert tab.figures["Cost per verified outcome"] == "$5.00"


def test_a_filter_that_hides_a_decision_says_so(tab):
    shown = tab.visit("plan?team=care").text
    assert "hide 2 decisions." in shown and "No recommendation is accepted" not in shown
    assert not follow(tab, "Show all decisions") and "Resize grown" in tab.text


@pytest.mark.parametrize(("team", "why"), [("ads", "Its cost rose instead."), ("ops", "no fewer GPUs than before")])
def test_a_change_that_was_never_made_is_not_seen_whether_its_cost_rose_or_fell(tab, team, why):
    shown = " ".join(tab.visit(f"plan?team={team}").text.split())
    assert "Not seen" in shown and why in shown and "Measured" not in shown
    assert "Left the bill $0 Only moved to idle $0" in shown


def test_a_month_of_corrections_alone_is_not_compared(tab, company):
    with pytest.raises(Refused, match="September 2026 has only corrections"):
        compare(open_snapshot(company), "2026-09")
    assert "only corrections" in tab.visit("bill_explained?month=2026-09").text and "Like for like" not in tab.figures


def test_a_member_on_an_admin_s_link_is_told_so(company, monkeypatch):
    theirs = open_snapshot(company).for_teams(frozenset({"care"}))
    monkeypatch.setattr("app.dashboard.viewer.shared_snapshot", lambda home: theirs)
    page = open_page(company, "month_end")
    assert page.title[0].value == "care" and "a page for admins" in words(page)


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
            {"service": name, "finished_at": november(day) + DAY / 2, "verdict": verdict, "count": count}
            for verdict, count in (("pass", 1000), ("fail", 1))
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
    total = 16 * (sum(range(100, 108)) + 20 + 2 * 12 + 2 + 500 + 2) + 8 * (24 + 36 + 24 + 18)
    assert "The grand total." in first_page and f"{total:,.2f} USD" in first_page
    assert "grand total" not in as_html(replace(statement, terms=replace(statement.terms, format=2)))
