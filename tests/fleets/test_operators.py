"""Operators that split a model over pods. Each pod costs 4, and each model makes a million tokens in the hour."""

from pytest import approx

from tests.fleets.pods import GENERATED, PROMPT, RUNNING, counted, labelled, lws, scraped
from tests.support.build import costs, load

KSERVE = {"app_kubernetes_io_name": "qwen", "app_kubernetes_io_part_of": "llminferenceservice"}
DYNAMO, TYPE = {"nvidia_com_dynamo_graph_deployment_name": "deep"}, "nvidia_com_dynamo_component_type"
GROVE = {"grove_io_podcliquescalinggroup": "deep-0-decode", "grove_io_podcliquescalinggroup_replica_index": "0"}
SET, ROLE, ROLES = "disaggregatedset_x_k8s_io_name", "disaggregatedset_x_k8s_io_role", ("prefill", "decode")


def engine(name):
    return scraped(name, RUNNING, 1) + counted(name, PROMPT, 900_000) + counted(name, GENERATED, 100_000)


def test_a_million_tokens_cost_all_of_the_models_pods(home, goodspend):
    bill = [
        *(labelled(f"qwen-{role}-0", 4, KSERVE | {"llm_d_ai_role": role}) for role in ROLES),
        *(lws(f"kimi-{role}", 0, 0, 4, {SET: "kimi", ROLE: role}) for role in ROLES),
        *(labelled(f"deep-{part}-0", 4, DYNAMO | GROVE | {TYPE: "decode"}) for part in ("ldr", "wkr")),
        labelled("deep-epp-0", 0, DYNAMO | {TYPE: "epp"}, gpus=0),
        labelled("other-0", 4, {"app_kubernetes_io_name": "qwen"}),
    ]
    engines = [*(f"{model}-{role}-0" for model in ("qwen", "kimi") for role in ROLES), "deep-ldr-0"]
    load(home, allocations=bill, metrics=[row for name in engines for row in engine(name)])
    prices = {row["workload"]: row["cost_per_million_tokens"] for row in goodspend.json("report", "serving")}
    assert prices == approx({"prod/ml/qwen": 8, "prod/ml/kimi": 8, "prod/ml/deep": 8})
    assert costs(home, "state") == approx({"serving": 24, "unmeasured": 4})
