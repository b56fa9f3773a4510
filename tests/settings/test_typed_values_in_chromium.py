"""The forms of Settings keep and read what was typed, and name their own labels."""

from urllib.parse import urlencode

import pytest

from models.core.home import Home
from models.operations.current import open_snapshot
from models.reports import prices
from models.reports.recharges import recharges
from tests.settings.admin import Admin
from tests.support.browser import served
from tests.support.build import configure, load, pod


@pytest.fixture(scope="module")
def billed(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("typed"))
    teams = [pod(f"{name}-0", labels=f'{{"team": "{name}"}}') for name in ("red", "blue")]
    load(home, allocations=[pod(), *teams, pod("notebook-0", labels=None, namespace="red-lab")])
    return home


def test_saving_one_card_keeps_the_text_of_the_others(visit, billed):
    admin = visit(billed).open("policies").type("Company code", "DE01")
    admin.page.get_by_text("Even", exact=True).first.click()
    admin.settle().review()
    assert admin.save().sees("Saved: Policies").box("Company code").input_value() == "DE01"
    # The banner goes at the next run, which starts when the first box is left.
    admin.box("Account to debit").press_sequentially("6100")
    admin.box("Account to credit").press_sequentially("4900-platform", delay=100)
    admin.page.get_by_text("Saved: Policies").wait_for(state="detached")
    assert [admin.box(f"Account to {side}").input_value() for side in ("debit", "credit")] == ["6100", "4900-platform"]

    # All three cards write to one table of the settings, and the first goes once it is saved.
    admin.go_to("Owners").type("Namespace", "blue-lab").type("Other labels to report by", "project")
    admin.review("Review these")
    admin.save().sees("Saved: Owner of red-lab")
    assert admin.box("Other labels to report by").input_value() == "project"
    admin.page.get_by_role("button", name="Review", exact=True).last.click()
    owners = admin.sees("Before you save").save().home.settings().owners
    assert (owners.namespaces, owners.report_labels) == ({"red-lab": "red"}, ["project"])

    # Both prices are loads of one kind.
    admin.go_to("Prices").type("Server's price", "280 512").unfold("Add a model's price")
    admin.type("Model", "gpt-5").type("Input", "$1,25").review("Review price")
    assert admin.save().sees("Saved: Price of gpt-5").box("Server's price").input_value() == "280 512"
    assert admin.unfold("Add a model's price").box("Model").input_value() == ""
    assert prices.token_rates(open_snapshot(admin.home))[0]["input_per_million"] == 1.25


def test_numbers_are_read_with_their_currency_and_a_rate_with_three_decimals(visit, billed):
    admin = visit(billed).open("team_settings?team=red")
    admin.type("Monthly budget, USD", "€1.500,50").press("Review").sees("is in another currency. Give it in USD.")
    admin.type("Monthly budget, USD", "$1,500.50").review()
    assert admin.save().home.settings().team("red").monthly_budget == 1500.5

    admin.go_to("Prices").unfold("Add an exchange rate").type("USD for one unit", "1.085")
    admin.press("Review exchange rate").sees("Fill in Other currency.")
    assert "1 EUR at 1.085 USD" in admin.choose("Other currency", "EUR").review("Review exchange rate")


def test_a_split_is_one_form_and_a_mistyped_service_is_questioned(visit, billed):
    admin = visit(billed).open("recharges").type_day("From", "2026-11-02")
    admin.choose("Lines of service", "Another…").type("Lines of service: its name", "lllm")
    admin.choose("Go to team", "red").type("Share, %", "60").choose("Team 2, for a split", "blue")
    admin.type("Share 2, %", "50").press("Review re-charge").sees("add up to 110%")
    assert "Did you mean llm?" in admin.type("Share 2, %", "40%").review("Review re-charge")
    saved = recharges(open_snapshot(admin.save().home))
    assert {row["to_team"]: (row["share"], str(row["starts"])) for row in saved} == {
        "red": (0.6, "2026-11-02"),
        "blue": (0.4, "2026-11-02"),
    }


def test_an_error_names_the_form_s_own_labels(visit, billed):
    def error(text):
        assert [one.removeprefix("error").strip() for one in admin.sees(text).errors] == [text]

    admin = visit(billed).open("channels").type("Channel", "finops")
    admin.press("Review")
    error("Fill in Address.")
    admin.type("Goodspend's address, for links", "here").page.get_by_role("button", name="Review").last.click()
    error("Goodspend's address, for links: write it like https://goodspend.example.com.")

    admin.go_to("Prices").type("Server's price", "100").type("Node label", "spot").press("Review rate")
    error("Node label must be key=value, such as karpenter.sh/capacity-type=spot.")
    admin.type("Node label", "").type_day("Until", "2026-01-01").press("Review rate")
    error("Until is before From.")
    admin.unfold("Add a model's price").type("Model", "gpt-5").press("Review price")
    error("A model's rate needs Input or Output.")

    admin.go_to("Sources").type("OpenCost's address", "http://a..b").press("Connect")
    assert "codec" not in admin.sees("Address: give an address").errors[0]
    admin.choose("Source", "Add: A database query").press("Review")
    error("Fill in Address, What its rows are, Query.")


def test_users_text_is_not_turned_into_symbols(visit, billed):
    name = "opencost:eu: :+1: :streamlit: :material_home: a -> b -- c <-> d <= e"
    admin = visit(billed).open(f"overview?{urlencode({'team': name})}")
    assert f"There is no team named “{name}”" in admin.words
    # A message keeps its code, and one shortcode in there makes Streamlit look for them everywhere.
    admin.visit("team_settings?team=red").type("Monthly budget, USD", f"`:eu:` {name}").press("Review")
    assert f"{name} is not a number" in admin.sees("is not a number").errors[0]


def test_the_connect_form_says_how_far_back_it_pulls(site, home):
    """This server pulls, and has no source to contact."""
    with served(home, pulls=True) as url:
        admin = Admin(site[0], url, home).open("settings").sees("pulls their history, newest first")
        configure(home, "[pull]\nfirst_days = 1")
        assert "pulls the last 1 day." in admin.open("settings").words
        admin.page.context.close()
