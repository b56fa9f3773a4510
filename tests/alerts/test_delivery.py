"""`notify`, to receivers on loopback. The bill's last three days have an alert for ads and two for care."""

import html
import io
import json
import logging
import signal
import subprocess
import sys
import zipfile
from datetime import date, datetime

import pytest
import requests
from apprise.plugins.slack import NotifySlack

from app.delivery.by_apprise import AppriseSender
from app.delivery.message import Message
from models.operations import closing
from tests.alerts.company import DAYS, ODD_NAME, SETTINGS, counts, running
from tests.alerts.receivers import Slack, Teams, Webhook, alertmanager, listening, self_signed, smtp_server, wait_until
from tests.support.browser import ROOT, free_port
from tests.support.build import configure, load
from tests.support.pages import open_page

SECRET = "Hush7Token"


@pytest.fixture
def channels(own_copy, monkeypatch):
    """channels(name=(url, "more settings"))"""

    def set_up(**by_name):
        tables = [f'[notify.{name}]\nurl_env = "URL_{name.upper()}"\n{more}\n' for name, (_, more) in by_name.items()]
        configure(own_copy, SETTINGS + "".join(tables))
        for name, (url, _) in by_name.items():
            monkeypatch.setenv(f"URL_{name.upper()}", url)

    return set_up


@pytest.fixture
def hook():
    webhook = Webhook()
    with listening(webhook) as address:
        webhook.url = f"json://{address}/{SECRET}?retry=0"
        yield webhook


def subjects(payloads):
    return sorted(payload["message"].partition(":")[0] for payload in payloads)


def test_each_recent_alert_is_sent_once_to_those_who_may_see_it(goodspend, channels, hook):
    with smtp_server() as (mail_to, inbox):
        channels(
            all=(hook.url, ""),
            ads=(mail_to("ads@example.com"), 'teams = [" ADS"]'),
            money=(mail_to("cfo@example.com"), 'kinds = ["over_budget"]'),
        )
        assert [row["status"] for row in goodspend.json("notify", "--dry-run")] == ["would send"] * 5
        assert not inbox and not hook.received
        goodspend("notify")
        assert "Nothing new" in goodspend("notify").err
    assert subjects(hook.received) == [ODD_NAME, "agent", "care"]
    assert "https://goodspend.example.com/alerts?alert=2026" in hook.received[0]["message"]
    to_ads, to_finance = inbox
    assert (to_ads["To"], to_ads["Subject"], to_finance["Subject"]) == (
        "ads@example.com",
        "Spend jumped",
        "Over budget: care",
    )
    assert to_ads.get_content_type() == "text/plain" and to_ads.get_content().startswith(f"{ODD_NAME}: $80.00 on")
    assert [row["status"] for row in goodspend.json("notify", "--log")] == ["sent"] * 5


def test_a_budget_set_after_it_was_exceeded_is_sent_with_its_team(own_copy, goodspend, channels, hook):
    channels(lab=(hook.url, 'teams = ["lab"]'))
    goodspend("notify")
    assert not hook.received  # its older alerts came with the first load
    with own_copy.settings_file.open("a") as file:
        file.write("[teams.lab]\nmonthly_budget = 100\n")
    [sent] = goodspend.json("notify")  # not November's too, nor the older alerts, which were all found again
    assert (sent["day"], sent["title"]) == ("2026-12-01", "Over budget: lab")
    assert "\nTeam: lab" in hook.received[0]["message"]


def test_an_alert_that_late_data_reveals_is_sent(own_copy, goodspend, channels, hook):
    channels(lab=(hook.url, 'teams = ["lab"]'))
    load(own_copy, outcomes=counts("weekly", 0, pass_=1))  # a build that finds nothing new
    assert goodspend.json("notify") == []
    late = [running("split", "lab", 28, 900, replica=1, cluster="late")]
    load(own_copy, allocations=late + [running("split", "lab", day, 1, cluster="late") for day in range(DAYS)])
    assert [(row["day"], row["title"]) for row in goodspend.json("notify")] == [("2026-11-30", "Spend jumped: split")]


def test_a_failed_message_is_retried_even_when_its_alert_is_old(own_copy, goodspend, channels, hook, caplog):
    caplog.set_level(logging.DEBUG)
    channels(all=(f"{hook.url}&optional=yes", 'teams = ["care"]'))
    hook.refusals = [500, 500]
    failed = goodspend("notify", code=1)
    assert "all: JSON answered 500" in failed.err
    load(own_copy, allocations=[running("agent", "care", day, 300) for day in range(DAYS, DAYS + 5)])
    goodspend("notify")
    assert subjects(hook.received) == ["agent", "care"]
    stored = b"".join(file.read_bytes() for file in own_copy.path.rglob("*") if file.is_file())
    assert SECRET not in failed.out + failed.err + caplog.text and SECRET.encode() not in stored


