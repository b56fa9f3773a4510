"""Synthetic cases small enough to add up by eye, from files to commands."""

import json

import pytest

from tests.support.build import configure

HOUR = {"start": "2026-11-02T12:00:00Z", "end": "2026-11-02T13:00:00Z"}


def billed(pod, gpus, cost, namespace="ml", usage=None, **labels):
    properties = {"cluster": "prod", "namespace": namespace, "pod": pod, "controller": pod[:-2], "labels": labels}
    money = {"gpuHours": gpus, "gpuCost": cost if gpus else 0, "totalCost": cost}
    activity = {"gpuAllocation": usage and {"gpuUsageAverage": usage}}
    return {"name": f"prod/{namespace}/{pod}", "properties": properties, "window": HOUR} | HOUR | money | activity


def unreserved(cost):
    row = {"name": "prod/__idle__", "properties": {"cluster": "prod"}, "window": HOUR, "gpuCost": cost}
    return row | HOUR | {"totalCost": cost}


@pytest.fixture
def case(goodspend, tmp_path):
    def load(bill, settings="", **tables):
        """In the tables, `@MM:SS` is a time in the billed hour."""
        configure(goodspend.home, settings)
        response = tmp_path / "allocations.json"
        response.write_text(json.dumps({"code": 200, "data": [{row["name"]: row for row in bill}]}))
        goodspend("load", "allocations", response)
        for kind, lines in tables.items():
            text = "\n".join(lines).replace("@60:00", HOUR["end"]).replace("@", "2026-11-02T12:")
            (tmp_path / f"{kind}.csv").write_text(text + "\n")
            goodspend("load", kind, tmp_path / f"{kind}.csv")
        return goodspend

    return load


def ledger(goodspend):
    rows = goodspend.json("report", "ledger", "--by", "team,state")
    return pytest.approx({(row["team"], row["state"]): row["cost"] for row in rows}, abs=1e-6)


def totals(goodspend):
    return {row["team"]: row["total"] for row in goodspend.json("chargeback", "2026-11")}


def test_an_agent_turn_uses_28_percent_of_the_four_gpus_that_it_holds(case):
    goodspend = case(
        [billed("agent-0", 4, 14.4, team="support")],
        requests=[
            "request_id,pod,start,end,gpus,session_id",
            "fetch,agent-0,@00:00,@00:00.2,1,s",
            "answer,agent-0,@00:02.7,@00:03.7,4,s",
        ],
        holds=["hold_id,kind,pod,start,end,session_id", "h,session,agent-0,@00:00,@00:03.7,s"],
    )
    # A GPU-second costs 0.001.
    assert ledger(goodspend) == {
        ("support", "serving"): 0.0042,
        ("support", "session_hold"): 0.0106,
        ("support", "standby"): 14.4 - 0.0148,
    }
    [warm] = goodspend.json("report", "warm-hold")
    assert (warm["cost_per_gpu_hour"], warm["session_utilization"]) == pytest.approx((3.6, 4.2 / 14.8))


def test_the_cheapest_of_three_models_misses_its_quality_bar(case):
    models = {"large": (2, 990), "resized": (1.5, 990), "small": (0.5, 900)}
    counts = [
        f"{name},@30:00,pass,{passed}\n{name},@30:00,fail,{1000 - passed}" for name, (_, passed) in models.items()
    ]
    goodspend = case(
        [billed(f"{name}-0", 1, cost) for name, (cost, _) in models.items()],
        "".join(f"[services.{name}]\nmin_pass_rate = 0.98\n" for name in models),
        outcomes=["service,finished_at,verdict,count", *counts],
    )
    rows = goodspend.json("report", "outcomes")
    assert {row["service"]: (round(row["cost_per_1000_verified"], 2), row["meets_requirement"]) for row in rows} == {
        "large": (2.02, True),
        "resized": (1.52, True),
        "small": (0.56, False),
    }


