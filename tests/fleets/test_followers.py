"""One hour of many fleets, each a workload of its own, small enough to add up by eye."""

import pytest
from pytest import approx

from models.core.home import Home
from tests.fleets.pods import FINISHED, GENERATED, PROMPT, RUNNING, counted, kserve, labelled, llm_d, lws, ray, scraped
from tests.support.build import at, configure, costs, hold, load, pod, request
from tests.support.cli import Goodspend

UTIL = "DCGM_FI_DEV_GPU_UTIL"
SETTINGS = """
[models]
"lora-*" = "prod/ml/base"
"lora-hosted-*" = "external"
"sixteen" = "prod/ml/sixteen"
"old-name" = "prod/ml/ranker-predictor-00006-deployment"
"chat" = "prod/ml/gated"
"checked" = "prod/ml/checked"
"slow" = "prod/ml/slow"

[workloads.router]
follows = "big"

[workloads.lost]
follows = "nothing"

[workloads."prod/ml/shard-*"]
name = "sharded"
replica_label = "example.com/group"
"""


def call(first, last, pod=None, **other):
    return request(at(first), at(last), pod, **other)


def tokens(prompt, generated):
    return {"input_tokens": prompt, "output_tokens": generated}


BILL = [
    *(lws("big", 0, 0), lws("big", 0, 1, labels={"team": ""}), pod("router-0", 6, gpus=0), pod("lost-0", 1, gpus=0)),
    *(lws("sixteen", 0, 0), lws("sixteen", 0, 1)),
    *(lws("warmed", 0, worker, cost=6) for worker in range(3)),
    *(lws("unused", 0, 0, gpu_usage=0.0), lws("unused", 0, 1, labels={"team": ""}, gpu_usage=0.9)),
    *(ray("triage", "head", 0.16), ray("triage", "worker", 16, 4)),
    *(ray("train", "head", 1), ray("train", "worker", 10, 4, gpu_usage=0.7)),
    ray("mixed", "head", 1),
    *(ray("mixed", name, 10, 1, gpu_usage=use) for name, use in (("lead", 0.5), ("peer", 0.5), ("spare", 0.0))),
    ray("mixed", "mystery", 10, 1),
    *(ray("both", "head", 1), ray("both", "engine", 12, 1)),
    *(kserve("ranker", 6, 2, end=at(30)), kserve("ranker", 7, 2, start=at(30))),
    *(llm_d(model, role) for model in ("qwen", "traced") for role in ("prefill", "decode")),
    *(labelled(f"shard-{part}-0", 5, {"example_com_group": "a"}) for part in "xy"),
    *(pod("parallel-0", 12, gpus=4), pod("embed-0", 2, gpu_usage=0.9), pod("quiet-0", 2, gpu_usage=0.1)),
    *(pod("patchy-0", 6), pod("base-0", 8), pod("gated-0", 4), pod("checked-0", 4), pod("slow-0", 4)),
]
REQUESTS = [
    call(0, 20, "big-0", team="search", task_id="t1", **tokens(500_000, 100_000)),
    call(20, 30, "big-0", team="support", **tokens(300_000, 100_000)),
    call(0, 15, model="sixteen", team="search"),
    call(40, 60, "warmed-0", team="search"),
    call(0, 30, "triage-head"),
    call(0, 30, "mixed-lead"),
    call(0, 30, "both-head", team="search"),
    call(0, 30, model="old-name", team="search"),
    call(0, 15, "traced-decode-0", **tokens(900, 100)),
    call(0, 30, "shard-y-0", team="search"),
    call(0, 30, model="lora-sql", team="data"),
    call(30, 40, model="lora-tone", team="support"),
    call(40, 60, model="lora-hosted-big", team="coding"),
    call(0, 6, model="chat", team="search", **tokens(800, 200)),
    call(10, 40, model="chat", team="coding", provider="openai", cost=0.0, **tokens(50, 50)),
    *(call(45, 50, model="chat", team="coding", handled_as=how) for how in ("health_check", "cache_hit", "rejected")),
    *(call(minute, minute + 1, model="checked", handled_as="health_check", **tokens(5, 1)) for minute in range(12)),
    call(5, 5, model="slow", team="search", handled_as="untimed"),
]
METRICS = [
    *scraped("both-engine", RUNNING, lambda minute: minute <= 15),
    *scraped("unused-0", RUNNING, 0),
    *(row for role in ("prefill", "decode") for row in scraped(f"qwen-{role}-0", RUNNING, 2)),
    *(row for role in ("prefill", "decode") for row in counted(f"qwen-{role}-0", PROMPT, 900_000)),
    *(*counted("qwen-prefill-0", GENERATED, 1200), *counted("qwen-decode-0", GENERATED, 100_000)),
    *scraped("traced-prefill-0", RUNNING, lambda minute: minute <= 5),
    *(row for n in range(4) for row in scraped("parallel-0", RUNNING, 5 * (n == 0), series=f"engine={n}")),
    *(*scraped("embed-0", RUNNING, 0), *counted("embed-0", FINISHED, 36_000)),
    *(*scraped("quiet-0", RUNNING, 0), *counted("quiet-0", FINISHED, 6)),
    *scraped("patchy-0", UTIL, 80, range(16)),
    *(*counted("checked-0", FINISHED, 12), *counted("checked-0", PROMPT, 60), *counted("checked-0", GENERATED, 12)),
    *scraped("checked-0", RUNNING, 0, range(61)),
]
HOLDS = [
    *(hold("prewarm", at(0), at(10), f"warmed-0{end}", team="ads") | {"hold_id": "a"} for end in ("", "-1", "-2")),
    hold("prewarm", at(20), at(25), "warmed-0", team="ads"),
    hold("prewarm", at(20), at(30), "warmed-0-1", team="ads"),
    hold("prewarm", at(35), at(40), "warmed-0-2", team="search"),
    hold("preemption", at(0), at(6), "train-head"),
]


