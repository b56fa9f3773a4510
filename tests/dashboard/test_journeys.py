"""What people do across pages, in one browser on one server.

The planners' cluster has eight days of November. Before it, cluster `old` has all 30 days of September, which
is closed, and 24 days of October. Three teams each cost it $1.004 a day, and $2.004 in October for `Sales`.
"""

import re
from datetime import datetime, timedelta
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

from models.core.filters import Filters
from models.core.home import Home
from models.operations import closing
from models.operations.current import open_snapshot
from models.planning.recommendations import recommendations
from tests.planning import conftest as planners
from tests.support.browser import Tab, browser, served
from tests.support.build import at, configure, hold, load, pod, request

pytestmark = pytest.mark.outside
ODD = "R&D #1/2+"
DAY = timedelta(days=1)


def old_bill():
    def row(name, team, cost, start, days):
        labels = f'{{"team": "{team}"}}'
        return pod(f"{name}-0", cost * days, window=start, length=days * DAY, cluster="old", labels=labels)

    for name, team in (("crm", "sales"), ("lab", ODD), ("desk", "care")):
        yield row(name, team, 1.004, datetime(2026, 9, 1), 30)
        yield row(name, team, 2.004 if team == "sales" else 1.004, datetime(2026, 10, 1), 24)


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("journeys"))
    configure(home, planners.SETTINGS + "[teams.sales]\nmonthly_budget = 50")
    job = {"gpus": 2.0, "runtime_minutes": 60.0, "earliest_start": at(), "deadline": at(hours=5)}
    spare = [row | {"pod": "spare-0", "controller": "spare"} for row in planners.bill() if row["pod"] == "tight-0"]
    session = {"session_id": "s", "ttft_ms": 100.0}
    load(
        home,
        allocations=[*planners.bill(), *old_bill(), *(row | {"gpu_usage": 0.0} for row in spare)],
        requests=[*planners.requests(), request(at(0), at(1), "quiet-0", **session)],
        holds=[*planners.holds(), hold("session", at(0), at(31), "quiet-0", session_id="s")],
        outcomes=[*planners.outcomes()],
        loadtests=[*planners.loadtests()],
        jobs=[{"job_id": f"eval-{number}"} | job for number in range(1, 5)],
    )
    closing.close(home, "2026-09", force=True)
    late = pod("late-0", 7, window=datetime(2026, 9, 3), cluster="old", namespace="late", labels='{"team": "care"}')
    load(home, allocations=[late])
    return home


@pytest.fixture(scope="module")
def site(company):
    with browser() as chromium, served(company) as url:
        visitor = Tab(chromium, url).open("alerts")
        yield visitor
        assert not visitor.outside_requests


@pytest.fixture
def tab(site):
    yield site
    assert not site.errors


def choices(tab):
    return parse_qs(urlsplit(tab.page.url).query)


def test_every_recommendation_s_evidence_has_its_saving(tab, company):
    """Over 90 days, and after other numbers were tried in the planners."""
    found = recommendations(open_snapshot(company), Filters())
    start = "plan?period=Last+90+days&may_wait=0&spares=9&gpus=4&prewarm_load=1"
    assert {one.planner for one in found} >= {"capacity", "compare", "schedule"}
    tab.visit(start)
    for place, one in enumerate(found):
        tab.page.get_by_role("link", name="Evidence").nth(place).click()
        shown = tab.settle().figures
        amount = shown["Saving a month" if one.monthly_saving > 0 else "Extra cost a month"]
        assert float(re.sub("[$,]", "", amount)) == pytest.approx(abs(one.monthly_saving), abs=0.5), one.action
        assert choices(tab)["days"] == ["2026-10-11", "2026-11-09"]
        tab.page.go_back()
        tab.settle()


def test_a_name_in_a_table_or_a_grid_links_to_its_page(tab):
    tab.visit(f"team?{urlencode({'period': 'September 2026', 'name': ODD})}")
    assert (tab.title, tab.figures["Spend"]) == (ODD, "$30.12")
    tab.visit("service?period=September+2026&runs=old/ml/lab")
    assert (tab.title, tab.figures["Spend"]) == ("lab", "$30.12")
    assert "team" not in choices(tab.go_to("Overview")) and tab.figures["Spend"] == "$97.36"

    link = tab.visit("overview").page.get_by_role("cell").get_by_role("link", name="large")
    tab.visit(link.get_attribute("href").removeprefix("./"))
    assert tab.title == "large" and tab.figures["Verified tasks"] == f"{8 * 24 * 990:,}"