def test_a_shared_pool_divides_each_instant_and_the_rest_follows(case):
    goodspend = case(
        [billed("llm-0", 8, 60, team="pool"), billed("dns-0", 0, 1.2, "kube-system"), unreserved(30)],
        requests=["request_id,pod,start,end,team", "1,llm-0,@00:00,@30:00,search", "2,llm-0,@20:00,@30:00,support"],
    )
    amounts = {"serving": 30, "standby": 30, "idle": 30, "overhead": 1.2}
    shares = {"search": 25 / 30, "support": 5 / 30}
    assert ledger(goodspend) == {
        (team, state): amount * share for state, amount in amounts.items() for team, share in shares.items()
    }
    assert totals(goodspend) == {"search": 76, "support": 15.2}


def test_a_wrong_prewarm_costs_its_unused_seconds_with_its_loading(case):
    goodspend = case(
        [billed("llm-0", 1, 3.6, team="pool")],
        '[policy]\nstandby = "owner"',
        requests=["request_id,pod,start,end,team", "1,llm-0,@06:40,@08:20,search", "2,llm-0,@18:40,@19:40,coding"],
        holds=[
            "hold_id,kind,pod,start,end,team",
            "wrong,prewarm,llm-0,@00:00,@10:00,coding",
            "its-load,load,llm-0,@00:00,@01:00,",
            "right,prewarm,llm-0,@16:40,@18:40,coding",
            "restart,load,llm-0,@33:20,@34:50,",
        ],
    )
    seconds = {
        ("coding", "prewarm_miss"): 500,
        ("coding", "prewarm_hit"): 120,
        ("coding", "serving"): 60,
        ("search", "serving"): 100,
        ("pool", "cold_start"): 90,
        ("pool", "standby"): 2730,
    }
    assert ledger(goodspend) == {line: time / 1000 for line, time in seconds.items()}
    [coding] = goodspend.json("report", "prewarms")
    assert [coding[column] for column in ("prewarms", "hits", "misses", "open", "miss_cost")] == [2, 1, 1, 0, 0.5]


def test_the_preemptor_pays_for_a_checkpoint(case):
    goodspend = case(
        [billed("train-0", 8, 28.8, usage=0.75, team="research"), billed("notebook-0", 1, 3.6, team="research")],
        '[policy]\npreemption = "preemptor"',
        holds=["hold_id,kind,pod,start,end,caused_by", "p,preemption,train-0,@55:00,@60:00,support"],
    )
    assert ledger(goodspend) == {
        ("support", "preemption"): 2.4,
        ("research", "active"): 26.4 * 0.75,
        ("research", "inactive"): 26.4 * 0.25,
        ("research", "unmeasured"): 3.6,
    }


def test_a_task_counts_once_however_often_it_was_tried(case):
    goodspend = case(
        [billed("triage-0", 1, 3)],
        "[services.triage]\ndeadline_ms = 5000",
        outcomes=[
            "service,task_id,attempt,finished_at,verdict,latency_ms",
            "triage,twice,1,@10:00,pass,5000",
            "triage,twice,2,@20:00,pass,900",
            "triage,retried,1,@10:00,fail,800",
            "triage,retried,2,@20:00,pass,700",
            "triage,late,1,@10:00,pass,5001",
            "triage,broken,1,@10:00,error,100",
            "triage,ungraded,1,@10:00,pending,400",
        ],
    )
    expected = {"tasks": 5, "verified": 2, "late": 1, "failed": 1, "pending": 1, "cost_per_verified": 1.5}
    [triage] = goodspend.json("report", "outcomes")
    assert triage.items() >= expected.items()


def test_three_teams_share_100_to_the_cent(case):
    requests = [f"{team},llm-0,@00:00,@60:00,{team}" for team in "cab"]
    goodspend = case([billed("llm-0", 8, 100)], requests=["request_id,pod,start,end,team", *requests])
    assert totals(goodspend) == {"a": 33.34, "b": 33.33, "c": 33.33}
