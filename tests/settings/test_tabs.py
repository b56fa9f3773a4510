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
    page.radio("policy 0 idle").set_value("even")
    said = press(page, "Review")
    # The idle 4 went 3 to 1, and goes 2 to 2.
    assert "| web | $3.00 | $4.00 | $1.00 |" in said and "| ml | $9.00 | $8.00 | -$1.00 |" in said
    press(page, "Save")
    assert written(home) == {"policy": {"idle": "even"}} and costs(home, "team") == {"ml": 8, "web": 4}


def test_a_read_only_file_keeps_no_secret_and_asks_for_a_variable(home):
    configure(home, "")
    home.settings_file.chmod(0o444)
    page = open_page(home, "channels")
    named(page.text_input, "Channel").set_value("finops").run()
    named(page.text_input, "Address").set_value("slack://a/b/c")
    assert "is not kept" in press(page, "Review") and not home.secrets_file.exists()
    assert 'url_env = "NAME_OF_ITS_VARIABLE"' in page.code[0].value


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
