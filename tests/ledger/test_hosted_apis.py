"""Calls to hosted APIs, on synthetic logs small enough to add up by eye."""

import csv
import io
import json
import shutil
from datetime import date

import pytest

from app.dashboard.navigation import SECTIONS
from models.core.errors import Refused
from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from tests.support.build import at, batch, call, configure, costs, idle, load, pod, request
from tests.support.cli import Goodspend
from tests.support.pages import figures, open_page, words

NOV = "2026-11"
JANUARY = date(2026, 1, 1)


def rate(model, input_price, output_price, starts=JANUARY, **other):
    return {
        "starts": starts,
        "model": model,
        "input_per_million": input_price,
        "output_per_million": output_price,
    } | other


def passed(service, count, when=None, **other):
    return {"service": service, "finished_at": when or at(28), "verdict": "pass", "count": count} | other


def by(rows, key, value):
    return {row[key]: row[value] for row in rows}


def codes(goodspend):
    return {row["code"] for row in goodspend.json("check")}


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    """An agent uses 9 of cluster and 12 of API for 8 outcomes. The service faq has no GPU."""
    goodspend = Goodspend(Home(tmp_path_factory.mktemp("agent")))
    own = {"team": "support", "service": "agent"}
    load(
        goodspend.home,
        allocations=[pod("agent-0", 7.5, labels=json.dumps(own)), idle(1.5)],
        rates=[rate("gpt-5*", 1, 8)],
        requests=[
            *(call(at(minute), "claude", "anthropic", cost=3, **own) for minute in range(4)),
            call(at(), "gpt-5-mini", team="Docs", service="faq", input_tokens=500_000, output_tokens=50_000),
        ],
        outcomes=[passed("agent", 8), passed("faq", 3)],
    )
    return goodspend


@pytest.fixture
def own(agent, home):
    shutil.copytree(agent.home.path, home.path)
    return Goodspend(home)


def test_an_outcome_costs_its_gpus_and_its_calls(agent):
    assert costs(agent.home, "cluster", "state", "team") == {
        ("prod", "unmeasured", "support"): 7.5,
        ("prod", "idle", "support"): 1.5,
        ("api:anthropic", "api", "support"): 12,
        ("api:openai", "api", "Docs"): 0.9,
    }
    for basis, cost in {"loaded": 21, "direct": 19.5, "working": 12}.items():
        rows = agent.json("report", "outcomes", "--basis", basis)
        assert by(rows, "service", "cost_per_verified") == pytest.approx({"agent": cost / 8, "faq": 0.3})


def test_calls_are_on_the_statement_the_journal_and_focus(agent):
    rows = agent.json("chargeback", NOV)
    assert {row["team"]: (row["hosted_api"], row["total"]) for row in rows} == {"Docs": (0.9, 0.9), "support": (12, 21)}

    def exported(form):
        return list(csv.DictReader(io.StringIO(agent("chargeback", NOV, "--format", form).out)))

    assert by(exported("journal"), "team", "debit") == {"Docs": "0.90", "support": "21.00", "": "0.00"}
    hosted = [row for row in exported("focus") if row["ServiceCategory"] == "AI and Machine Learning"]
    assert {(row["ServiceProviderName"], row["ResourceId"], row["BilledCost"]) for row in hosted} == {
        ("anthropic", "api:anthropic/claude", "12.00"),
        ("openai", "api:openai/gpt-5-mini", "0.90"),
    }
    [hour] = agent.json("month", "why", NOV, "--team", "docs", "--day", "2026-11-02")
    assert (hour["cost"], hour["rule"]) == (0.9, "record: team")


def test_serving_lists_hosted_models_and_a_member_sees_only_their_own_calls(agent):
    rows = agent.json("report", "serving")
    assert by(rows, "workload", "requests") == {"claude": 4, "gpt-5-mini": 1}
    assert by(rows, "workload", "cost_per_million_tokens") == {"claude": None, "gpt-5-mini": pytest.approx(0.9 / 0.55)}
    member = open_snapshot(agent.home).for_teams(frozenset(["docs"]))
    assert member.select("select workload from api_daily") == [{"workload": "gpt-5-mini"}]


