"""Stories of the company's own machines: models on several pods, a shared card, and hosted APIs beside them."""

import numpy as np

from sample_data.generator.period import MINUTE, Numbers, Rhythm
from sample_data.generator.world import Workload, World, numbered

PROVIDER, HOSTED_MODEL = "example-ai", "example-large"
TOKEN_PRICES = {"input_per_million": 3.0, "output_per_million": 15.0}


def code_review(world: World) -> None:
    """One model on two nodes, beside a hosted one that does the same task with no GPU of ours."""
    name, lws = "code-review", "leaderworkerset_sigs_k8s_io"
    for worker, (controller, pod) in enumerate([(name, f"{name}-0"), (f"{name}-0", f"{name}-0-1")]):
        labels = {f"{lws}_name": name, f"{lws}_group_index": "0", f"{lws}_worker_index": str(worker)}
        workload = Workload("engineering", controller, "engineering", gpus=2, labels=labels)
        world.run(workload, f"dc-h100-{worker + 1}", pod, service=None)
    starts = world.arrivals(Rhythm(160, night=0.3, weekend=0.8, is_steady=True), lasting=20 * MINUTE)
    tasks = numbered("PR-", len(starts))
    served = world.serve(starts, world.around(260, len(starts), 0.3), (60_000, 7000), pod=f"{name}-0", task_id=tasks)
    _grade(world, name, tasks, served["end"].to_numpy(), 0.93)

    starts = world.arrivals(Rhythm(60, night=0.3, weekend=0.8, is_steady=True), lasting=20 * MINUTE)
    tasks = numbered("PR-H", len(starts))
    call_hosted(world, f"{name}-api", "engineering", starts, tasks, (60_000, 7000))
    _grade(world, f"{name}-api", tasks, starts + 90, 0.95)


def research_agent(world: World) -> None:
    """A Ray app: requests name its head, its worker has the GPU, and each task also calls a hosted model."""
    name, cluster = "research-agent", "research-agent-raycluster-x7k2p"
    for role, node, gpus, other in (("head", "dc-system", 0, {"host_hourly": 0.1}), ("worker", "dc-l40s-1", 1, {})):
        labels = {"ray_io_cluster": cluster, "ray_io_node_type": role, "app_kubernetes_io_name": "kuberay"}
        world.run(
            Workload("agents", None, "analytics", gpus, None, labels), node, f"{cluster}-{role}", service=None, **other
        )
    starts = world.arrivals(Rhythm(90, night=0.4, weekend=0.8, is_steady=True), lasting=30 * MINUTE)
    tasks, seconds = numbered("R-", len(starts)), world.around(420, len(starts), 0.3)
    served = world.serve(starts, seconds, (40_000, 5000), pod=f"{cluster}-head", task_id=tasks)
    call_hosted(world, name, "analytics", starts, tasks, (70_000, 6000))
    _grade(world, name, tasks, served["end"].to_numpy(), 0.9)


def prefill_and_decode(world: World) -> None:
    """Both pods record each prompt, and its tokens count once."""
    starts = world.arrivals(Rhythm(130, night=0.4, weekend=0.8, is_steady=True), lasting=20 * MINUTE)
    for role, delay, seconds, written in (("prefill", 0, 40, 1), ("decode", 40, 280, 9000)):
        labels = {"llm_d_ai_model": "long-context", "llm_d_ai_role": role}
        workload = Workload("engineering", f"long-context-{role}", "engineering", kind="deployment", labels=labels)
        world.run(workload, "dc-l40s-1", pod := f"{workload.name}-0", service=None)
        world.serve(starts + delay, world.around(seconds, len(starts), 0.2), (110_000, written), pod=pod)


def shared_card(world: World) -> None:
    """Two of an A100's three MIG slices are taken: one works, and one has done nothing for weeks."""
    for name, activity in (("embeddings", 0.55), ("scratch-notebook", 0.0)):
        world.run(Workload("analytics", name, "analytics"), "dc-a100-1", f"{name}-0", activity=activity)


def call_hosted(
    world: World, service: str, team: str, starts: Numbers, tasks: Numbers, tokens: tuple[int, int]
) -> None:
    count = len(starts)
    world.add(
        "hosted",
        start=starts,
        end=starts + world.around(45, count, 0.2),
        provider=PROVIDER,
        model=HOSTED_MODEL,
        team=team,
        service=service,
        task_id=tasks,
        input_tokens=world.around(tokens[0], count).astype(int),
        output_tokens=world.around(tokens[1], count).astype(int),
    )


def _grade(world: World, service: str, tasks: Numbers, finished_at: Numbers, pass_rate: float) -> None:
    verdicts = np.where(world.chance(pass_rate, len(tasks)), "pass", "fail")
    world.add("outcomes", service=service, task_id=tasks, finished_at=finished_at, verdict=verdicts)
