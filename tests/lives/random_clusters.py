"""Seeded clusters over three hours and a midnight: what happened, what was scraped, and what OpenCost would bill.

Times are seconds from `START`. Scrapes fall on the half minute, so a life on whole minutes can be told exactly.
"""

import json
import os
import random
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from tests.support.build import idle, pod

START, HOURS = datetime(2026, 12, 27, 23), 3
SEEDS = range(int(os.environ.get("GOODSPEND_SEEDS", 4)))
OUTAGE = range(110 * 60, 131 * 60)
"""Prometheus was down across the top of an hour. Nothing begins or ends then."""
SCRAPES = [second for second in range(-3570, (HOURS + 1) * 3600, 60) if second not in OUTAGE]
CARDS, CORES, CORE_PRICE = 4, 8, 0.06
_ZERO = START.replace(tzinfo=UTC).timestamp()


class Node(NamedTuple):
    name: str
    start: int
    end: int
    price: float


class Life(NamedTuple):
    name: str
    uid: str
    node: Node
    gpus: int
    start: int
    ran: int
    end: int
    listed_until: int


class Cluster:
    def __init__(self, seed):
        chance = random.Random(seed)
        self.name, self.has_state_metrics = f"seed-{seed}", seed % 2 == 0
        self.nodes = [
            Node("fixed", -7200, 36000, 2.0),
            Node("scaled", 60 * chance.randint(1, 50), 60 * chance.randint(135, 175), 3.0),
            Node("brief", 61 * 60, 64 * 60, 5.0),
        ]
        self.lives = [Life("steady-0", "steady", self.nodes[0], 1, -7200, -7200, 36000, 36000)]
        self.lives.append(Life("brief-0", "brief", self.nodes[2], 4, 61 * 60, 61 * 60, 64 * 60, 64 * 60))
        for lane, (gpus, nodes) in enumerate([(2, self.nodes[:1]), (3, self.nodes[1:2]), (1, self.nodes[:2])]):
            minute = chance.randint(-20, 5)
            while minute < HOURS * 60:
                start = (minute + chance.choice([0, 1, 9])) * 60
                ran = start + chance.choice([0, 0, 2, 8]) * 60
                end = ran + chance.choice([1, 3, 4, 8, 13, 45]) * 60
                minute, node, uid = end // 60, chance.choice(nodes), f"{lane}-{start}"
                is_job = lane < 2
                if is_job and self.has_state_metrics:  # its times are exact
                    start, end = start + chance.randint(0, 20) * (start < ran), end - chance.randint(0, 20)
                is_seen = not any(time + edge in OUTAGE for time in (start, ran, end) for edge in (-60, 60))
                if is_seen and node.start <= start and end <= node.end:
                    name = f"job{lane}-{len(self.lives)}" if is_job else "set-0"
                    self.lives.append(Life(name, uid, node, gpus, start, ran, end, end + 1800 * is_job))

    def series(self):
        def lines(name, value, since, until, job="opencost", **labels):
            listed = ",".join(f'{key}="{text}"' for key, text in (labels | {"cluster": self.name, "job": job}).items())
            return [f'{name}{{setup="random",{listed}}} {value} {_ZERO + at}' for at in SCRAPES if since <= at < until]

        for name, start, end, price in self.nodes:
            figures = {"gpu": price, "cpu": CORE_PRICE, "ram": 0, "total": CARDS * price + CORES * CORE_PRICE}
            yield from lines("node_gpu_count", CARDS, start, end, node=name)
            for part, value in figures.items():
                yield from lines(f"node_{part}_hourly_cost", value, start, end, node=name)
        for name, uid, node, gpus, start, ran, end, gone in self.lives:
            own = {"namespace": "ml", "pod": name, "uid": uid}
            for resource, amount in (("nvidia_com_gpu", gpus), ("cpu", 1)):
                asks = own | {"container": "main", "resource": resource}
                yield from lines("kube_pod_container_resource_requests", amount, start - 600, start, **asks)
                yield from lines("kube_pod_container_resource_requests", amount, start, gone, node=node.name, **asks)
            yield from lines("kube_pod_labels", 1, start, gone, label_team=name[:3], **own)
            yield from lines("kube_pod_container_status_running", 1, ran, end, container="main", **own)
            if self.has_state_metrics:
                own["job"] = "kube-state-metrics"
                yield from lines("kube_pod_status_scheduled_time", _ZERO + start, start, gone, **own)
                yield from lines("kube_pod_container_state_started", _ZERO + ran, ran, gone, **own)
                yield from lines("kube_pod_completion_time", _ZERO + end, end, gone, **own)
                for phase, since, until in (
                    ("Pending", start - 600, ran),
                    ("Running", ran, end),
                    ("Succeeded", end, gone),
                ):
                    yield from lines("kube_pod_status_phase", 1, since, until, phase=phase, **own)

    def bill(self):
        """Allocations and assets, timed from the first to the last five-minute sample, with idle clamped by node."""
        allocations, assets = [], []
        for hour in range(HOURS):
            steps, window = range(hour * 3600, hour * 3600 + 3601, 300), START + timedelta(hours=hour)
            unused = dict.fromkeys(self.nodes, 0.0)
            other = 0.0
            for node in self.nodes:
                if times := _sampled([step for step in steps if node.start <= step < node.end], steps):
                    hours = (times["end"] - times["start"]) / timedelta(hours=1)
                    unused[node], other = CARDS * hours * node.price, other + CORES * CORE_PRICE * hours
                    assets.append(
                        {"window_start": window, "window_end": window + timedelta(hours=1), "cluster": self.name}
                        | {"node": node.name, "gpu_count": CARDS, "gpu_hours": CARDS * hours, "gpu_cost": unused[node]}
                        | {"total_cost": unused[node] + CORES * CORE_PRICE * hours, **times}
                    )
            for name in dict.fromkeys(life.name for life in self.lives):
                seen = [
                    (step, one)
                    for step in steps
                    for one in self.lives
                    if one.name == name and one.ran <= step < one.end
                ]
                if times := _sampled([step for step, _ in seen], steps):
                    life, hours = seen[0][1], (times["end"] - times["start"]) / timedelta(hours=1)
                    cost = life.gpus * hours * life.node.price
                    unused[life.node] -= cost
                    other -= CORE_PRICE * hours
                    place = {"cluster": self.name, "node": life.node.name, "labels": json.dumps({"team": name[:3]})}
                    allocations.append(
                        pod(
                            name,
                            cost + CORE_PRICE * hours,
                            gpus=life.gpus,
                            window=window,
                            gpu_cost=cost,
                            **place,
                            **times,
                        )
                    )
            gpu_cost = sum(max(cost, 0.0) for cost in unused.values())
            allocations.append(idle(gpu_cost + other, window=window, cluster=self.name, node=None, gpu_cost=gpu_cost))
        return allocations, assets


def hours_of(start, end, hour=None):
    """The part of a time that lies in one of the hours, or in any."""
    since, until = (0, HOURS * 3600) if hour is None else (hour * 3600, hour * 3600 + 3600)
    return max(min(end, until) - max(start, since), 0) / 3600


def _sampled(seen, steps):
    if not seen:
        return None
    start = min(seen[0], steps[-1] - 300)
    return {"start": START + timedelta(seconds=start), "end": START + timedelta(seconds=max(seen[-1], start + 300))}


CLUSTERS = [Cluster(seed) for seed in SEEDS]
