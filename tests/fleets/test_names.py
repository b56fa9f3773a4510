import pytest

from models.core.errors import Refused
from models.core.home import Home
from models.operations.current import open_snapshot
from tests.fleets.pods import kserve, labelled, llm_d, lws, ray
from tests.support.build import configure, load

SETTINGS = """
[workloads."prod/ml/canary-*"]
name = "chat"

[operators.volcano]
name_label = "volcano.sh/job-name"
name_ending = '-\\d{8}'
"""
GRAPH, COMPONENT = "nvidia_com_dynamo_graph_deployment_name", "nvidia_com_dynamo_component_type"
KNATIVE = {"serving_knative_dev_service": "hello", "serving_knative_dev_revision": "hello-blue", "app": "hello-blue"}
CASES = {
    "leader": (lws("big", 0, 0), "big", "big"),
    "worker": (lws("big", 1, 2), "big", "big"),
    "ray_up_to_1.3": (ray("triage", "head", 1), "triage", "triage"),
    "ray_later": (ray("notes", "head", 1, ending="-b5m9t"), "notes", "notes"),
    "ray_with_a_word_for_an_ending": (ray("llm", "head", 1, ending="-serve"), "llm-serve", "llm-serve"),
    "ray_with_a_service_of_its_own": (ray("tag", "head", 1, labels={"service": "Tagging"}), "tag", "Tagging"),
    "ray_named_for_its_gpus": (ray("chat", "head", 1, ending="-h100s"), "chat-h100s", "chat-h100s"),
    "kserve": (kserve("ranker", 7, 1), "ranker", "ranker"),
    "knative_with_a_named_revision": (labelled("hello-blue-deployment-1", 1, KNATIVE), "hello", "hello"),
    "llm_d": (llm_d("qwen", "prefill"), "qwen", "qwen"),
    "llm_d_on_several_nodes": (lws("wide-decode", 0, 1, labels={"llm_d_ai_model": "wide"}), "wide", "wide"),
    "dynamo": (labelled("graph-frontend-0", 1, {GRAPH: "graph", COMPONENT: "frontend"}), "graph", "graph"),
    "jobset": (labelled("tune-workers-0-x", 1, {"jobset_sigs_k8s_io_jobset_name": "tune"}), "tune", "tune"),
    "pytorch": (labelled("fit-worker-3", 1, {"training_kubeflow_org_job_name": "fit"}, controller=None), "fit", "fit"),
    "renamed_in_the_settings": (labelled("canary-v2-0", 1, {}), "chat", "chat"),
    "an_operator_from_the_settings": (labelled("v-0", 1, {"volcano_sh_job_name": "etl-20261102"}), "etl", "etl"),
    "no_operator": (labelled("plain-00007-0", 1, {"app": "plain-00007"}), "plain-00007", "plain-00007"),
}


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    configure(home, SETTINGS)
    load(home, allocations=[row for row, *_ in CASES.values()])
    return {row["pod"]: (row["workload"], row["service"]) for row in open_snapshot(home).select("from ledger")}


@pytest.mark.parametrize("case", CASES)
def test_a_pod_has_a_lasting_workload_and_service(names, case):
    row, workload, service = CASES[case]
    assert names[row["pod"]] == (f"prod/ml/{workload}", service)


@pytest.mark.parametrize("ending", ["(", "(?=x)"])
def test_an_expression_that_cannot_be_used_is_refused_by_its_key(home, ending):
    configure(home, f"[operators.own]\nname_ending = '{ending}'\n")
    with pytest.raises(Refused, match="name_ending"):
        home.settings()
