"""Each story that the generator tells comes out of the ledger, by the commands that a user would run."""

import csv
import json
from datetime import date, timedelta

import pytest

from sample_data import demo
from tests.support.cli import Goodspend
from tests.support.demo import TODAY, built_demo, copy_of_demo

RESIZED_ON = TODAY - timedelta(days=21)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return Goodspend(built_demo(tmp_path_factory))


@pytest.fixture
def copy(tmp_path_factory, tmp_path):
    return Goodspend(copy_of_demo(tmp_path_factory, tmp_path / "copy"))


def by(column, rows):
    return {row[column]: row for row in rows}


def lines(run, workload, *arguments, column="state", measure="cost"):
    rows = run.json("report", "ledger", "--by", f"workload,{column}", *arguments)
    return {row[column]: row[measure] for row in rows if (row["workload"] or "").endswith(f"/{workload}")}


def test_last_month_to_yesterday_adds_up_to_the_file(run):
    days = run.json("report", "ledger", "--by", "day")
    response = json.loads((run.home.path / "inputs/synthetic-allocations.json").read_text())
    billed = sum(row["totalCost"] for step in response["data"] for row in step.values())
    assert (len(days), max(row["day"] for row in days)) == (30 + 24, "2026-12-24")
    with (run.home.path / "inputs/synthetic-hosted-calls.csv").open() as file:
        hosted = (
            sum(3 * int(row["input_tokens"]) + 15 * int(row["output_tokens"]) for row in csv.DictReader(file)) / 1e6
        )
    # OpenCost prices the owned cluster's 4 H100s, 4 L40Ss and 3 slices of one A100 alike.
    repriced = 54 * 24 * (4 * 1.90 + 4 * 0.70 + 1.10 - 11 * 0.95)
    assert sum(row["cost"] for row in days) == pytest.approx(billed + repriced + hosted, abs=1e-4)


def test_work_follows_the_week(run):
    serving = {
        date.fromisoformat(row["day"]): row["cost"]
        for row in run.json("report", "ledger", "--by", "day,state")
        if row["state"] == "serving"
    }
    weekends = [cost for day, cost in serving.items() if day.weekday() >= 5]
    assert max(weekends) < min(cost for day, cost in serving.items() if day.weekday() < 5)


def test_the_support_agent_holds_4_gpus_at_28_percent(run):
    warm = by("workload", run.json("report", "warm-hold"))["prod-us/support/support-agent"]
    assert warm["session_utilization"] == pytest.approx(0.28, abs=0.005)
    assert sum(lines(run, "support-agent", measure="gpu_hours").values()) == pytest.approx(4 * 24 * 54)


def test_the_coding_assistant_guesses_a_third_wrong(run):
    teams = by("team", run.json("report", "prewarms"))
    assert teams["developer-tools"]["hit_rate"] == pytest.approx(2 / 3, abs=0.005)
    assert teams["sales"]["hit_rate"] == pytest.approx(1 / 8, abs=0.005)
    assert teams["sales"]["miss_cost"] > teams["developer-tools"]["miss_cost"] > 0


def test_the_shared_pool_is_measured_by_metrics_and_paid_by_its_callers(run):
    evidence = lines(run, "shared-llama", column="evidence")
    assert evidence["metrics"] > 0.99 * sum(evidence.values())
    payers = lines(run, "shared-llama", column="team")
    assert {team for team, cost in payers.items() if cost > 100} == {"search", "marketing", "sales", "legal"}


def test_the_cheapest_model_misses_its_bar(run):
    models = [row for row in run.json("report", "outcomes") if row["service"].startswith("summaries")]
    models.sort(key=lambda row: row["cost_per_verified"])
    assert [(row["service"], row["meets_requirement"]) for row in models] == [
        ("summaries-8b", False),
        ("summaries-32b", True),
        ("summaries-70b", True),
    ]


def test_the_resize_takes_202_to_152(run):
    def per_1000(*period):
        return by("service", run.json("report", "outcomes", *period))["doc-extraction"]["cost_per_1000_verified"]

    assert per_1000("--to", RESIZED_ON - timedelta(days=1)) == pytest.approx(2.02, abs=0.02)
    assert per_1000("--from", RESIZED_ON) == pytest.approx(1.52, abs=0.01)


def test_training_is_preempted_four_times(run):
    hours = lines(run, "fine-tune", measure="gpu_hours")
    assert hours["preemption"] == pytest.approx(4 * 4 * (12 + 70) / 60)


def test_the_forgotten_model_only_stands_by(run):
    assert lines(run, "campaign-pilot", "--from", "2026-11-08").keys() == {"standby"}
    assert lines(run, "campaign-pilot", column="team").keys() == {"marketing"}


