"""Holds inferred wrong pre-warms against known truth: python -m benchmarks.inferred_prewarms [--workloads N] [--seed S]

Seeded fleets go through a real Prometheus, with kube-state-metrics and without. The bill has OpenCost's five-minute
samples. The truth is every replica that an autoscaler added and removed without a request, for all of its life.
"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from benchmarks.measuring import goodspend, say
from models.core.home import Home
from tests.support.build import at, configure, costs, load, pod
from tests.telemetry.autoscaled import MINUTE_COST, Replica, open_metrics, trigger
from tests.telemetry.prometheus_server import backfill, serving

FIRST, LAST = 420, 1020
"""Ten hours around midnight, in minutes from noon."""
EPISODES = {"wrong": 5, "used": 4, "cron": 1, "rollout": 1, "rollback": 1, "crash loop": 1, "unready": 1, "eviction": 1}


def workload(name: str, chance: random.Random) -> Iterator[tuple[str, Replica]]:
    """One steady replica, and episodes that can overlap. A fifth of the replicas have a gap in their scrapes."""
    ids = count()

    def replica(start: float, end: float, requests: int = 0) -> Replica:
        loading, gap = chance.uniform(1, 6), chance.uniform(start, end)
        times = tuple(chance.uniform(start + loading + 1, end - 2) for _ in range(requests))
        made = Replica(name, f"{next(ids):05}", start, end, times, loading=loading, pending=chance.choice([0, 0, 4]))
        return replace(made, gap=(gap, gap + chance.uniform(2, 12))) if chance.random() < 0.2 else made

    steady, now = replica(FIRST, LAST, 60), FIRST + chance.uniform(15, 40)
    while now < LAST - 150:
        [kind] = chance.choices([*EPISODES], [*EPISODES.values()])
        end = now + chance.uniform(12, 90)
        extra = replace(replica(now, end, chance.choice([1, 2, 20]) * (kind == "used")), revision=steady.revision)
        if kind == "rollout":  # it replaces the steady replica, which may have had no request yet
            yield kind, replace(steady, end=now + 7, requests=tuple(one for one in steady.requests if one < now))
            steady = replace(replica(now, LAST, chance.choice([0, 20])), revision=f"{next(ids):010}")
        elif kind == "eviction":
            yield kind, replace(extra, is_evicted=chance.random() < 0.5)
            wait = chance.choice([0.2, 6])
            yield kind, replace(replica(end + wait, end + 40, 5), revision=steady.revision, pending=wait)
        else:
            changes = {"rollback": {"revision": "0000broken"}, "crash loop": {"crashes": True}}
            yield kind, replace(extra, is_ready=kind != "unready", **changes.get(kind, {}))
        now += chance.uniform(30, 110)
    yield "steady", steady


def score(fleet: list[tuple[str, Replica]], with_state: bool) -> None:
    series = [one for _, replica in fleet for one in replica.series(with_state)]
    for kind, one in fleet:
        if kind == "cron":
            series += trigger(
                one.controller, one.start - one.pending, one.end, range(FIRST, LAST), f"s0-cron-{one.name}"
            )
    unique = {(name, str(labels)): (name, samples, labels) for name, samples, labels in series}
    bill = [row for _, replica in fleet for row in replica.billed(step=5)]
    bill += [pod("dns-0", 0.1, gpus=0, window=at(minute), namespace="kube-system") for minute in range(FIRST, LAST, 60)]
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch, "home"))
        backfill(Path(scratch), open_metrics(unique.values()))
        with serving(Path(scratch)) as url:
            configure(home, f'[prometheus]\nurl = "{url}"\ncluster = "prod"')
            load(home, allocations=bill)
            goodspend(home.path, "pull", "prometheus", "--from", "2026-11-02", "--to", "2026-11-03")
        lines = costs(home, "pod", "state")
    found, true, real = Counter[str](), 0.0, 0.0
    for kind, replica in fleet:
        found[kind] += lines.get((replica.name, "prewarm_miss"), 0)
        if kind in ("wrong", "cron"):
            true += sum(cost for (name, _), cost in lines.items() if name == replica.name)
            real += (replica.end - replica.start) * MINUTE_COST
    right, title = found["wrong"] + found["cron"], f"{'with' if with_state else 'without'} kube-state-metrics"
    say(f"{title}: precision by cost", f"{right / found.total():.1%}")
    say(f"{title}: recall by billed cost", f"{right / true:.1%} (the bill has {true / real:.0%} of their time)")
    say(f"{title}: cost found, by what happened", {kind: round(cost, 2) for kind, cost in found.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workloads", type=int, default=60)
    parser.add_argument("--seed", type=int, default=4)
    arguments = parser.parse_args()
    seeded = random.Random(arguments.seed)
    replicas = [one for number in range(arguments.workloads) for one in workload(f"model{number}", seeded)]
    say("replicas", dict(Counter(kind for kind, _ in replicas)))
    for has_state in (True, False):
        score(replicas, has_state)
