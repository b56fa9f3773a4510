"""Allocation rows as each operator labels its pods."""

import json

from tests.support.build import at, pod

RUNNING, FINISHED = "vllm:num_requests_running", "vllm:request_success_total"
PROMPT, GENERATED = "vllm:prompt_tokens_total", "vllm:generation_tokens_total"


def labelled(name, cost, labels, **other):
    return pod(name, cost, labels=json.dumps({"team": "ml"} | labels), **other)


def lws(name, group, worker, cost=24, labels=None, **other):
    own = {"name": name, "group_index": str(group), "worker_index": str(worker)}
    labels = {f"leaderworkerset_sigs_k8s_io_{key}": value for key, value in own.items()} | (labels or {})
    return labelled(f"{name}-{group}-{worker}" if worker else f"{name}-{group}", cost, labels, **{"gpus": 8} | other)


def ray(app, member, cost, gpus=0, labels=None, ending="-raycluster-x7k2p", **other):
    """The pod is named `APP-MEMBER`."""
    own = {
        "ray_io_cluster": app + ending,
        "ray_io_node_type": "head" if member == "head" else "worker",
        "app_kubernetes_io_name": "kuberay",
    }
    return labelled(f"{app}-{member}", cost, own | (labels or {}), gpus=gpus, controller=None, **other)


def llm_d(model, role, cost=12, **other):
    return labelled(f"{model}-{role}-0", cost, {"llm_d_ai_model": model, "llm_d_ai_role": role}, **other)


def kserve(name, revision, cost, **other):
    controller = f"{name}-predictor-{revision:05}-deployment"
    labels = {"serving_kserve_io_inferenceservice": name, "app": controller.removesuffix("-deployment")}
    return labelled(f"{controller}-abcde", cost, labels, **other)


def scraped(name, metric, value, minutes=range(0, 61, 5), **other):
    read = value if callable(value) else lambda _: value
    return [{"time": at(m), "pod": name, "name": metric, "value": float(read(m))} | other for m in minutes]


def counted(name, metric, total):
    """A counter that rises by `total` over the hour."""
    return scraped(name, metric, lambda minute: 1000 + total * minute // 60)
