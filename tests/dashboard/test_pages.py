import shutil

import pytest

from app.dashboard.navigation import SCRIPTS, views_for
from models.core.home import Home
from models.operations.current import open_snapshot
from tests.dashboard.conftest import SLY
from tests.support.build import at, call, configure, idle, load, pod
from tests.support.pages import figures, open_page, plain, words


def test_the_navigation_lists_every_page():
    listed = views_for(is_admin=True)
    scripts = {*SCRIPTS.glob("*/*page.py"), *SCRIPTS.glob("*/tab_*.py")}
    assert {SCRIPTS / view.script for _, view in listed.values()} == scripts
    for_members = {page.title for page, _ in views_for(is_admin=False).values()}
    assert {page.title for page, _ in listed.values()} - for_members == {"Month end", "Plan", "Settings"}


def test_overview(hour):
    page = open_page(hour)
    assert (
        figures(page).items()
        >= {
            "Spend": "$5.80",
            "Unreserved idle": "$1.00",
            "Warm hold": "$2.64",
            "Wrong pre-warms": "$0.60",
            "Measured": "75%",
        }.items()
    )
    # The session's $0.60 and the pod's $2.10 of standby and loading, with 2.7 / 4.8 of the idle, for 4 tasks.
    assert "| [answers](./service?name=answers) | $0.816 |" in words(page)


def test_idle(hour):
    shown = figures(open_page(hour, "idle"))
    assert (shown["Warm GPU-hour"], shown["Session utilization"]) == ("$3.60", "40%")
    assert (shown["Cold starts"], shown["Preemptions"]) == ("$0.12", "Not measured")


def test_prewarms(hour):
    shown = figures(open_page(hour, "prewarms"))
    assert shown == {
        "Wrong pre-warms": "$0.60",
        "Hit rate": "33%",
        "Pre-warms": "3",
        "Outside the bill": "$0.30",
    }


def test_a_member_sees_only_their_own_money_and_no_loads_or_findings(hour, monkeypatch):
    theirs = open_snapshot(hour).for_teams(frozenset({SLY}))
    monkeypatch.setattr("app.dashboard.viewer.shared_snapshot", lambda home: theirs)
    # Two guesses cost $0.90, and bear 0.9 / 4.8 of the idle.
    assert figures(open_page(hour))["Spend"] == "$1.09"
    assert plain(open_page(hour, "").title[0].value) == SLY
    assert figures(open_page(hour, "idle"))["Warm hold"] == "$0.30"
    assert figures(open_page(hour, "prewarms"))["Pre-warms"] == "2"
    assert not {"##### Findings", "##### Loads"} & set(words(open_page(hour, "data")).splitlines())


def test_a_team_s_page_and_a_service_s(hour):
    # Search's session of $0.60 bears 0.6 / 4.8 of the idle, and it is the only consumer of $2.10 of standby.
    for view, query in (("team", {"name": "SEARCH"}), ("team", {"team": "search"}), ("service", {"name": "Answers"})):
        assert figures(open_page(hour, view, **query))["Spend"] == f"${2.7 + 2.7 / 4.8:.2f}"
    page = open_page(hour, "service", runs="prod/ml/llm")
    assert (page.title[0].value, figures(page)["Cost per verified outcome"]) == ("answers", "$0.816")
    for query in ({"name": "nothing"}, {"runs": "nothing"}):
        page = open_page(hour, "service", **query)
        assert "“nothing”" in words(page) and not page.metric


def test_a_column_of_zeros_is_named_and_left_out(hour):
    page = open_page(hour, "outcomes")
    assert "Verified" in page.dataframe[0].value and "Failed" not in page.dataframe[0].value
    assert "Zero in every row: Late, Failed, Pending." in words(page)


def test_a_hosted_call_is_not_money_that_did_no_work(home):
    load(home, allocations=[pod(), idle(1)], requests=[call(at(0), "gpt", cost=5.0, team="ml")])
    assert "| Unreserved idle | $1.00 | 10.4% |" in words(open_page(home, "team", name="ml"))
    assert not any("Hosted API" in chart.proto.spec for chart in open_page(home, "idle").get("plotly_chart"))


def test_filters_come_from_the_url(hour):
    assert figures(open_page(hour, team="ml"))["Spend"] == "$1.45"
    assert "Nothing was billed" in words(open_page(hour, team="ml", service="answers"))


def test_a_change_is_shown_only_against_a_fully_billed_period(bill_only):
    def spend(day):
        metric = open_page(bill_only, period="Custom", days=[day, day]).metric[0]
        return metric.value, metric.delta

    assert spend("2026-11-03") == (r"\$36\.00", "+50.0%")
    assert spend("2026-11-04") == (r"\$2\.00", "")


@pytest.mark.parametrize("view", ["overview", "idle", "prewarms"])
def test_what_is_missing_is_not_measured_rather_than_zero(bill_only, view):
    page = open_page(bill_only, view)
    assert set(figures(page).values()) <= {"$62.00", "0%", "Not measured"}
    assert "load holds of kind" in words(page).lower()


@pytest.mark.parametrize("view", ["overview", "team", "service", "idle", "prewarms"])
def test_an_empty_home_says_what_to_do(home, view):
    page = open_page(home, view)
    assert "No bill has been loaded yet" in words(page)
    assert not page.metric


def test_broken_settings_are_a_message(home):
    configure(home, "curency = 'EUR'")
    [error] = open_page(home).error
    assert "curency" in error.value


def test_money_is_in_the_configured_currency_and_an_undo_takes_it_back(bill_only, tmp_path):
    home = Home(shutil.copytree(bill_only.path, tmp_path / "copy"))
    configure(home, "currency = 'EUR'\noriginal_currency = 'EUR'")
    [receipt] = load(home, allocations=[pod(cost=10, window=at(days=3))])
    assert figures(open_page(home))["Spend"] == "€72.00"

    page = open_page(home, "data")
    assert "holds GPUs but has no telemetry" in words(page)
    page.selectbox(key="load to undo").set_value(receipt.id).run()
    next(button for button in page.button if button.label == f"Undo load {receipt.id}").click().run()
    assert f"Undid load {receipt.id}" in words(page)
    assert figures(open_page(home))["Spend"] == "€62.00"