def test_a_providers_invoice_adjusts_its_cluster_and_show_keeps_both_off_the_statement(own):
    load(own.home, invoices=[{"month": NOV, "cluster": "API:Anthropic", "amount": 15.0}])
    assert by(own.json("chargeback", NOV), "team", "total") == {"Docs": 0.9, "support": 24}
    assert "invoice_without_bill" not in codes(own)

    configure(own.home, '[policy]\nhosted_api = "show"')
    assert by(own.json("chargeback", NOV), "team", "total") == {"support": 9}
    assert [row["cluster"] for row in own.json("month", "invoices", NOV)] == ["prod"]
    assert by(own.json("month", "budgets", NOV), "team", "spent") == {"support": 9}
    assert by(own.json("report", "outcomes"), "service", "cost")["agent"] == 21

    own("close", NOV, "--force")
    configure(own.home, "")
    assert own.json("chargeback", "2026-12") == []


def test_a_call_with_no_price_marks_a_lower_bound_until_a_rate_comes(own):
    load(own.home, requests=[call(at(5), "new", team="Docs", service="faq", input_tokens=10**6, output_tokens=0)])
    assert "new" not in costs(own.home, "workload")
    assert "unpriced_requests" in codes(own)
    caveats = by(own.json("report", "outcomes"), "service", "caveat")
    assert "lower bound" in caveats["faq"] and not caveats["agent"]
    assert by(own.json("report", "serving"), "workload", "cost")["new"] is None

    own("close", NOV, "--force")
    load(own.home, rates=[rate("NEW", 2, 4)])
    assert "unpriced_requests" not in codes(own)
    assert by(own.json("chargeback", "2026-12"), "team", "correction") == {"Docs": 2}


def test_what_each_call_costs(goodspend):
    million = {"input_tokens": 10**6, "output_tokens": 10**6}
    configure(goodspend.home, '[models]\n"outside-*" = "external"')
    load(
        goodspend.home,
        exchange_rates=[{"month": "2026-10", "currency": "EUR", "rate": 1.25}],
        rates=[
            rate("m", 2, 8, cached_input_per_million=0.5),
            rate("m", 20, 80, starts=date(2026, 11, 3)),
            rate("azure/m", 3, 9),
            rate("in-euros", 4, 4, currency="EUR"),
            rate("embed", 1, None),
            rate("outside-*", 1, 1),
            rate("outside-t*", 2, 2),
        ],
        requests=[
            call(at(), "m", service="stated", cost=0.25, **million),
            call(at(), "m", service="free", cost=0.0, **million),
            call(at(), "m", service="tokens", **million),
            call(at(), "m", service="cached", cached_input_tokens=750_000, **million),
            call(at(days=1), "m", service="raised", cached_input_tokens=750_000, **million),
            call(at(), "m", "Azure", service="by provider", **million),
            call(at(), "m", service="euros", cost=2.0, currency="eur"),
            call(at(), "in-euros", service="euro rate", **million),
            call(at(), "embed", service="embedding", input_tokens=10**6),
            call(at(), "m", service="half known", input_tokens=10**6),
            call(at(), "m", service="no tokens"),
            call(at(), "m", service="cache hit", handled_as="cache_hit", **million),
            call(at(), "outside-1", None, service="rejected", handled_as="rejected"),
            call(at(), "outside-1", None, service="external", **million),
            call(at(), "outside-tied", None, service="tied", **million),
            call(at(), "m", service="twice", request_id="same", **million),
            call(at(), "m", request_id="same", cost=7.0),
        ],
    )
    assert costs(goodspend.home, "service") == {
        "stated": 0.25,
        "tokens": 10,
        "cached": 0.5 + 0.375 + 8,
        "raised": 100,
        "by provider": 12,
        "euros": 2.5,
        "euro rate": 10,
        "embedding": 1,
        "half known": 2,
        "external": 2,
        "tied": 4,
        "twice": 7,
    }
    assert costs(goodspend.home, "cluster")["api:external"] == 6
    unpriced = open_snapshot(goodspend.home).select("select service from api_daily where not is_priced order by all")
    assert [row["service"] for row in unpriced] == ["half known", "no tokens"]
    assert codes(goodspend) >= {"unpriced_requests", "tied_model_rates", "unassigned_api_spend"}