def test_a_click_in_a_grid_is_one_step_in_the_browser_s_history(tab):
    start = tab.visit("chargeback?month=2026-09").page.url
    tab.click_cell(".st-key-statement", row=0, x=22).page.wait_for_url("**/team?*")
    assert tab.settle().title == "care"
    tab.page.go_back()
    assert tab.page.url == start

    tab.settle().click_cell(".st-key-statement", row=0, x=600).page.wait_for_url(re.compile("column="))
    assert choices(tab)["team"] == ["care"]
    tab.page.go_back()
    assert tab.page.url == start


def test_the_platform_team_s_link_leads_to_its_page(tab):
    assert tab.visit("team?name=platform").title == "platform" and "no team named" not in tab.text


def test_choices_survive_links_and_a_reload(tab):
    tab.visit("plan_keep_alive?period=Custom&days=2026-11-03&days=2026-11-08&team=ML&month=2026-09")
    tab.enter("Requests that may wait, %", "1")
    assert tab.go_to("Chargeback").figures["Total charged"] == "$90.36"
    tab.go_to("Plan").go_to("Keep-alive").page.reload()
    assert tab.settle().page.get_by_label("Requests that may wait, %").input_value() == "1"
    assert "3 Nov – 8 Nov 2026" in tab.text


def test_a_team_matches_in_any_case_and_an_unknown_one_says_so(tab):
    assert tab.visit("overview?period=September+2026&team=Sales").figures["Spend"] == "$30.12"
    assert tab.go_to("Team").title == "sales"
    tab.visit("team?team=Sails")
    for page in ("Team", "Overview", "Chargeback", "Bill explained", "Budgets"):
        assert "There is no team named “Sails”" in tab.go_to(page).text and not tab.figures


def test_a_closed_month_has_its_statement_s_figures_or_says_that_it_has_not(tab):
    assert tab.visit("budgets?month=2026-09").figures["Spent"] == "$90.36"  # without the late $7
    assert "closed statement's totals" in tab.text
    assert "not its statement's figures" in tab.visit("bill_explained?month=2026-09&policy:idle=even").text


def test_24_days_are_compared_with_30_like_for_like(tab):
    shown = tab.visit("bill_explained?month=2026-10&team=sales").figures
    # The same GPU at $1 more a day. Unscaled, it would seem that fewer hours were used.
    # October's $48.096 is billed as $48.09, since the odd cents go to the teams that come first by name.
    assert (shown["Change"], shown["Like for like"], shown["Its largest cause"]) == ("$17.97", "$23.99", "Rate")
    assert "Volume" not in tab.text


def test_throughput_takes_each_workload_s_own_utilization(tab):
    def utilization():
        return tab.page.get_by_label("Utilization today, %").input_value()

    tab.visit("plan_throughput?workload=prod/ml/tight").enter("Utilization today, %", "50")
    assert tab.choose("Workload", "prod/ml/roomy") and utilization() == "0.1"
    assert tab.choose("Workload", "prod/ml/tight") and utilization() == "50"


def test_session_hold_has_its_share_and_an_empty_target_its_reason(tab):
    # On 2 November `quiet` served for 260 seconds and loaded for 30, and a session held it for 30 minutes.
    shown = tab.visit("idle?period=Custom&days=2026-11-02&service=quiet").figures
    assert shown["Held for sessions"] == f"{1800 / (86_400 - 290):.1%}"
    rows = tab.visit("serving").page.get_by_role("row").all_inner_texts()
    assert any("quiet" in row and "No target set" in row for row in rows)
    assert any("tight" in row and "No first-token times" in row for row in rows)


def test_the_schedule_opens_on_coming_jobs_and_one_can_be_added(tab):
    assert "None is coming" in tab.visit("plan_schedule").text and tab.figures["Peak GPUs"] == "8 → 2"
    assert "No job is coming" in tab.visit("plan_schedule?period=September+2026").text
    tab.page.get_by_text("Add or edit a job").click()
    tab.page.get_by_label("Name", exact=True).fill("tonight")
    tab.page.get_by_role("button", name="Add it").click()
    tab.page.get_by_text("tonight is added").wait_for()
    assert tab.settle().figures["Peak GPUs"] == "1 → 1"
    assert "Coming jobs (1)" in tab.text
