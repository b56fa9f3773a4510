from unittest.mock import patch

import pytest

from app.dashboard import viewer
from models.core.errors import Unwritable
from models.operations.shared import shared_snapshot
from models.operations.writer import Writer
from tests.month_end.company import DEC, NOV, team, totals
from tests.support.browser import Tab, browser, served
from tests.support.build import at, load, pod
from tests.support.pages import figures, open_page, words

PAGES = ("chargeback", "bill_explained", "budgets", "month_end")


def named(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


@pytest.mark.parametrize("view", PAGES)
def test_an_empty_home_says_what_to_do(home, view):
    page = open_page(home, view)
    assert "No bill has been loaded" in words(page) and not page.metric


def test_chargeback_goes_from_a_cell_down_to_the_hour(company):
    page = open_page(company.home, "chargeback", month=NOV)
    assert (figures(page)["Total charged"], figures(page)["Invoiced"]) == ("€109.00", "€100.00")
    assert "provisional" in words(page)
    page.selectbox(key="team").select("support")
    page.selectbox(key="column").select("wrong_prewarms").run()
    assert "Paid by the team that asked for the pre-warm" in words(page)
    [hours] = [table.value for table in page.dataframe if "× Share" in table.value]
    assert list(hours.iloc[0][["Quantity", "× Rate", "× Share", "= Cost"]]) == pytest.approx([1, 6, 1 / 6, 1])


def test_the_change_and_a_trial(company):
    page = open_page(company.home, "bill_explained")
    assert figures(page)["Change"] == "€61.00"
    named(page.selectbox, "Wrong pre-warms").select("owner").run()
    trial, _, split = (table.value.set_index("Team") for table in page.dataframe[-3:])
    assert dict(split["Total"]) == {"Search": 50, "support": 10}
    trial = trial["Change"]
    assert (trial["ml"], trial["support"], trial["Search"]) == (1, -1, 0)


def test_budgets_without_any_say_how_to_set_one(company):
    page = open_page(company.home, "budgets")
    assert (figures(page)["Budget"], figures(page)["Forecast"]) == ("Not set", "Too early")
    assert "No team here has a monthly budget" in words(page)


def test_the_warnings_of_a_close_are_shown_after_it(home):
    load(home, allocations=[pod(cost=100)], invoices=[{"month": NOV, "cluster": "prod", "amount": 900}])
    page = open_page(home, "month_end", month=NOV)
    named(page.checkbox, "Close it anyway").check().run()
    named(page.button, "Close November").click().run()
    assert "November 2026 is closed" in words(page) and "Warning: The invoices of prod" in words(page)
    assert "Warning: The invoices" not in words(page.run())


def test_a_change_that_was_saved_but_not_published_says_so(home):
    load(home, allocations=[pod(cost=100)])
    [receipt] = load(home, invoices=[{"month": NOV, "cluster": "prod", "amount": 90}])
    page = open_page(home, "data")
    page.selectbox(key="load to undo").set_value(receipt.id).run()
    with patch.object(Writer, "publish", side_effect=Unwritable("The disk is full.")):
        named(page.button, "Undo load").click().run()
    assert "saved, but reports do not show it until it can be published: The disk is full" in words(page)


def test_a_month_is_invoiced_closed_corrected_and_reopened_on_the_page(own_company):
    page = open_page(own_company.home, "month_end", month=NOV)
    named(page.selectbox, "Cluster").set_value("lab").run()
    named(page.button, "Save item").click().run()
    assert "Fill in Amount" in page.error[0].value
    named(page.text_input, "Amount").set_value("12.34")
    named(page.button, "Save item").click().run()
    assert figures(page)["Total charged"] == "€112.34"

    assert named(page.button, "Close November").disabled
    named(page.checkbox, "Close it anyway").check().run()
    named(page.button, "Close November").click().run()
    assert "November 2026 is closed" in words(page)
    load(own_company.home, allocations=[pod("late-0", 9, cluster="new", labels=team("ml"), window=at(days=1))])
    [since] = [table.value for table in page.run().dataframe if "As closed" in table.value]
    assert since["Still to correct"].sum() == totals(own_company, DEC)["ml"] == 9

    named(page.text_input, "Why").set_value("material")
    named(page.button, "Reopen November").click().run()
    assert figures(page)["Total charged"] == "€121.34"
    assert own_company.json("month", "statements")[0]["reopened_because"] == "material"


@pytest.mark.parametrize("view", PAGES[:3])
def test_a_member_s_pages_show_no_other_team(company, view):
    def member(home):
        return shared_snapshot(home, frozenset(["search"]))

    with patch.object(viewer, "shared_snapshot", member):
        page = open_page(company.home, view, month=NOV)
    shown = "".join([words(page), *(table.value.to_csv() for table in page.dataframe), *figures(page).values()])
    assert ("83.33" in shown or "76.00" in shown) and not page.error
    assert not [secret for secret in ("support", "109.00", "100.00", "Try a policy") if secret in shown]


def test_in_a_browser_the_download_is_the_command_s_and_a_click_explains_a_cell(company, tmp_path):
    company("chargeback", NOV, "-o", tmp_path / "bill.csv")
    with served(company.home) as url, browser() as chromium:
        tab = Tab(chromium, url).open(f"chargeback?month={NOV}")
        assert tab.download("Download CSV") == (tmp_path / "bill.csv").read_bytes()
        fourth_team = {"x": 200, "y": 35 + 3 * 32 + 16}
        grid = tab.page.locator(".st-key-statement .dvn-scroller")
        grid.hover(position=fourth_team)  # the grid learns its cell from the pointer's movement
        assert tab.settle().page.get_by_role("button", name="Fullscreen").count()
        assert not tab.page.get_by_role("button", name="Download as CSV").count()
        grid.click(position=fourth_team, delay=100)
        tab.page.get_by_text("The request or hold names this team").wait_for()
        assert b"83.33 EUR" in tab.settle().download("Printable statement")
        assert not tab.errors and not tab.outside_requests
