import os

import pytest

from models.operations.current import open_snapshot
from tests.ledger import brute_force
from tests.ledger.worlds import SETTINGS, random_world
from tests.support.build import configure, load

CHOICES = {
    "standby": ("consumers", "owner", "platform"),
    "prewarm_miss": ("requester", "owner", "platform"),
    "preemption": ("moved", "preemptor", "platform"),
    "idle": ("proportional", "even", "platform"),
    "overhead": ("even", "platform", "proportional"),
}


def configured_policy(home, seed):
    # The first three seeds take every choice of every policy once; later ones mix them.
    policy = {
        name: choices[(seed + seed // 3 * position) % 3] for position, (name, choices) in enumerate(CHOICES.items())
    }
    configure(home, SETTINGS + "[policy]\n" + "".join(f'{name} = "{one}"\n' for name, one in policy.items()))
    return policy


def assert_same_ledger(home, expected):
    rows = open_snapshot(home).select(
        "select day, cluster, workload, state, team, service, sum(cost) as cost, sum(gpu_cost) as gpu_cost "
        "from ledger group by all"
    )
    found = {brute_force.Line(*list(row.values())[:6]): (row["cost"], row["gpu_cost"]) for row in rows}
    assert len({line.state for line in expected}) >= 12
    for line in sorted(found.keys() | expected.keys(), key=lambda line: line.workload is None):
        amounts = [float(amount) for amount in found.get(line, (0, 0))]
        assert amounts == pytest.approx([float(one) for one in expected.get(line, (0, 0))], abs=1e-6), line


@pytest.mark.parametrize("seed", range(int(os.environ.get("GOODSPEND_SEEDS", 4))))
def test_the_ledger_equals_a_minute_by_minute_count(home, seed):
    policy, world = configured_policy(home, seed), random_world(seed, clusters=12)

    load(home, **vars(world))

    assert_same_ledger(home, brute_force.ledger(world, policy))
