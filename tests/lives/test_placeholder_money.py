"""A service runs on a priced and an unpriced cluster. No page, report, gauge or digest may show the second's money.

OpenCost has that cluster's GPUs at billions an hour, so any figure that includes them stands out.
"""

import re
import shutil
from datetime import date

import pytest

from app.api.metrics import exposition
from app.dashboard.navigation import views_for
from app.delivery.digest import digest_of
from app.reports import REPORTS
from models.core.errors import Refused
from models.core.home import Home
from models.operations import deciding, writer
from models.operations.current import open_snapshot
from models.operations.previews import consequences
from models.planning.decisions import Advice
from tests.support.build import HOUR, at, batch, configure, hold, idle, load, pod, request
from tests.support.cli import Goodspend
from tests.support.pages import open_page, words

PLACEHOLDER, DAYS = 7e9, range(14)
CHOICES = {"service": {"name": "llm"}, "outcomes": {"rows": "Single tasks"}}
GROUPINGS = {
    "outcomes": [None, "day", "task_type", "result", "uncovered"],
    "prewarms": ["team", "payer", "miss", "unused_pod"],
    "warm_hold": ["workload", "gpu_model", "hour"],
}
REQUIRED = {"month": "2026-11", "team": "ml", "workload": "unset/ml/llm", "service": "llm", "gain": 10}


def company(path, unpriced_days):
    rows = {kind: [] for kind in ("allocations", "assets", "requests", "holds", "outcomes")}
    for day in DAYS:
        window = {"window": at(hours=-12, days=day), "length": 24 * HOUR}
        for cluster, name in (("set", "llm-0"), ("unset", "llm-1")):
            cost = 24 * (PLACEHOLDER if cluster == "unset" and day in unpriced_days else 2.0)
            billed = {"cluster": cluster, **window}
            served = pod(name, cost, **billed)
            stray = pod(f"stray-{cluster}-0", cost, labels="{}", namespace="lab", **billed)
            rows["allocations"] += [served, stray, idle(4 * cost, **billed)]
            node = {key: served[key] for key in ("window_start", "window_end", "cluster", "node")}
            cards = {"provider": "custom", "gpu_model": "L4", "gpu_count": 6, "gpu_hours": 6 * 24, "gpu_cost": 6 * cost}
            rows["assets"].append(node | cards)
            task = {"task_id": f"{cluster}-{day}", "customer": "acme"}
            call = {"step": "plan", "session_id": task["task_id"], "input_tokens": 9000, "output_tokens": 1000, **task}
            rows["requests"].append(request(at(0, days=day), at(30, days=day), name, **call))
            rows["holds"] += [
                hold("session", at(0, days=day), at(60, days=day), name, session_id=task["task_id"]),
                hold("prewarm", at(90, days=day), at(120, days=day), name, team="ml", result="expired"),
                hold("load", at(-20, days=day), at(-10, days=day), name),
            ]
            if day > 3:  # the first days' cost is left out of the cost per outcome
                rows["outcomes"].append({"service": "llm", "finished_at": at(40, days=day), "verdict": "pass", **task})
    configure(home := Home(path), '[teams.ml]\nmonthly_budget = 100\n[opencost]\nurl = "http://opencost.invalid"\n')
    rows["invoices"] = [{"month": "2026-11", "cluster": "unset", "item": "hardware", "amount": 5000}]
    load(home, **rows, reservations=[{"starts": date(2026, 11, 1), "team": "ml", "gpus": 8.0}])
    return home


@pytest.fixture(scope="module")
def unpriced(tmp_path_factory):
    return company(tmp_path_factory.mktemp("unpriced"), DAYS)


@pytest.fixture(scope="module")
def priced_lately(tmp_path_factory):
    """The last week has a price, and the one before it has none."""
    return company(tmp_path_factory.mktemp("priced_lately"), range(7))


def leaks(text):
    """Each number of ten million or more, with the words before it. The price itself may be named, to be corrected."""
    numbers = re.finditer(r"(?<![\w.,-])-?(\d[\d,]*)(?![\w-])", text.replace(f"{PLACEHOLDER:.0f}.0", ""))
    return [one.string[: one.end()][-80:] for one in numbers if int(one[1].replace(",", "")) >= 1e7]


