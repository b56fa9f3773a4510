"""A message arrives once, or its failure says why. The receivers are stand-ins on loopback."""

import json
import time
from datetime import date
from urllib.parse import parse_qsl, quote, urlsplit

import pytest
from apprise.plugins.slack import NotifySlack

from app.delivery.message import Message
from app.delivery.post import post
from models.core.settings.alerts import Channel
from tests.alerts.receivers import Slack, Teams, Webhook, listening, self_signed
from tests.support.build import load, pod

SECRET = "Hush7Token"


@pytest.fixture
def send(home, monkeypatch):
    """Posts that many alerts, and gives the status and the error of each."""
    load(home, allocations=[pod()])

    def sending(url, count=1, text="rose", **channel):
        monkeypatch.setenv("CHANNEL_URL", url)
        link = "http://localhost/alerts?alert="
        messages = [
            Message("alert", str(n), date(2026, 11, 2), None, "Spend jumped", f"<{n}> {text}", f"{link}{n}")
            for n in range(count)
        ]
        rows = post(home, "chat", Channel(url_env="CHANNEL_URL", **channel), messages, dry_run=False)
        assert SECRET not in str(rows)
        return [(row["status"], row["error"]) for row in rows]

    return sending


@pytest.fixture
def teams(monkeypatch, tmp_path):
    certificate = self_signed(tmp_path)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    with listening(teams := Teams(), certificate) as teams.address:
        yield teams


@pytest.fixture
def slack(monkeypatch):
    with listening(slack := Slack()) as address:
        monkeypatch.setattr(NotifySlack, "webhook_url", f"http://{address}/services")
        monkeypatch.setattr(NotifySlack, "api_url", f"http://{address}/api/{{}}")
        yield slack


class Slow(Webhook):
    accepted = 202

    def __init__(self, seconds):
        super().__init__()
        self.seconds = seconds

    def answer(self, body):
        status = super().answer(body)
        time.sleep(self.seconds)
        return status


def test_a_receiver_that_takes_six_seconds_gets_one_copy(send):
    with listening(hook := Slow(6)) as address:
        assert send(f"json://{address}/{SECRET}") == [("sent", None)]
    assert len(hook.received) == 1


def test_a_post_without_an_answer_is_not_repeated(send):
    with listening(hook := Slow(1)) as address:
        [(status, error)] = send(f"json://{address}/{SECRET}?rto=0.3&wait=0")
    assert status == "failed" and "may have arrived" in error and len(hook.received) == 1


@pytest.mark.parametrize(("scheme", "kind"), [("json", "apprise"), ("http", "alertmanager")])
@pytest.mark.parametrize(
    ("retry_after", "waits", "statuses"),
    [("15", [15], [429, 200, 200]), ("600", [], [429]), ("Fri, 01 Jan 2100 00:00:00 GMT", [], [429])],
)
def test_retry_after_is_waited_for_or_left_to_the_next_run(
    send, monkeypatch, scheme, kind, retry_after, waits, statuses
):
    slept, sleep = [], time.sleep
    monkeypatch.setattr(time, "sleep", lambda seconds: slept.append(seconds) if seconds > 0.4 else sleep(seconds))
    with listening(hook := Webhook()) as address:
        hook.refusals, hook.retry_after = [429], retry_after
        rows = send(f"{scheme}://{address}/{SECRET}", 2, type=kind)
    assert (slept, hook.statuses) == (waits, statuses)
    assert all(error is None if waits else "answered 429" in error for _, error in rows)


def test_a_permanent_error_is_not_retried(send):
    with listening(hook := Webhook()) as address:
        hook.refusals = [404]
        [(_, error)] = send(f"json://{address}/{SECRET}")
    assert hook.statuses == [404] and "still exists" in error


@pytest.mark.parametrize(("text", "posts"), [("rose", 1), ("é" * 300, 5)])
def test_29_alerts_reach_teams_in_few_posts(send, teams, text, posts):
    assert send(f"workflows://{teams.address}/flow/{SECRET}", 29, text) == [("sent", None)] * 29
    cards = [payload["attachments"][0]["content"] for payload in teams.received]
    shown = "".join(card["body"][1]["inlines"][0]["text"] for card in cards)
    assert [shown.count(f"<{n}> {text}") for n in range(29)] == [1] * 29
    assert len(cards) == posts and cards[0]["actions"][0]["url"] == "http://localhost/alerts"


@pytest.mark.parametrize("scheme", ["workflows", "https"])
@pytest.mark.parametrize("prefix", ["", "/powerautomate/automations/direct", "/powerautomate/automations/direct/cu/12"])
def test_a_flows_address_works_as_copied(send, teams, scheme, prefix):
    path = f"{prefix}/workflows/0a1b2c/triggers/manual/paths/invoke"
    query = f"api-version=1&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig={SECRET}"
    assert send(f"{scheme}://{teams.address}{path}?{query}") == [("sent", None)]
    [asked] = map(urlsplit, teams.paths)
    assert (asked.path, dict(parse_qsl(asked.query))) == (path, dict(parse_qsl(query)))


@pytest.mark.parametrize("name", ["a" * 33, "a" * 80, "kosten-übersicht"])
def test_any_slack_channel_name_is_posted_to(send, slack, name):
    slack.body_for = lambda _: json.dumps({"ok": True, "channel": "C1"})
    assert send(f"slack://xoxb-1-{SECRET}/{quote(name)}") == [("sent", None)]
    assert [payload["channel"] for payload in slack.received] == [f"#{name}"]


@pytest.mark.parametrize(
    ("url", "status", "body", "told"),
    [
        (f"xoxb-1-{SECRET}/gpu", 200, '{"ok": false, "error": "not_in_channel"}', "not_in_channel. Invite the app"),
        (f"xoxb-1-{SECRET}/gpu", 200, '{"ok": false, "error": "is_archived"}', "is_archived. Unarchive"),
        (f"T1/B2/{SECRET}", 410, "channel_is_archived", "channel_is_archived. Unarchive"),
        (f"T1/B2/{SECRET}", 403, f"no to {SECRET}", "403. Check the URL's token"),
    ],
)
def test_slacks_reason_is_given_with_its_fix(send, slack, url, status, body, told):
    slack.refusals, slack.body_for = [status], lambda _: body
    [(_, error)] = send(f"slack://{url}")
    assert error.startswith(f"Slack answered {told}") and slack.statuses == [status]
