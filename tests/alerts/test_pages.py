from models.operations import closing
from tests.alerts.company import ODD_NAME, SETTINGS
from tests.alerts.receivers import Webhook, listening
from tests.support.browser import Tab, browser, served
from tests.support.build import configure
from tests.support.pages import open_page


def test_an_alert_leads_to_its_cause_in_one_click_and_can_be_acknowledged(own_copy):
    with served(own_copy) as url, browser() as chromium:
        tab = Tab(chromium, url).open()
        assert ODD_NAME in tab.text and "a third replica" in tab.text
        tab.page.locator("a[href*='alert=20261204']").click()
        assert "What changed" in tab.settle().text and "Standby" in tab.text
        tab.page.get_by_role("button", name="Acknowledge").click()
        tab.page.get_by_text("Acknowledged by").wait_for()
        assert "a third replica" not in tab.open().text and ODD_NAME in tab.text
        assert "no alert 20261204-0" in tab.open("alerts?alert=20261204-0").text and not tab.outside_requests


def test_a_button_sends_the_statements_and_a_dry_run_does_not(own_copy, monkeypatch):
    def press(label):
        next(button for button in page.button if button.label == label).click().run()
        return page.dataframe[0].value.iloc[0].to_dict()

    with listening(hook := Webhook()) as address:
        configure(own_copy, SETTINGS + '[notify.care]\nurl_env = "URL_CARE"\nteams = ["care"]')
        monkeypatch.setenv("URL_CARE", f"json://{address}/")
        closing.close(own_copy, "2026-11", force=True)
        page = open_page(own_copy, "month_end", month="2026-11")
        assert "would send" in press("Show who would get what").values() and not hook.received
        assert "sent" in press("Send").values()
    [message] = hook.received
    assert message["message"].startswith("care is charged 5,800.00 USD") and len(message["attachments"]) == 2
