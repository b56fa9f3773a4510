"""Every page, as a member, after an admin has warmed the caches."""

import pytest

from app.dashboard import sign_in
from app.dashboard.navigation import views_for
from models.operations.access import Person
from tests.access.company import PROXY, ROLES, SECRET, TEAMS, leaks
from tests.support.build import configure
from tests.support.pages import open_page, words

MEMBERS_VIEWS = list(views_for(is_admin=False))


@pytest.fixture
def sign_in_as(company, monkeypatch):
    configure(company, TEAMS + ROLES + PROXY)
    monkeypatch.setenv("GOODSPEND_PROXY_SECRET", SECRET)
    monkeypatch.setattr(sign_in, "required", sign_in.SignIn.of(company.settings().access.proxy))
    return lambda email: monkeypatch.setattr(sign_in.SignIn, "person", lambda *_: email and Person(email, email))


def everything_sent(page):
    """Tables, charts, choices and text."""
    tables = [element.value.to_csv() for element in (*page.dataframe, *page.table)]
    return "\n".join([*tables, *(str(getattr(element, "proto", "")) for element in (*page.main, *page.sidebar))])


@pytest.mark.parametrize("view", MEMBERS_VIEWS)
def test_a_page_shows_a_member_nothing_of_other_teams(company, sign_in_as, view):
    sign_in_as("ada@example.com")
    assert leaks(everything_sent(open_page(company, view)))
    sign_in_as("cara@example.com")
    page = open_page(company, view)
    assert page.title and not page.error and not leaks(everything_sent(page))


@pytest.mark.parametrize("view", ["settings", "team_settings", "prices", "history"])
def test_a_member_who_asks_for_the_settings_gets_their_team(company, sign_in_as, view):
    sign_in_as("cara@example.com")
    page = open_page(company, view)
    assert page.title[0].value != "Settings" and not [one for one in page.button if "Review" in one.label]


@pytest.mark.parametrize(
    ("email", "settings", "told"),
    [
        (None, TEAMS + ROLES + PROXY, "Sign in"),
        ("stranger@example.com", TEAMS + ROLES + PROXY, "no access"),
        ("ada@example.com", "", "no access"),
        ("ada@example.com", TEAMS + ROLES + PROXY + "[teams.growth]", "unavailable"),
    ],
    ids=["nobody", "a stranger", "sign-in taken out", "broken settings"],
)
def test_anyone_else_sees_nothing(company, sign_in_as, email, settings, told):
    sign_in_as(email)
    configure(company, settings)
    page = open_page(company)
    assert told in words(page) and not page.metric and not leaks(everything_sent(page))


def test_sign_in_that_is_set_up_while_running_needs_a_restart(company):
    configure(company, TEAMS + ROLES + PROXY)
    page = open_page(company)
    assert "Restart" in words(page) and not page.metric