def shown(page):
    tables = [one.value.to_csv(sep=" ") for one in (*page.dataframe, *page.table)]
    charts = [amount for one in page.get("plotly_chart") for amount in re.findall(r"\$[\d,]+", one.proto.spec)]
    fields = [f"{one.label} {one.value}" for one in (*page.metric, *page.text_input)]
    links = [one.label for one in page.get("page_link")]
    return "\n".join([words(page), *tables, *charts, *fields, *links]).replace("\\", "")


@pytest.mark.parametrize("view", views_for(is_admin=True))
def test_no_page_shows_it(unpriced, view):
    assert not leaks(shown(open_page(unpriced, view, **CHOICES.get(view, {}))))


@pytest.mark.parametrize("view", views_for(is_admin=True))
def test_no_page_compares_with_it(priced_lately, view):
    page = open_page(priced_lately, view, period="Last 7 days", **CHOICES.get(view, {}))
    assert not leaks(shown(page))
    assert not [one.label for one in page.metric if one.delta]


@pytest.mark.parametrize("name", REPORTS)
@pytest.mark.parametrize("clusters", [None, ["set"]])
def test_no_report_shows_it(unpriced, name, clusters):
    report, snapshot = REPORTS[name], open_snapshot(unpriced)
    for by in GROUPINGS.get(name, [None]):
        given = REQUIRED | {"clusters": clusters} | ({"by": by} if by else {})
        arguments = report.parse({key: given.get(key, default) for key, _, default, _ in report.parameters()})
        try:
            result = report.function(snapshot, **arguments)
        except Refused as refusal:
            assert "goodspend prices" in str(refusal) or name == "schedule"  # there are no jobs
        else:
            assert not leaks("\n".join([result.export("json").decode(), *result.notes]))


def test_steps_and_reservations_keep_their_counts_and_get_their_money_with_a_price(unpriced, tmp_path):
    goodspend = Goodspend(Home(shutil.copytree(unpriced.path, tmp_path / "home")))

    def figures():
        ten_days = ("--from", "2026-11-03", "--to", "2026-11-12")
        [step], [reserved] = (goodspend.json("report", name, *ten_days) for name in ("steps", "reservations"))
        return step["count"], step["cost"], reserved["unused_gpu_hours"], reserved["unused_cost"]

    calls, unused_hours = 2 * 10, (8 - 2) * 24 * 10
    assert figures() == (calls, None, unused_hours, None)
    assert "GPUs of unset" in goodspend("report", "steps").err
    goodspend("prices", "--set", "L4=2")
    assert figures() == pytest.approx((calls, calls * 0.5 * 2, unused_hours, unused_hours * 2))


def test_no_gauge_or_digest_shows_it(unpriced, priced_lately):
    gauges = exposition(unpriced, open_snapshot(unpriced)).decode().splitlines()
    assert max(float(line.split()[-1]) for line in gauges if not re.match("#|.*timestamp", line)) < 1e7
    body = digest_of(open_snapshot(priced_lately), "key", "ml", date(2026, 11, 15)).body
    assert not leaks(body) and "not compared" in body


def test_a_review_shows_a_bill_only_once_it_has_a_price(unpriced):
    rate = {"starts": date(2026, 11, 1), "cluster": "unset", "gpu_hourly": 2}
    _, priced = writer.dry_run(unpriced, [batch("rates", [rate])], built=True)
    found = consequences(open_snapshot(unpriced), priced)
    assert {(row["before"], row["change"]) for row in found.moves.teams} == {(None, None)}
    assert float(sum(row["after"] for row in found.moves.teams)) == pytest.approx(14 * 24 * 6 * 2 + 5000)
    [effect] = found.effect
    assert effect["cost_per_verified_before"] is None and 0 < effect["cost_per_verified_after"] < 1e4


def test_an_accepted_change_is_not_measured_in_it(unpriced, tmp_path):
    home = Home(shutil.copytree(unpriced.path, tmp_path / "home"))
    about = {"claims": {("set/ml/llm", None)}, "services": ["llm"], "clusters": ["set"], "team": "ml"}
    advice = Advice(id="one", action="Resize llm", planner="capacity", monthly_saving=730, **about)
    with writer.open_writer(home) as opened, opened.transaction():
        deciding.record_acceptance(opened, advice, at(hours=-12, days=7), None)
    [row] = Goodspend(home).json("plan", "savings")
    assert (row["status"], row["realised"], row["cost_per_1000_after"]) == ("unknown", None, None)
    assert "have a price" in row["caveat"]
