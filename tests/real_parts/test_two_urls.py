"""From an empty home and two URLs to figures, advice and an alert, with `serve` as the only command.

The bill is a stand-in's and the metrics are a real Prometheus'. The data is synthetic and ends at the real time.
"""

import re
import time
from datetime import timedelta

from ingest.remote.source import finished_until
from models.core.settings import Settings
from tests.alerts.receivers import Webhook, listening
from tests.settings.admin import Admin
from tests.support.browser import browser, served
from tests.support.build import HOUR, NOON
from tests.support.opencost_server import OpenCostServer, container, idle_row, stamp
from tests.telemetry.autoscaled import Replica, open_metrics
from tests.telemetry.prometheus_server import backfill, serving

HOURS = 6 * 24 + 2
"""It touches seven days, even without the last hour."""
MINUTE = timedelta(minutes=1)


def eventually(has_happened):
    deadline = time.monotonic() + 900  # a pull yields to all else
    while not has_happened():
        assert time.monotonic() < deadline
        time.sleep(3)


def test_two_urls_are_enough(home, tmp_path):
    end = finished_until(Settings())
    start, last = end - HOURS * HOUR, (end - NOON) // MINUTE
    # At 3 an hour, one replica stands by throughout, and another comes for 20 minutes and serves nothing.
    standby = Replica("chat", "aaaaa", last - HOURS * 60, last, loading=0)
    unused = Replica("search", "bbbbb", last - 290, last - 270)
    backfill(tmp_path, open_metrics([*standby.series(with_state=False), *unused.series(with_state=False)]))
    billed_until = [end - HOUR]

    def bill(hour):
        if not start <= hour < billed_until[0]:
            return []
        rows = [container(hour, standby.name, properties={"controller": "chat"}), idle_row(hour, 1)]
        if hour == end - 5 * HOUR:
            life = {"start": stamp(hour + 10 * MINUTE), "end": stamp(hour + 30 * MINUTE), "gpuHours": 1 / 3}
            rows.append(container(hour, unused.name, 1, properties={"controller": "search"}) | life)
        return rows

    def figures(hours):
        amounts = {"Spend": 4 * hours + 1, "Unreserved idle": hours, "Warm hold": 3 * hours, "Wrong pre-warms": 1}
        return {f"{label}: ${amount:.2f}" for label, amount in amounts.items()}

    def shown():
        return {f"{label}: {value}" for label, value in admin.visit("overview").figures.items()}

    with (
        OpenCostServer() as opencost,
        serving(tmp_path) as prometheus,
        listening(hook := Webhook()) as receiver,
        browser() as chromium,
    ):
        opencost.rows, opencost.assets = bill, lambda hour: []
        with served(home, "--opencost", opencost.url, "--prometheus", prometheus, "--every", "20s", pulls=True) as url:
            admin = Admin(chromium, url, home).open()
            eventually(lambda: "Spend" in admin.figures)  # with no reload
            eventually(lambda: (home.path / "pulls/prometheus.json").read_text().count("refill_after"))
            assert figures(HOURS - 1) <= shown()
            assert "Switch off chat" in admin.words

            billed_until[0] = end
            eventually(lambda: figures(HOURS) <= shown())
            assert re.search("Last pull.*Next pull", admin.visit("data").words) and "failed" not in admin.words

            admin.visit("channels").type("Channel", "ops")
            admin.type("Address", f"json://{receiver}/").review()
            admin.save().go_to("Teams").choose("Team", "ml").type("Monthly budget, USD", "1").review()
            admin.save()
            eventually(lambda: len(hook.received) >= 2)
            sent = {one["title"]: one["message"] for one in hook.received}
            assert sorted(sent) == ["Idle GPUs: chat", "Over budget: ml"] and "Team: ml" in sent["Idle GPUs: chat"]
            admin.page.goto(re.search(rf"{url}/alerts\?alert=[\w-]+", sent["Over budget: ml"])[0])
            assert "over its budget of $1.00" in admin.settle().words
            assert not admin.errors and not admin.outside_requests