@pytest.fixture(scope="module")
def goodspend(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    configure(home, SETTINGS)
    outcomes = [{"service": "triage", "finished_at": at(28), "verdict": "pass", "count": 100}]
    load(home, allocations=BILL, requests=REQUESTS, metrics=METRICS, holds=HOLDS, outcomes=outcomes)
    return Goodspend(home)


@pytest.fixture(scope="module")
def lines(goodspend):
    def of(workload, *columns):
        found = costs(goodspend.home, "workload", *columns)
        own = {key[1:]: cost for key, cost in found.items() if key[0] == f"prod/ml/{workload}"}
        return approx({key if len(key) > 1 else key[0]: cost for key, cost in own.items()})

    return of


@pytest.fixture(scope="module")
def serving(goodspend):
    return {row["workload"].removeprefix("prod/ml/"): row for row in goodspend.json("report", "serving")}


@pytest.fixture(scope="module")
def found_costs(goodspend):
    rows = goodspend.json("query", "from evidence_findings")
    return {(row["workload"].removeprefix("prod/ml/"), row["finding"]): row["cost"] for row in rows}


def test_a_worker_is_divided_as_its_leader_is(lines, serving):
    assert lines("big", "team", "state") == {
        ("search", "serving"): 16,
        ("search", "standby"): 16,
        ("support", "serving"): 8,
        ("support", "standby"): 8,
    }
    # The router that follows it costs 6.
    assert (serving["big"]["requests"], serving["big"]["cost_per_million_tokens"]) == (2, approx(48 + 6))


def test_a_task_costs_its_time_on_the_whole_replica(goodspend):
    assert goodspend.json("query", "select cost from task_requests where task_id = 't1'") == [{"cost": approx(16)}]


def test_a_router_follows_the_workload_that_it_serves(lines, found_costs):
    assert lines("router", "team", "service") == {("search", "big"): 4, ("support", "big"): 2}
    assert (lines("lost", "state"), found_costs["lost", "follows_nothing"]) == ({"general": 1}, 1)


def test_month_why_names_the_pod_that_a_line_follows(goodspend):
    why = ("month", "why", "2026-11", "--team", "support")
    hours = goodspend.json(*why, "--day", "2026-11-02", "--state", "serving")
    follows = {row["pod"]: row["follows"] for row in hours}
    assert follows == {"big-0": None, "big-0-1": "big-0", "router-0": "prod/ml/big", "base-0": None}
    assert {row["follows"] for row in goodspend.json(*why, "--workload", "big-0")} == {"big-0"}


def test_a_request_that_names_only_a_model_finds_the_one_replica(lines):
    assert lines("sixteen", "evidence", "state") == {("requests", "serving"): 12, ("requests", "standby"): 36}


def test_unclaimed_time_of_an_unlabelled_worker_goes_to_its_leaders_owner(lines, found_costs):
    assert lines("unused", "team", "state") == {("ml", "standby"): 48}
    assert found_costs["unused", "busy_standby"] == 24


def test_a_hold_counts_once_for_the_replica(lines, goodspend):
    assert lines("warmed", "state") == {"prewarm_miss": 6, "prewarm_hit": 1.5, "serving": 6, "standby": 4.5}
    report = {
        row["team"]: (row["hits"], row["misses"], row["miss_cost"]) for row in goodspend.json("report", "prewarms")
    }
    assert report == {"ads": (0, 2, approx(6)), "search": (1, 0, 0)}


def test_rays_gpus_follow_the_head_that_requests_name(lines, goodspend):
    assert lines("triage", "service", "state") == {("triage", "serving"): 8.08, ("triage", "standby"): 8.08}
    assert goodspend.json("report", "outcomes")[0]["cost_per_verified"] == approx(0.1616)


def test_a_head_with_no_evidence_leaves_the_gpus_their_own_but_shares_its_holds(lines):
    assert lines("train", "state") == {"preemption": 1.1, "general": 0.9, "active": 9 * 0.7, "inactive": 9 * 0.3}


def test_beside_a_gpu_lead_only_an_active_worker_follows(lines, found_costs):
    assert lines("mixed", "pod", "state") == {
        **{(f"mixed-{pod}", state): 5 for pod in ("lead", "peer") for state in ("serving", "standby")},
        **{("mixed-head", state): 0.5 for state in ("serving", "standby")},
        ("mixed-spare", "standby"): 10,
        ("mixed-mystery", "unmeasured"): 10,
    }
    assert found_costs["mixed", "unexplained_worker"] == 10


def test_a_pod_that_requests_pass_through_unnamed_keeps_its_gauge(lines, serving):
    assert lines("both", "evidence", "state") == {
        ("requests", "serving"): 0.5,
        ("requests", "standby"): 0.5,
        ("metrics", "serving"): 3,
        ("metrics", "standby"): 9,
    }
    assert lines("both", "team") == {"search": 13}
    assert lines("traced", "state") == {"serving": 3 + 1, "standby": 9 + 11}
    assert serving["traced"]["cost_per_million_tokens"] == approx(24 / 0.001)


def test_revisions_are_one_workload_that_the_old_name_still_finds(lines):
    assert lines("ranker", "team", "service") == {("search", "ranker"): 4}


def test_prefill_and_decode_count_their_tokens_once(serving):
    figures = [serving["qwen"][name] for name in ("input_tokens", "output_tokens", "cost_per_million_tokens")]
    assert figures == approx([900_000, 100_000, 24])


def test_settings_make_a_replica_of_any_pods(lines):
    assert lines("sharded", "team", "state") == {("search", "serving"): 5, ("search", "standby"): 5}


def test_each_engine_is_an_equal_part_of_its_pod(lines):
    assert lines("parallel", "state") == {"serving": 3, "standby": 9}


def test_a_gauge_is_blind_only_if_it_missed_as_many_requests_as_it_has_samples(lines, found_costs):
    assert (lines("embed", "state"), found_costs["embed", "blind_gauge"]) == ({"active": 1.8, "inactive": 0.2}, 2)
    assert lines("quiet", "state") == {"standby": 2}


def test_gpu_activity_speaks_only_for_the_time_that_it_covers(lines):
    assert lines("patchy", "state") == {"active": 1.5 * 0.8, "inactive": 1.5 * 0.2, "unmeasured": 4.5}


def test_the_longest_key_of_models_wins(lines):
    assert lines("base", "team") == {"data": 6, "support": 2}


def test_a_gateways_noise_takes_no_gpu_time_and_makes_no_team(lines, serving):
    assert lines("gated", "team", "state") == {("search", "serving"): 0.4, ("search", "standby"): 3.6}
    assert (serving["gated"]["requests"], serving["gated"]["input_tokens"]) == (1, 800)


def test_health_checks_are_no_sign_of_use(lines, serving):
    assert lines("checked", "team", "evidence", "state") == {("ml", "requests", "standby"): 4}
    assert (serving["checked"]["requests"], serving["checked"]["input_tokens"]) == (0, 0)


def test_each_evidence_problem_is_a_finding_and_there_are_no_others(goodspend, found_costs):
    assert found_costs["slow", "untimed_requests"] == 4
    assert len(found_costs) == 5
    assert {doubt for _, doubt in found_costs} <= {row["code"] for row in goodspend.json("check")}
