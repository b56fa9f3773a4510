"""Stories of model servers that are too many, too few, too cheap or forgotten."""

import numpy as np

from sample_data.generator.fleet import RESIZED_DAYS_AGO
from sample_data.generator.period import DAY, HOUR, MINUTE, Numbers, Rhythm
from sample_data.generator.world import Workload, World, numbered

DOCUMENTS_PER_REQUEST = 100
THIRD_REPLICA_DAYS_AGO = 3


def summaries(world: World) -> None:
    """Three models do one task. The cheapest misses the quality bar."""
    for size, node, gpus, seconds, pass_rate in (
        ("70b", "us-h100-4", 2, 210, 0.97),
        ("32b", "us-l40s-2", 1, 225, 0.95),
        ("8b", "us-l4-1", 1, 190, 0.78),
    ):
        name = f"summaries-{size}"
        (pod,) = world.replicas(Workload("knowledge", name, "knowledge", gpus), node)
        starts = world.arrivals(Rhythm(200, night=0.35, weekend=0.6), lasting=15 * MINUTE)
        count = len(starts)
        tasks = numbered("D-", count)
        served = world.serve(starts, world.around(seconds, count, 0.3), (24_000, 6000), pod=pod, task_id=tasks)
        world.add(
            "outcomes",
            service=name,
            task_id=tasks,
            finished_at=served["end"],
            verdict=np.where(world.chance(pass_rate, count), "pass", "fail"),
            latency_ms=((served["end"] - served["start"]) * 1000).round(),
            task_type=world.random.choice(["meeting summary", "report summary"], count, p=[0.6, 0.4]),
            review_minutes=np.where(world.chance(0.02, count), world.around(3, count).round(), 0),
        )


def document_extraction(world: World) -> None:
    """Does the same work on 3 replicas as on 4: about $2.02, then $1.52, for 1,000 verified."""
    name, resized_at = "doc-extraction", world.period.days_ago(RESIZED_DAYS_AGO)
    pods = world.replicas(Workload("documents", name, "documents"), *(f"eu-l4-{n}" for n in (1, 2, 3, 4)))
    rhythm = Rhythm(24_000 / DOCUMENTS_PER_REQUEST, peak_hour=11, night=0.6, weekend=0.92, is_steady=True)
    starts = world.arrivals(rhythm, lasting=15 * MINUTE)
    replicas = np.where(starts < resized_at - 15 * MINUTE, 4, 3)
    seconds = world.around(540, len(starts), 0.1)
    world.serve(starts, seconds, (90_000, 14_000), pod=pods[np.arange(len(starts)) % replicas])
    _count_hourly(world, name, starts, 0.99, DOCUMENTS_PER_REQUEST, "invoice fields", latency_ms=6000)


def search_answers(world: World) -> None:
    """Runs 4 replicas where 3 would do."""
    name = "search-answers"
    pods = world.replicas(Workload("search", name, "search"), *["us-l40s-1"] * 4)
    starts = world.arrivals(Rhythm(750, night=0.25, weekend=0.55), lasting=15 * MINUTE)
    world.serve(starts, world.around(150, len(starts), 0.25), (9000, 4500), pod=np.resize(pods, len(starts)))
    _count_hourly(world, name, starts, 0.93, 1, "research answer", latency_ms=150_000)
    _change(world, world.period.days_ago(33) + 10 * HOUR, name, "prompt", "v7", "v8", "Cites its sources.")


def translation(world: World) -> None:
    """Runs 2 replicas, and queues each working morning when the catalogue is published."""
    name = "translation"
    pods = world.replicas(Workload("localization", name, "localization"), "eu-l4-5", "eu-l4-6")
    mornings = np.arange(8 * HOUR, world.period.end, DAY)
    mornings = mornings[world.period.is_weekday(mornings)]
    rush = np.repeat(mornings, 120) + world.random.uniform(0, 15 * MINUTE, len(mornings) * 120)
    usual = world.arrivals(Rhythm(400, peak_hour=12))
    starts = np.sort(np.concatenate([usual, rush]))
    is_rush = (starts % DAY // (15 * MINUTE) == 32) & world.period.is_weekday(starts)
    queue_ms = world.around(1, len(starts), 0.4) * np.where(is_rush, 4500, 40)
    seconds = world.around(75, len(starts), 0.3) + queue_ms / 1000
    world.serve(starts, seconds, (2100, 2300), pod=np.resize(pods, len(starts)), queue_ms=queue_ms)
    _change(world, world.period.days_ago(12) + 14 * HOUR, name, "engine", "0.10.2", "0.11.2", "A routine upgrade.")


def ticket_triage(world: World) -> None:
    """Was given a third replica for a rush that never came: the demo's planted incident."""
    name, added_at = "ticket-triage", world.period.days_ago(THIRD_REPLICA_DAYS_AGO)
    workload = Workload("support", name, "customer-support")
    pods = np.append(world.replicas(workload, "us-l40s-3", "us-l40s-3"), f"{name}-2")
    world.run(workload, "us-l40s-3", str(pods[-1]), start=added_at)
    starts = world.arrivals(Rhythm(150, night=0.4, weekend=0.85, is_steady=True), lasting=30 * MINUTE)
    replicas = np.where(starts < added_at, 2, 3)
    world.serve(
        starts, world.around(480, len(starts), 0.3), (30_000, 2500), pod=pods[np.arange(len(starts)) % replicas]
    )
    _count_hourly(world, name, starts, 0.96, 5, "ticket routing", latency_ms=90_000)
    _change(world, added_at, name, "replicas", "2", "3", "Ahead of an expected rush.")


def forgotten_model(world: World) -> None:
    """A pilot that ended in the first week, and was never turned off."""
    (pod,) = world.replicas(Workload("marketing", "campaign-pilot", "marketing"), "us-h100-4")
    starts = world.arrivals(Rhythm(150))
    starts = starts[starts < 4 * DAY]
    world.serve(starts, world.around(12, len(starts)), (700, 500), pod=pod)


def _count_hourly(
    world: World,
    service: str,
    starts: Numbers,
    pass_rate: float,
    each: int,
    task_type: str,
    latency_ms: float,
) -> None:
    """Outcomes as a warehouse query would give them: a count for each hour and verdict."""
    hours, requests = np.unique(starts // HOUR, return_counts=True)
    passed = world.random.binomial(requests * each, pass_rate)
    for verdict, count in (("pass", passed), ("fail", requests * each - passed)):
        world.add(
            "outcomes",
            service=service,
            finished_at=hours[count > 0] * HOUR + 59 * MINUTE,
            verdict=verdict,
            count=count[count > 0],
            latency_ms=world.around(latency_ms, int((count > 0).sum()), 0.1).round(),
            task_type=task_type,
        )


def _change(world: World, time: float, service: str, what: str, before: str, after: str, note: str) -> None:
    world.add("changes", time=time, service=service, what=what, **{"from": before, "to": after}, note=note)
