"""A real OpenCost with no price set: the question, what waits for it, and its answers."""

import shutil
from dataclasses import replace
from datetime import date, datetime, time

import pytest
from pytest import approx

from app.api.metrics import exposition
from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from models.reports.prices.unset import unset_prices
from tests.api.calling import client_of
from tests.lives.recordings import bill
from tests.support.build import HOUR, NOON, at, batch, costs, load, pod, request
from tests.support.cli import Goodspend
from tests.support.pages import figures, open_page, words

MODELS = ["NVIDIA-A100-SXM4-40GB", "NVIDIA-H100-80GB-HBM3", "NVIDIA-L4"]


@pytest.fixture(scope="module")
def asking(tmp_path_factory):
    """`stock` and `scaled` have no price. `prod` has the user's own, on the next day."""
    home = Home(tmp_path_factory.mktemp("home"))
    writer.load(home, [*bill("stock-price", "stock"), *bill("hour")])
    writer.load(home, [replace(one, adds=True) for one in bill("stock-price-scaled-down", "scaled")])
    return home


@pytest.fixture
def home(asking, tmp_path):
    return Home(shutil.copytree(asking.path, tmp_path / "home"))


def test_each_model_without_a_price_is_asked_for_and_statements_wait(asking):
    goodspend = Goodspend(asking)
    asked = [(row["cluster"], row["gpu_model"]) for row in goodspend.json("prices")]
    assert asked == [(cluster, model) for cluster in ("scaled", "stock") for model in MODELS]
    assert "unset_price" in {row["code"] for row in goodspend.json("check")}
    for command in (["chargeback", "2026-12"], ["close", "2026-12", "--force"]):
        assert "goodspend prices" in goodspend(*command, code=1).err
    assert "matches no unpriced GPU model" in goodspend("prices", "--set", "T4=1", code=1).err
    assert "not a model and a price" in goodspend("prices", "--set", "NVIDIA-L4=nan", code=2).err


def test_a_page_shows_hours_and_no_money_for_those_clusters(asking):
    page = open_page(asking, cluster="stock")
    assert "What do the GPUs of stock cost?" in words(page)
    assert not figures(page) and "$" not in words(page)
    assert page.dataframe[0].value["GPU-hours"].sum() > 0
    spend = next(iter(figures(open_page(asking)).values()))
    assert spend == f"${costs(asking, 'cluster')['prod']:,.2f}"


def test_the_planners_that_need_no_bill_ask_too_and_take_no_saving_from_a_placeholder(home):
    page = open_page(home, "plan_capacity", cluster="stock")
    assert "What do the GPUs of stock cost?" in words(page) and "not measured" not in words(page)
    [day] = {row["first_day"] for row in unset_prices(open_snapshot(home)) if row["cluster"] == "stock"}
    start = datetime.combine(day, time(1))
    job = {"gpus": 1.0, "runtime_minutes": 60.0, "earliest_start": start, "deadline": start + 5 * HOUR}
    load(home, jobs=[job | {"job_id": name} for name in "ab"])
    page = open_page(home, "plan_schedule", period="Custom", days=[str(day)] * 2, jobs="past")
    assert "What do the GPUs of" in words(page)
    assert (figures(page)["Peak GPUs"], figures(page)["Saving a month"]) == ("2 → 1", "No priced idle cost")


@pytest.mark.parametrize("view", ["tasks", "customers", "plan_compare"])
def test_a_page_that_cannot_leave_a_cluster_out_only_asks(asking, view):
    shown = words(open_page(asking, view))
    assert "What do the GPUs of scaled, stock cost?" in shown and "not measured" not in shown.lower()


def test_a_report_leaves_those_clusters_out_or_refuses(asking):
    goodspend = Goodspend(asking)
    everywhere, priced = (goodspend("report", "serving", *only) for only in ([], ["--cluster", "prod"]))
    assert everywhere.out == priced.out and "left out" not in priced.err
    assert "left out" in everywhere.err and "scaled, stock" in everywhere.err
    for command in (["report", "warm-hold", "--cluster", "stock"], ["report", "customers"], ["plan", "capacity"]):
        refused = goodspend(*command, code=1)
        assert "goodspend prices" in refused.err and not refused.out
    for command in (["report", "findings"], ["alerts"], ["plan", "changes"], ["report", "review-sample"]):
        goodspend(*command)


def test_routes_leave_those_clusters_out_too(asking):
    with client_of(asking) as client:
        nodes = client.get("/api/v1/reports/idle-nodes")
        assert {row["cluster"] for row in nodes.json()} == {"prod"}
        assert "scaled, stock" in nodes.headers["Goodspend-Notes"]
        assert client.get("/api/v1/reports/idle-nodes?cluster=stock").status_code == 422


def test_the_ledger_report_keeps_those_clusters_hours_without_their_money(asking):
    def by(group, measure):
        return {row[group]: row[measure] for row in Goodspend(asking).json("report", "ledger", "--by", group)}

    assert by("cluster", "gpu_hours") == approx(costs(asking, "cluster", measure="gpu_hours"))
    for measure in ("cost", "gpu_cost"):
        prod = approx(costs(asking, "cluster", measure=measure)["prod"])
        assert by("cluster", measure) == {"prod": prod, "scaled": None, "stock": None}
    assert by("state", "cost")["unmeasured"] is None  # all three clusters have such pods


