"""Stories without requests: training, nightly jobs, an unlabelled pod, and the clusters' own pods."""

import numpy as np

from sample_data.generator.period import DAY, HOUR, MINUTE
from sample_data.generator.world import Workload, World

PREEMPTED_RUNS_AGO = (27, 19, 12, 4)

# name, team, GPUs, minutes, the hour at which it starts, whether it can be interrupted
NIGHTLY_JOBS = (
    ("embed-catalogue", "search", 2, 150, 0, True),
    ("rerank-training", "search", 2, 120, 0, True),
    ("regression-evals", "research", 1, 150, 0, False),
    ("safety-evals", "research", 1, 120, 0, False),
    ("transcribe-calls", "sales", 1, 165, 0, True),
    ("tag-tickets", "customer-support", 1, 90, 0, False),
    ("embed-wiki", "knowledge", 2, 105, 3, True),
    ("distil-router", "research", 2, 135, 3, False),
    ("index-contracts", "legal", 1, 60, 3, False),
    ("score-leads", "sales", 1, 75, 3, False),
    ("caption-images", "marketing", 1, 120, 3, True),
    ("dedupe-corpus", "research", 1, 90, 3, False),
)


def training(world: World) -> None:
    """A fine-tune on each working day, which a release's evaluation sometimes pushes off its GPUs."""
    tuning = Workload("training", "fine-tune", "research", gpus=4, kind="job")
    evaluation = Workload("training", "release-evals", "ml-platform", gpus=4, kind="job")
    midnights = [day for day in range(0, world.period.end, DAY) if world.period.is_weekday(day)]
    for runs_ago, midnight in enumerate(reversed(midnights), 1):
        start, end = midnight + 30 * MINUTE, midnight + round(world.random.uniform(19, 23) * 60) * MINUTE
        pod = f"fine-tune-{midnight // DAY + 100}"
        if runs_ago in PREEMPTED_RUNS_AGO:
            stopped, resumed = midnight + 10 * HOUR, midnight + 13 * HOUR
            world.run(tuning, "lab-h100-1", pod, start=start, end=stopped, activity=0.9)
            name = f"release-evals-{midnight // DAY + 100}"
            world.run(evaluation, "lab-h100-1", name, start=stopped, end=resumed, activity=0.75)
            moved = {"kind": "preemption", "caused_by": evaluation.team}
            world.add("holds", pod=pod, start=stopped - 12 * MINUTE, end=stopped, **moved)
            pod, start = f"{pod}-resumed", resumed
            world.add("holds", pod=pod, start=resumed, end=resumed + 70 * MINUTE, **moved)
        world.run(tuning, "lab-h100-1", pod, start=start, end=end, activity=0.9)


def nightly_jobs(world: World) -> None:
    """They fill 8 GPUs twice a night, though nobody needs the results before the morning's end."""
    midnights, last_night = np.arange(0, world.period.end, DAY), world.period.days_ago(1)
    for name, team, gpus, minutes, hour, is_interruptible in NIGHTLY_JOBS:
        starts, pods = midnights + hour * HOUR, [f"{name}-{day + 100}" for day in range(len(midnights))]
        life = {"start": starts, "end": starts + minutes * MINUTE}
        job = Workload("batch", name, team, gpus, "job")
        world.run(job, "lab-l4-1", pods, service="nightly-jobs", activity=0.8, **life)
        world.add(
            "jobs",
            job_id=name,
            team=team,
            gpus=gpus,
            runtime_minutes=minutes - 5,
            earliest_start=last_night + hour * HOUR,
            deadline=last_night + (11 if hour else 9) * HOUR,
            interruptible=is_interruptible,
            startup_minutes=5,
            checkpoint_minutes=5 if is_interruptible else 0,
        )


def unlabelled_pod(world: World) -> None:
    """Somebody's notebook: no team, no service and no telemetry."""
    notebook = Workload("sandbox", "notebook", team=None)
    world.run(notebook, "us-l40s-2", "notebook-0", service=None, start=world.period.days_ago(36) + 14 * HOUR)


def cluster_pods(world: World) -> None:
    for node, namespace, name, team, hourly in (
        ("us-system", "inference", "gateway", "ml-platform", 0.6),
        ("us-system", "monitoring", "prometheus", None, 1.1),
        ("us-system", "kube-system", "coredns", None, 0.3),
        ("eu-system", "kube-system", "coredns", None, 0.05),
        ("lab-system", "kube-system", "coredns", None, 0.2),
    ):
        world.run(Workload(namespace, name, team, gpus=0), node, f"{name}-0", host_hourly=hourly)