@pytest.mark.parametrize("provider", ["openai", None])
def test_a_cost_in_a_currency_with_no_exchange_rate_is_refused(goodspend, provider):
    configure(goodspend.home, '[models]\nm = "external"')
    with pytest.raises(Refused, match="JPY"):
        load(goodspend.home, requests=[call(at(), "m", provider, cost=100.0, currency="JPY")])
    assert costs(goodspend.home, "team") == {}


def test_who_pays_and_in_which_hour(home):
    configure(home, 'timezone = "Asia/Kolkata"\n[services.faq]\nteam = "docs"')
    midnight = at(hours=6, minutes=30)
    load(
        home,
        allocations=[pod("agent-0", 4, gpus=0)],
        requests=[
            call(midnight, "m", cost=1.0, team="a", service="faq"),
            call(at(hours=6, minutes=29, seconds=59), "m", cost=2.0, service="faq"),
            call(at(), "m", cost=4.0, pod="agent-0"),
            call(at(), "m", cost=8.0),
            call(at(), "m", cost=16.0, team="a", handled_as="health_check"),
            request(at(0), at(60), "agent-0", cost=32.0),
        ],
    )
    second, third = date(2026, 11, 2), date(2026, 11, 3)
    assert costs(home, "day", "window_start", "state", "team", "service") == {
        (third, midnight, "api", "a", "faq"): 1,
        (second, at(hours=6), "api", "docs", "faq"): 2,
        (second, at(), "api", "ml", "agent"): 4,
        (second, at(), "api", "unassigned", "unassigned"): 8,
        (second, at(), "api", "platform", "platform"): 16,
        (second, at(), "serving", "ml", "agent"): 4,
    }


def test_a_gateways_fallback_is_api_spend_and_its_local_calls_spend_is_not(goodspend, tmp_path):
    def logged(name, team, spend, model, host, start, end):
        times = {"startTime": f"2026-11-02T12:{start}:00Z", "endTime": f"2026-11-02T12:{end}:00Z"}
        route = {"model": model, "model_group": "chat", "custom_llm_provider": "openai", "api_base": host}
        usage = {"spend": spend, "prompt_tokens": 800, "completion_tokens": 200, "total_tokens": 1000}
        return (
            {"request_id": name, "call_type": "acompletion", "team_id": team, "status": "success"}
            | times
            | route
            | usage
        )

    local = "http://llm.ml.svc.cluster.local:8000/v1"
    log = [
        logged("ours", "search", 0.75, "llama-70b", local, "00", 15),
        logged("fallback", "support", 0.5, "gpt-5-mini", "https://api.openai.com/v1/", 15, 45),
        logged("probe", "litellm-internal-health-check", 0, "llama-70b", local, 45, 46),
    ]
    (tmp_path / "log.json").write_text(json.dumps({"data": log}))
    configure(goodspend.home, '[models]\nchat = "prod/ml/llm"')
    load(goodspend.home, allocations=[pod(cost=4)])
    goodspend("load", "requests", tmp_path / "log.json")
    assert costs(goodspend.home, "cluster", "team") == {("prod", "search"): 4, ("api:openai", "support"): 0.5}


def test_a_task_costs_its_gpu_time_and_its_calls(goodspend):
    load(
        goodspend.home,
        allocations=[pod(cost=6)],
        requests=[
            request(at(0), at(10), task_id="a"),
            call(at(10), "m", cost=2.0, service="llm", task_id="a"),
            call(at(20), "m", cost=4.0, service="llm", task_id="b"),
            call(at(20), "m", cost=8.0, service="llm"),
        ],
        outcomes=[passed("llm", None, task_id="a"), passed("llm", None, task_id="b", verdict="fail")],
    )
    [row] = goodspend.json("report", "tasks")
    parts = [row[name] for name in ("mean_cost", "working_cost", "verified_cost", "failed_cost", "unnamed_cost")]
    assert parts == pytest.approx([3.5, 15, 3, 4, 8])