def test_a_kill_between_sending_and_recording_repeats_one_and_loses_none(own_copy, goodspend, channels):
    class Fatal(Webhook):
        def answer(self, body):
            status = super().answer(body)
            if len(self.received) == 2:
                sender.kill()
                sender.wait()
            return status

    with listening(hook := Fatal()) as address:
        channels(all=(f"json://{address}/", ""))
        sender = subprocess.Popen([sys.executable, "-m", "app", "--home", own_copy.path, "notify"], cwd=ROOT)
        assert sender.wait(120) == -signal.SIGKILL
        goodspend("notify")
    first, second, repeated, third = hook.received
    assert second == repeated and subjects([first, second, third]) == [ODD_NAME, "agent", "care"]


def test_what_an_admin_has_seen_or_muted_is_not_sent(goodspend, channels, hook):
    channels(all=(hook.url, ""))
    ids = {row["service"]: row["id"] for row in goodspend.json("alerts")}
    goodspend("alerts", "acknowledge", ids["agent"])
    goodspend("alerts", "mute", ids[ODD_NAME])
    goodspend("notify")
    assert subjects(hook.received) == ["care"]


def test_slack_gets_names_as_text_and_a_rate_limited_post_is_retried(goodspend, channels, monkeypatch):
    with listening(slack := Slack()) as address:
        monkeypatch.setattr(NotifySlack, "webhook_url", f"http://{address}/services")
        channels(chat=(f"slack://T1/B2/{SECRET}?wait=1", 'teams = ["ads", "lab"]\ndigest = true'))
        slack.refusals = [429]
        goodspend("notify")
    assert slack.statuses[0] == 429 and 400 not in slack.statuses and len(slack.received) == 3
    _, section, link = slack.received[0]["attachments"][0]["blocks"]
    assert section["text"]["type"] == "plain_text" and section["text"]["text"].startswith(html.escape(ODD_NAME))
    assert link["elements"][0]["text"].startswith("<https://goodspend.example.com/alerts?alert=")
    assert "<!channel>" not in json.dumps(slack.received)


def test_a_message_too_long_for_slack_comes_whole_in_parts(monkeypatch):
    lines = [f"service {number} & its figure <here>" for number in range(120)]
    with listening(slack := Slack()) as address:
        monkeypatch.setattr(NotifySlack, "webhook_url", f"http://{address}/services")
        message = Message("digest", "key", date(2026, 12, 6), None, "A week", "\n".join(lines), "http://localhost/")
        AppriseSender(f"slack://T1/B2/{SECRET}?wait=1", "URL").send(message)
    parts = [payload["attachments"][0]["blocks"][1]["text"]["text"] for payload in slack.received]
    assert len(parts) > 1 and "".join(html.unescape("".join(parts)).split()) == "".join("".join(lines).split())


def test_teams_gets_names_in_a_field_that_reads_no_markup(goodspend, channels, monkeypatch, tmp_path):
    certificate = self_signed(tmp_path)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    with listening(teams := Teams(), certificate) as address:
        channels(chat=(f"workflows://{address}/flow/{SECRET}?wait=0.1&retry=1", 'teams = ["ads"]'))
        teams.refusals = [429, 429, 429]
        refused = goodspend("notify", code=1).err
        goodspend("notify")
    assert "answered 429" in refused and SECRET not in refused and teams.statuses == [429, 429, 429, 202]
    card = teams.received[0]["attachments"][0]["content"]
    [run] = card["body"][1]["inlines"]
    assert run["type"] == "TextRun" and run["text"].startswith(f"{ODD_NAME}: $80.00")
    assert "entities" not in card["msteams"] and "/alerts?alert=" in card["actions"][0]["url"]


def test_a_real_alertmanager_takes_alerts_and_routes_them(goodspend, channels, tmp_path):
    with listening(pager := Webhook()) as receiver, alertmanager(tmp_path, receiver) as url:
        channels(pager=(url, 'type = "alertmanager"'))
        goodspend("notify")
        held = requests.get(f"{url}/api/v2/alerts", timeout=30).json()
        wait_until(lambda: len(pager.received) == 3)
    [agent] = [alert for alert in held if alert["labels"].get("service") == "agent"]
    assert (agent["labels"]["alertname"], agent["labels"]["team"]) == ("GoodspendUnitCostJump", "care")
    assert "a third replica" in agent["annotations"]["description"]
    assert (datetime.fromisoformat(agent["endsAt"]) - datetime.fromisoformat(agent["startsAt"])).days == 1
    assert ODD_NAME in [message["commonLabels"].get("service") for message in pager.received]


