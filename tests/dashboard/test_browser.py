import csv
import io

import pytest

from app.dashboard.navigation import views_for
from tests.dashboard.conftest import SLY
from tests.support.browser import Tab, browser, served


@pytest.fixture(scope="module")
def site(hour):
    with browser() as chromium, served(hour) as url:
        yield chromium, url


@pytest.fixture
def tab(site):
    tab = Tab(*site)
    yield tab
    tab.page.close()


def test_every_page_opens_without_an_error_or_a_request_elsewhere(tab):
    asked_for = []
    tab.page.on("request", lambda request: asked_for.append(request.url))
    tab.open()
    for path, (page, view) in views_for(is_admin=True).items():
        tab.go_to(page.title if view == page.views[0] else view.tab)
        assert tab.page.url == f"{tab.url}/{path}"
        assert tab.page.get_by_role("heading", level=1).count() == 1
        assert not tab.errors, path
        assert not tab.page.locator("img[src='x']").count(), path
    assert not tab.outside_requests
    assert f"{tab.url}/x" not in asked_for


def test_a_name_stays_text_in_charts_tables_and_downloads(tab):
    tab.open("overview")
    assert not tab.page.get_by_text("Page not found").count()
    assert SLY in tab.page.locator(".ytick").all_text_contents()
    assert SLY in tab.page.get_by_role("cell").all_inner_texts()
    rows = csv.DictReader(io.StringIO(tab.open("prewarms").download("Download CSV").decode()))
    assert [(row["team"], float(row["miss_cost"])) for row in rows] == [(SLY, 0.6), ("Search", 0)]


def test_filters_stay_in_the_url_from_page_to_page(tab):
    tab.open("idle?team=ml")
    assert not tab.go_to("Data").page.get_by_test_id("stMultiSelect").first.is_visible()
    assert tab.go_to("Overview").page.url.endswith("?team=ml")
    assert "$1.45" in tab.text