def test_a_teams_page_and_the_metrics_leave_out_only_the_budgets(asking):
    page = open_page(asking, "team")
    assert "It waits for the price of some GPUs." in words(page) and not page.error
    gauges = exposition(asking, open_snapshot(asking)).decode()
    assert "goodspend_month_cost{" in gauges and "goodspend_month_forecast{" not in gauges


def test_the_form_saves_ordinary_rates(home):
    page = open_page(home, cluster="stock")
    for field, price in zip(page.text_input, ("1.40", "2.50", ""), strict=True):
        field.set_value(price)
    next(button for button in page.button if button.label.startswith("Keep")).click().run()
    assert "What do the GPUs" not in words(page) and figures(page)
    by_workload = costs(home, "workload", measure="gpu_cost")
    found = [by_workload[f"stock/{name}"] for name in ("support/guard", "research/tune", "support/embed")]
    assert found == approx([1.4 / 7, 2 * 2.5, 0.95 / 4])


def test_the_command_line_answers_too_and_an_undo_asks_again(home, goodspend):
    assert goodspend.json("prices", "--set", "*=1", "--set", "*h100*=3", "--cluster", "scaled") == []
    assert goodspend.json("prices", "--confirm") == []
    assert costs(home, "cluster", measure="gpu_cost")["scaled"] == approx(4 * 1 + 3 * (10 + 8 * 35 / 60), abs=1e-4)
    assert goodspend.json("chargeback", "2026-12")
    goodspend("undo", goodspend.json("loads")[-1]["id"])
    assert {row["cluster"] for row in goodspend.json("prices")} == {"stock"}


def test_only_a_placeholder_price_on_premises_is_a_question_and_its_alerts_wait(tmp_path):
    def node(cluster, provider, price, product="L4", count=1):
        window = {"window_start": NOON, "window_end": NOON + HOUR, "cluster": cluster, "node": product}
        return window | {
            "provider": provider,
            "gpu_model": product,
            "gpu_count": count,
            "gpu_hours": count,
            "gpu_cost": price * count,
        }

    def doubling(cluster, price):
        days = {"window": at(hours=-12), "length": 24 * HOUR, "cluster": cluster, "labels": f'{{"team": "{cluster}"}}'}
        return [
            pod(f"{cluster}-0", 24 * gpus * price, gpus=gpus, **days | {"window": at(hours=-12, days=-day)})
            for day, gpus in enumerate([40, *[8] * 28], 1)
        ]

    nodes = [node("cloud", "gcp", 0.95), node("own", "custom", 0.4), node("free", "custom", 0.0)]
    nodes += [node("slices", "custom", 0.3, "A100-MIG-1g.5gb", 7), node("slices", "custom", 2.0)]
    pods = [pod(f"{name}-0", 0, gpus=0, cluster=name) for name in ("cloud", "own", "free", "slices")]
    load(home := Home(tmp_path), allocations=[*pods, *doubling("set", 1.0), *doubling("unset", 0.95)], assets=nodes)
    asked = [(row["cluster"], row["gpu_model"]) for row in unset_prices(open_snapshot(home))]
    assert asked == [("free", "L4"), ("slices", "A100"), ("unset", None)]

    def jumps():
        return sorted(row["team"] for row in Goodspend(home).json("alerts") if row["kind"] == "spend_jump")

    assert jumps() == ["set"]
    writer.load(home, [batch("rates", [{"starts": date(2026, 1, 1), "cluster": "unset", "gpu_hourly": 0.95}])])
    assert jumps() == ["set", "unset"]


def test_a_member_learns_only_of_the_clusters_that_they_use(asking):
    snapshot = open_snapshot(asking)
    [row] = snapshot.select("select min(team) as team from ledger_daily where cluster = 'stock'")
    assert "stock" in {one["cluster"] for one in unset_prices(snapshot.for_teams(frozenset({row["team"]})))}
    assert unset_prices(snapshot.for_teams(frozenset({"stranger"}))) == []


def test_a_service_that_also_runs_on_unpriced_gpus_has_no_cost_per_outcome_or_task(tmp_path):
    pods = [pod("llm-0", 2.05, gpus=1, cluster="set"), pod("llm-1", 0.95, gpus=1, cluster="unset")]
    passed = {"service": "llm", "task_id": "t", "finished_at": at(30), "verdict": "pass"}
    load(home := Home(tmp_path), allocations=pods, requests=[request(at(0), at(6), task_id="t")], outcomes=[passed])
    goodspend = Goodspend(home)
    [row] = goodspend.json("report", "outcomes")
    assert (row["cost"], row["cost_per_verified"], goodspend.json("report", "tasks")) == (None, None, [])
    assert "GPUs of unset" in row["why"]
    goodspend("prices", "--confirm")
    assert goodspend.json("report", "outcomes")[0]["cost_per_verified"] == approx(3)