def test_a_test_says_what_is_wrong_with_each_channel_and_quotes_no_secret(goodspend, channels, hook, monkeypatch):
    nobody = f"127.0.0.1:{free_port()}"
    channels(
        good=(hook.url, ""),
        unset=("", ""),
        garbled=(f"nonsense://{SECRET}", ""),
        mail=(f"mailto://me:{SECRET}@{nobody}?from=a@example.com&to=b@example.com&retry=0", ""),
        pager=(f"http://me:{SECRET}@{nobody}", 'type = "alertmanager"'),
    )
    said = goodspend("notify", "--test", code=1)
    for words in ("URL_UNSET", "URL_GARBLED does not hold", "mail: E-Mail could not be", "Alertmanager could not be"):
        assert words in said.err
    assert SECRET not in said.out + said.err
    goodspend("notify", "--test", "good")
    assert [payload["title"] for payload in hook.received] == ["A test from Goodspend"] * 2
    assert "The channels are: good" in goodspend("notify", "nowhere", code=1).err


def test_a_digest_is_a_teams_own_week_and_comes_once(goodspend, channels, hook):
    channels(care=(hook.url, 'teams = ["care"]\nkinds = []\ndigest = true'))
    goodspend("notify")
    goodspend("notify")
    [digest] = hook.received
    spend, budget, outcomes, advice = digest["message"].splitlines()[:4]
    assert digest["title"] == "GPU spend in the week to 6 Dec: care"
    assert spend == "care spent $1,700 from Monday to Sunday, after $1,400 the week before."
    assert budget.startswith("December: $6,500 so far, heading for") and "a budget of $7,000" in budget
    assert outcomes == "agent: $2.43 per verified outcome." and advice.startswith("One thing to change:")
    assert not [name for name in ("pilot", "guess", "grader", "pool") if name in digest["message"]]


def test_each_team_is_sent_its_own_statement_once(own_copy, goodspend, channels, hook, tmp_path):
    def sending(*flags):
        rows = goodspend.json("notify", "--statements", "2026-11", *flags)
        return {(row["team"], row["channel"]): row["status"] for row in rows}

    with smtp_server() as (mail_to, inbox):
        channels(care=(mail_to("care@example.com"), 'teams = ["care"]'), admins=(hook.url, ""))
        assert "is not closed" in goodspend("notify", "--statements", "2026-11", code=1).err
        closing.close(own_copy, "2026-11", force=True)
        nobody = {(team, ""): "no channel" for team in ("ads", "lab", "platform", "sales")}
        assert sending("--dry-run") == {("care", "care"): "would send"} | nobody and not inbox
        assert sending() == {("care", "care"): "sent"} | nobody
        assert sending() == {("care", "care"): "sent before"} | nobody and len(inbox) == 1
        assert sending("--again")["care", "care"] == "sent" and len(inbox) == 2 and not hook.received
    assert "care is charged 5,800.00 USD for November 2026." in inbox[0].get_body().get_content()
    workbook, lines = (part.get_payload(decode=True) for part in inbox[0].iter_attachments())
    goodspend("chargeback", "2026-11", "--team", "care", "--detail", "-o", tmp_path / "own.csv")
    assert lines == (tmp_path / "own.csv").read_bytes()
    with zipfile.ZipFile(io.BytesIO(workbook)) as sheets:
        text = b"".join(map(sheets.read, sheets.namelist()))
    assert b"agent" in text and b"grader" not in text and b"sales" not in text
    assert [row["what"] for row in goodspend.json("notify", "--log")] == ["statement"] * 2


def test_a_pull_notifies_and_fails_if_delivery_fails(own_copy, goodspend, channels, hook, tmp_path):
    channels(ads=(hook.url, 'teams = ["ads"]'))
    (tmp_path / "drop").mkdir()
    with own_copy.settings_file.open("a") as file:
        file.write(f'[sources.drop]\ntype = "folder"\nkind = "outcomes"\npath = "{tmp_path / "drop"}"\n')
    hook.refusals = [503]
    assert "answered 503" in goodspend("pull", code=1).err
    assert [row["source"] for row in goodspend.json("pull")] == ["drop"]
    assert subjects(hook.received) == [ODD_NAME]


def test_pull_now_sends_too(own_copy, channels, hook):
    channels(ads=(hook.url, 'teams = ["ads"]'))
    (own_copy.path / "drop").mkdir()
    with own_copy.settings_file.open("a") as file:
        file.write('[sources.drop]\ntype = "folder"\nkind = "outcomes"\npath = "drop"\n')
    page = open_page(own_copy, "settings")
    next(button for button in page.button if button.label == "Pull now").click().run()
    assert subjects(hook.received) == [ODD_NAME]
