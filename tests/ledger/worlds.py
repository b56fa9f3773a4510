"""Random inputs around one midnight. Each cluster is a story of its own, so one load tries many."""

import json
import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tests.support.build import HOUR, at, idle, pod

EVENING = at(hours=10)
MINUTES = 240
TEAMS = ("red", "green", "blue")
SETTINGS = '[services.search]\nteam = "blue"\n'


@dataclass
class World:
    allocations: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    holds: list = field(default_factory=list)

    def moved(self, days):
        """To another night, with ids that no other night has."""
        for row in (*self.allocations, *self.requests, *self.holds):
            row |= {name: value + timedelta(days) for name, value in row.items() if isinstance(value, datetime)}
            row |= {name: f"{row[name]}/{days}" for name in ("hold_id", "request_id") if name in row}
        return self


def minute(offset):
    return at(offset, hours=10)


def random_world(seed, clusters):
    chance, world = random.Random(seed), World()
    for number in range(clusters):
        _add_cluster(world, chance, f"c{number}")
    waits = random.Random(seed)
    for one in world.requests:
        one["queue_ms"] = waits.choice([None, None, 0.0, 60_000.0, 240_000.0, 1_800_000.0])
    return world


def _add_cluster(world, chance, cluster):
    # Some clusters have a window that crosses midnight.
    windows = chance.choice([[(0, 1), (1, 1), (2, 1), (3, 1)], [(0, 1), (1, 2), (3, 1)]])
    names = [f"{cluster}{workload}-{replica}" for workload in "abc" for replica in range(chance.randint(1, 2))]
    gpus = {name: chance.choice([0, 1, 2, 4, 8]) for name in names}
    for first, hours in windows:
        window = {"cluster": cluster, "window": minute(first * 60), "length": hours * HOUR}
        world.allocations.append(idle(chance.randint(-5, 40), gpu_cost=chance.randint(0, 20) / 1, **window))
        world.allocations.append(pod("dns-0", chance.randint(1, 9) / 7, gpus=0, namespace="kube-system", **window))
        for name in chance.sample(names, chance.randint(1, len(names))):
            start, end = first * 60, (first + hours) * 60
            if chance.random() < 0.3:
                start, end = sorted(chance.randrange(start, end + 1, 15) for _ in "se")
            cost = chance.randint(-3, 90) / 8
            row = pod(name, cost, gpus=gpus[name], start=minute(start), end=minute(end), **window)
            row["gpu_cost"] *= 0.75
            row["gpu_usage"] = chance.choice([None, 0.0, 0.25, 1.5]) if row["gpu_hours"] else None
            row["labels"] = json.dumps({"team": chance.choice([*TEAMS, ""])})
            world.allocations.append(row)

    def record(pods):
        start = chance.randrange(0, MINUTES - 5, 5)
        return {
            "pod": chance.choice(pods),
            "start": minute(start),
            "end": minute(min(start + chance.choice([0, 1, 5, 5, 10, 25, 70]), MINUTES)),
            "team": chance.choice([*TEAMS, None, None]),
            "service": chance.choice(["search", "chat", None, None]),
            "session_id": chance.choice(["s1", "s2", None, None]),
        }

    served = [name for name in names if "c-" not in name]
    for number in range(chance.randint(0, 40)):
        asked = chance.choice([None, None, 0.5, 1.0, 3.0, 16.0])
        world.requests.append(record(served) | {"request_id": f"{cluster}-{number}", "gpus": asked})
    for number in range(chance.randint(0, 20)):
        kind = chance.choice(["session", "prewarm", "prewarm", "load", "preemption"])
        extras = {
            "result": chance.choice([None, None, None, "used", "expired", "reassigned"]),
            "caused_by": chance.choice([*TEAMS, None]),
        }
        world.holds.append(record(names) | extras | {"hold_id": f"h{number}", "kind": kind})