def test_models_on_several_pods_are_one_workload_each(run):
    hours = {name: lines(run, name, measure="gpu_hours") for name in ("code-review", "research-agent", "long-context")}
    assert all(states.keys() == {"serving", "standby"} for states in hours.values())
    assert [sum(states.values()) for states in hours.values()] == pytest.approx([gpus * 24 * 54 for gpus in (4, 1, 2)])
    with (run.home.path / "inputs/synthetic-requests.csv").open() as file:
        decoded = sum(row["pod"] == "long-context-decode-0" for row in csv.DictReader(file))
    assert by("workload", run.json("report", "serving"))["onprem/engineering/long-context"]["requests"] == decoded


def test_the_support_turn_uses_a_part_of_the_gpus_that_it_holds(run):
    rows = run.json("report", "timeline", "T-10000")
    used, held = (sum(row[name] for row in rows) for name in ("gpu_seconds", "held_gpu_seconds"))
    assert (rows[-1]["offset_seconds"] + rows[-1]["seconds"], used, used + held) == pytest.approx((3.7, 4.2, 14.8))


def test_one_tool_keeps_the_gpus_waiting_and_two_customers_lose_money(run):
    assert max(run.json("report", "steps"), key=lambda row: row["held_cost"])["step"] == "crm_lookup"
    losers = [row["customer"] for row in run.json("report", "customers") if (row["margin"] or 0) < 0]
    assert losers == ["Oak Free", "Elm Games"]


def test_a_mig_slice_pays_its_part_of_the_cards_rate(run):
    assert sum(lines(run, "embeddings", measure="gpu_cost").values()) == pytest.approx(2 / 7 * 1.10 * 24 * 54)


def test_hosted_calls_count_in_the_cost_of_an_outcome(run):
    families = run.json("report", "ledger", "--by", "service,family")
    assert {row["family"] for row in families if row["service"] == "code-review-api"} == {"hosted_api"}
    assert {row["family"] for row in families if row["service"] == "research-agent"} >= {"hosted_api", "working"}
    # 60,000 tokens in and 7,000 out, of which 95% pass.
    hosted = by("service", run.json("report", "outcomes"))["code-review-api"]
    assert hosted["cost_per_verified"] == pytest.approx((0.06 * 3 + 0.007 * 15) / 0.95, rel=0.03)


def test_the_third_replica_is_the_only_alert_of_the_last_week(run):
    [alert] = run.json("alerts", "--from", TODAY - timedelta(days=7))
    assert (alert["day"], alert["kind"], alert["service"]) == ("2026-12-22", "unit_cost_jump", "ticket-triage")
    assert "standby: a third replica since Tuesday" in alert["message"] and "replicas 2 → 3" in alert["message"]


def test_the_unlabelled_pod_is_found_and_nothing_is_an_error(run):
    assert lines(run, "notebook").keys() == {"unmeasured"}
    findings = by("code", run.json("check"))
    assert "sandbox/notebook" in findings["no_owner"]["message"]


def test_every_planner_has_something_to_say(run):
    needed = {row["workload"]: (row["replicas"], row["replicas_needed"]) for row in run.json("plan", "capacity")}
    assert needed == {"prod-us/search/search-answers": (4, 3), "prod-eu/localization/translation": (2, 4)}
    worth = {row["team"]: row["is_worth_it"] for row in run.json("plan", "prewarm")}
    assert worth == {"developer-tools": True, "sales": False}
    assert len(run.json("plan", "compare", "doc-extraction")) == 2
    advice = " ".join(row["action"] for row in run.json("plan", "recommend"))
    assert all(subject in advice for subject in ("12 jobs", "contract-review", "summaries-32b", "campaign-pilot"))


def test_last_month_closes_on_its_invoices(copy):
    invoices = (copy.home.path / "inputs/synthetic-invoices.csv").read_text().splitlines()[1:]
    copy("close", "2026-11")
    statement = copy.json("chargeback", "2026-11")
    assert sum(row["total"] for row in statement) == pytest.approx(
        sum(float(line.split(",")[-1]) for line in invoices), abs=1e-6
    )
    assert all(row["cost_center"] for row in statement)


def test_the_file_to_upload_visibly_moves_a_figure(copy):
    before = by("service", copy.json("report", "outcomes"))["support-agent"]
    copy("load", "outcomes", copy.home.path / demo.TO_UPLOAD)
    after = by("service", copy.json("report", "outcomes"))["support-agent"]
    assert (after["tasks"], after["pending"]) == (before["tasks"], 0)
    assert after["cost_per_verified"] < 0.95 * before["cost_per_verified"]


def test_review_corrects_the_lenient_judge_and_pull_requests_find_their_agent(run):
    rows = by("service", run.json("report", "outcomes"))
    answers, agent = rows["help-answers"], rows["coding-agent"]
    truth = answers["cost"] / (0.74 * answers["known_tasks"])
    assert answers["cost_per_verified_by_judge"] < answers["cost_per_verified_low"] < truth
    assert truth < answers["cost_per_verified_high"]
    assert agent["pass_rate"] == pytest.approx(0.7, abs=0.1)
    assert agent["cost_per_verified"] == pytest.approx(agent["cost"] / agent["verified"])
