import os

import pytest

from tests.fleets.brute_force import FleetRules
from tests.fleets.worlds import random_fleet
from tests.ledger import brute_force
from tests.ledger.test_against_brute_force import assert_same_ledger, configured_policy
from tests.support.build import load


@pytest.mark.parametrize("seed", range(int(os.environ.get("GOODSPEND_SEEDS", 3))))
def test_a_fleets_ledger_equals_a_minute_by_minute_count(home, seed):
    policy, fleet = configured_policy(home, seed), random_fleet(seed, clusters=5)

    load(home, **vars(fleet.world), metrics=fleet.metrics)

    assert_same_ledger(home, brute_force.ledger(fleet.world, policy, FleetRules(fleet, policy)))
