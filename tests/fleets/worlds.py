"""Random fleets around one midnight: leader-worker sets, Ray clusters and data-parallel engines."""

import random
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.fleets.pods import RUNNING, lws, ray
from tests.ledger.worlds import MINUTES, TEAMS, World, minute
from tests.support.build import HOUR, idle


class Place(NamedTuple):
    """What the labels are meant to say of a pod."""

    workload: str
    replica: str
    is_leader: bool
    is_ray: bool = False


@dataclass
class Fleet:
    world: World = field(default_factory=World)
    metrics: list = field(default_factory=list)
    places: dict = field(default_factory=dict)


def random_fleet(seed, clusters):
    chance, fleet = random.Random(seed), Fleet()
    for number in range(clusters):
        _add_cluster(fleet, chance, f"f{number}")
    return fleet


def _add_cluster(fleet, chance, cluster):
    pods = {}
    for name in (f"{cluster}traced", f"{cluster}gauged", f"{cluster}dark"):
        for group in range(chance.randint(1, 2)):
            for worker in range(chance.randint(1, 3)):
                row = lws(name, group, worker, labels={"team": chance.choice([*TEAMS, ""])})
                pods[row["pod"]] = row, chance.choice([1, 8]), Place(name, f"{name}/{group}", worker == 0)
    app, owner = f"{cluster}app", chance.choice(TEAMS)
    for member in ("head", "w1", "w2", "w3"):
        row = ray(app, member, 0, labels={"team": owner})
        pods[row["pod"]] = row, 0 if member == "head" else 2, Place(app, app, member == "head", is_ray=True)
    fleet.places |= {name: place for name, (*_, place) in pods.items()}
    _add_bill(fleet.world, chance, cluster, pods)

    def leaders(workload):
        return [name for name, (*_, place) in pods.items() if place.is_leader and place.workload == cluster + workload]

    in_ray = chance.choice([[], ["head"], ["w1"], ["w1", "w2"], ["head", "w1"]])
    _add_records(fleet.world, chance, cluster, [*pods], leaders("traced") + [f"{app}-{one}" for one in in_ray])
    for name in leaders("gauged"):
        for engine in range(chance.randint(1, 4)):
            fleet.metrics += [
                {"time": minute(m), "pod": name, "name": RUNNING, "series": f"engine={engine}"}
                | {"value": chance.choice([0.0, 0.0, 3.0])}
                for m in range(0, MINUTES + 1, 5)
            ]


def _add_bill(world, chance, cluster, pods):
    # Every pod has the first hour and the last. Between them it may be missing, or live for a part.
    for first, hours in chance.choice([[(0, 1), (1, 1), (2, 1), (3, 1)], [(0, 1), (1, 2), (3, 1)]]):
        start, end = minute(first * 60), minute((first + hours) * 60)
        world.allocations.append(idle(chance.randint(0, 40), cluster=cluster, window=start, length=hours * HOUR))
        for name, (row, gpus, place) in pods.items():
            life, is_gauged = (start, end), "gauged" in name and place.is_leader
            if first in (1, 2) and not is_gauged and chance.random() < 0.4:
                life = sorted(minute(first * 60 + chance.randrange(0, hours * 60 + 1, 15)) for _ in "se")
            cost = chance.randint(1, 90) / 8
            if life[0] < life[1]:
                world.allocations.append(
                    row
                    | {"cluster": cluster, "window_start": start, "window_end": end, "start": life[0], "end": life[1]}
                    | {"total_cost": cost, "gpu_cost": 0.75 * cost * bool(gpus)}
                    | {"gpu_hours": gpus * (life[1] - life[0]) / HOUR}
                    | {"gpu_usage": chance.choice([None, 0.0, 0.25, 0.5]) if gpus else None}
                )


def _add_records(world, chance, cluster, pods, served):
    def record(among):
        start = chance.randrange(0, MINUTES - 5, 5)
        return {
            "pod": chance.choice(among),
            "start": minute(start),
            "end": minute(min(start + chance.choice([1, 5, 10, 25, 70]), MINUTES - 1)),
            "team": chance.choice([*TEAMS, None]),
            "service": chance.choice(["search", "chat", None]),
            "session_id": chance.choice(["s1", None]),
        }

    for number in range(chance.randint(10, 40)):
        world.requests.append(
            record(served) | {"request_id": f"{cluster}-{number}", "gpus": chance.choice([None, 1.0])}
        )
    for number in range(chance.randint(5, 20)):
        kind = chance.choice(["session", "prewarm", "prewarm", "load", "preemption"])
        # A service of its own keeps two different holds from passing for one.
        hold = record(pods) | {"hold_id": f"h{number}", "kind": kind, "caused_by": chance.choice([*TEAMS, None])}
        hold |= {"result": chance.choice([None, None, "used", "expired"]), "service": f"service-{number}"}
        if hold["start"].date() == hold["end"].date():
            world.holds.append(hold)
            if f"{hold['pod']}-1" in pods:
                world.holds.append(hold | {"pod": f"{hold['pod']}-1"})