def test_tasks_that_only_the_api_log_covers_are_counted_with_a_caveat(own):
    later = at(hours=3)
    calls = [call(later, "claude", "anthropic", cost=3.0, service="agent", team="support")]
    load(own.home, requests=calls, outcomes=[passed("agent", 8), passed("agent", 2, later)])
    row = next(row for row in own.json("report", "outcomes") if row["service"] == "agent")
    assert row["cost_per_verified"] == pytest.approx(2.4) and "only the hosted calls" in row["caveat"]


def test_a_home_with_no_gpu_bill_has_unit_costs_and_closes(goodspend):
    calls = [call(at(), "m", cost=6.0, service="faq", team="docs")]
    load(goodspend.home, requests=calls, outcomes=[passed("faq", 2), passed("faq", 1, at(days=10))])
    [row] = goodspend.json("report", "outcomes")
    assert (row["cost_per_verified"], row["tasks_left_out"]) == (3, 1)

    # The same calls, said to cover the month, bill the quiet day too.
    writer.load(goodspend.home, [batch("requests", calls, covers_from=at(days=-1), covers_to=at(days=20))])
    [row] = goodspend.json("report", "outcomes")
    assert (row["cost_per_verified"], row["tasks_left_out"]) == (2, 0)
    goodspend("close", NOV)
    assert by(goodspend.json("chargeback", NOV), "team", "total") == {"docs": 6}
    assert codes(goodspend) <= {"no_cost_center"}


def test_a_change_in_api_spend_is_divided_into_volume_and_rate(goodspend):
    def used(day, model, cost, tokens, team="docs"):
        return call(at(days=day), model, cost=float(cost), input_tokens=tokens, team=team)

    october = [used(-9, "m", 10, 1000), used(-9, "images", 4, None, "art"), used(-9, "old", 7, 50)]
    november = [used(0, "m", 45, 3000), *(used(0, "images", 3, None, "art") for _ in "ab"), used(0, "new", 1, 50)]
    load(goodspend.home, requests=october + november)

    def causes(*options):
        rows = goodspend.json("month", "change", NOV, "--detail", *options)
        return {(row["workload"], row["cause"]): row["amount"] for row in rows}

    # m: 2,000 more tokens at 0.01, then 0.005 more on 3,000. images: one more call at 4, then 1 less on two.
    docs = {("m", "api_volume"): 20, ("m", "api_rate"): 15, ("old", "api_volume"): -7, ("new", "api_volume"): 1}
    assert causes() == docs | {("images", "api_volume"): 4, ("images", "api_rate"): -2}
    assert causes("--team", "Docs") == docs


def test_every_page_and_report_works_with_no_gpu_bill(goodspend):
    own = {"service": "faq", "team": "docs", "input_tokens": 1000, "output_tokens": 100, "task_id": "a"}
    calls = [call(at(days=day), "m", cost=2.0, **own) for day in (-30, 0, 1)] + [call(at(), "unpriced", **own)]
    load(goodspend.home, requests=calls, outcomes=[passed("faq", None, task_id="a")])
    for report in ("ledger", "outcomes", "tasks", "serving", "warm-hold", "prewarms"):
        goodspend("report", report)
    for command in ("ready", "invoices", "change", "budgets"):
        goodspend("month", command, NOV)
    causes = by(goodspend.json("month", "change", NOV), "cause", "amount")
    assert (causes["api_volume"], causes["other"]) == (2, 0)
    assert goodspend.json("plan", "self-host") == []
    page = open_page(goodspend.home, period="All time")
    assert figures(page)["Hosted APIs"] == figures(page)["Spend"]
    assert "A lower bound" in words(page)
    for view in (view for pages in SECTIONS.values() for one in pages for view in one.views):
        open_page(goodspend.home, view.path)  # it fails on any exception


def test_a_forecast_carries_clusters_and_apis_forward_from_their_own_last_hours(goodspend):
    start = at(days=-1, hours=-12)
    load(goodspend.home, allocations=[pod(cost=48, window=start, length=at(days=2) - at())])
    calls = [call(at(), "m", cost=96.0, team="ml")]
    writer.load(goodspend.home, [batch("requests", calls, covers_from=start, covers_to=at(days=3, hours=-12))])
    [row] = goodspend.json("month", "budgets", NOV)
    assert (row["spent"], row["forecast"]) == (144, 720 + 720)  # each costs 1 an hour
