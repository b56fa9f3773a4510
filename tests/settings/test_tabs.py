"""The tabs of Settings that the journeys in Chromium do not pass through."""

import tomllib

from tests.support.build import configure, costs, idle, load, pod
from tests.support.opencost_server import OpenCostServer
from tests.support.pages import open_page, plain, words


def named(widgets, label):
    return next(one for one in widgets if plain(one.label).strip("*") == label)


def press(page, label):
    return words(named(page.button, label).click().run())


def written(home):
    return tomllib.loads(home.settings_file.read_text())


def test_a_policy_shows_whose_money_moves(home):
    load(home, allocations=[pod("a-0", 6), pod("b-0", 2, labels='{"team": "web"}'), idle(4)])
    page = open_page(home, "policies")
    page.radio("setting 0 policy standby idle").set_value("even")
    said = press(page, "Review")
    # The idle 4 went 3 to 1, and goes 2 to 2.
    assert "| web | $3.00 | $4.00 | $1.00 |" in said and "| ml | $9.00 | $8.00 | -$1.00 |" in said
    press(page, "Save")
    assert written(home) == {"policy": {"idle": "even"}} and costs(home, "team") == {"ml": 8, "web": 4}


def test_a_channel_names_the_variable_that_holds_its_address(home):
    page = open_page(home, "channels")
    named(page.text_input, "Channel").set_value("finops").run()
    named(page.text_input, "Variable with its address").set_value("slack://a/b/c")
    assert "Variable with its address: give the name of an environment variable" in press(page, "Review")
    named(page.text_input, "Variable with its address").set_value("GOODSPEND_TEST_UNSET")
    press(page, "Review")
    press(page, "Save")
    assert written(home) == {"notify": {"finops": {"url_env": "GOODSPEND_TEST_UNSET"}}}


def test_a_source_is_tested_before_it_is_saved_unless_the_file_is_read_only(home):
    with OpenCostServer() as server:
        configure(home, f'[opencost]\nurl = "{server.url}"\n')
        home.settings_file.chmod(0o444)
        page = open_page(home, "settings")
        named(page.selectbox, "Source").set_value("Change opencost").run()
        named(page.text_input, "Cluster").set_value("eu")
        said = press(page, "Review")
        assert "billed twice" in said and page.code[0].value == 'cluster = "eu"' and not server.asked

        home.settings_file.chmod(0o644)
        assert "Found" in press(page, "Review") and server.asked
        press(page, "Save")
    assert written(home) == {"opencost": {"url": server.url, "cluster": "eu"}}
