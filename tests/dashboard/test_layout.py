"""Every page, measured in Chromium on a phone and a desktop, with a 90-character name wherever a name can stand."""

import json
from pathlib import Path

import pytest

from app.dashboard.navigation import views_for
from models.core.home import Home
from models.operations import deciding
from models.operations.writer import open_writer
from models.planning.decisions import Advice
from tests.planning import conftest as planners
from tests.support.browser import Tab, browser, served
from tests.support.build import at, configure, load

pytestmark = pytest.mark.outside
FAULTS = Path(__file__).with_name("layout_faults.js").read_text()
LONG = "averylongname" * 6 + "withnobreaks"


def renamed(rows):
    """`large`, which is the most expensive service, and the teams `ml` and `wild` get the long name."""
    for row in rows:
        for key, value in row.items():
            if key in ("pod", "controller", "service", "team") and value:
                row[key] = value.replace("large", LONG).replace("wild", LONG)
        yield row | ({"labels": json.dumps({"team": LONG})} if row.get("labels") else {})


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("layout"))
    configure(home, planners.SETTINGS.replace("large", LONG) + f"[teams.{LONG}]\nmonthly_budget = 50")
    load(
        home,
        allocations=[*renamed(planners.bill())],
        requests=[*planners.requests()],
        holds=[*renamed(planners.holds())],
        outcomes=[*renamed(planners.outcomes())],
        loadtests=[*planners.loadtests()],
        jobs=[{"job_id": LONG, "gpus": 2.0, "runtime_minutes": 60.0, "earliest_start": at(), "deadline": at(hours=5)}],
    )
    about = {"claims": {("prod/ml/gone", None)}, "services": ["gone"], "clusters": ["prod"], "team": LONG}
    with open_writer(home) as writer, writer.transaction():
        advice = Advice(id="gone", action=f"Resize {LONG}", planner="capacity", monthly_saving=730, **about)
        deciding.record_acceptance(writer, advice, at(), None)
    return home


@pytest.fixture(scope="module")
def tab(company):
    with browser() as chromium, served(company) as url:
        yield Tab(chromium, url).open("history")


def faults_at(tab, width):
    tab.page.set_viewport_size({"width": width, "height": 900})
    return tab.settle().page.evaluate(FAULTS)


@pytest.mark.parametrize("path", views_for(is_admin=True))
def test_nothing_leaves_its_card_or_is_cut_off_or_squeezed(tab, path):
    assert not tab.visit(path).errors
    assert {width: faults_at(tab, width) for width in (390, 1440)} == {390: [], 1440: []}


def test_the_measure_sees_each_kind_of_fault(tab):
    assert len(LONG) == 90 and f"Move {LONG}'s tasks" in tab.visit("plan").text
    for fault, rule in {
        "squeezed": "p { width: 2rem }",
        "outside its card": "h5 { transform: translateX(-1.5rem) }",
        "cut off": "h1 { width: 2rem; overflow: hidden; white-space: nowrap }",
    }.items():
        style = tab.page.add_style_tag(content=rule)
        found = faults_at(tab, 390)
        style.evaluate("style => style.remove()")
        assert any(one.startswith(fault) for one in found), fault


def test_the_three_answers_are_on_the_overview_s_first_screen(tab):
    faults_at(tab.visit("overview"), 1440)
    answers = [tab.page.get_by_test_id("stMetric").filter(has_text=name) for name in ("idle", "Warm hold", "Wrong pre")]
    for answer in (*answers, tab.page.get_by_role("table").filter(has_text="Per 1,000")):
        box = answer.bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] <= 900
