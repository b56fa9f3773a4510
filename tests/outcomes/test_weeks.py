"""Four weeks without task ids, from a Monday. A day costs $40, and a working day finishes 20 tasks."""

import pytest

from models.core.home import Home
from models.operations.current import open_snapshot
from models.reports.outcomes import outcomes
from tests.outcomes.helpers import assert_has, by, outcome
from tests.support.build import at, configure, load, pod, request

DAYS = range(28)
WORKING_DAYS = [day for day in DAYS if day % 7 < 5]
# By service, the tasks with a verdict on each day.
VERDICTS = {
    "two-lost": {day: 20 for day in DAYS if day not in (9, 10)},
    "caught-up": {day: 20 for day in DAYS if day != 9} | {10: 40},
    "alternate": dict.fromkeys(DAYS[1::2], 40),
    "long": {day: 20 for day in DAYS if day not in (9, 10)},
    "weekdays": dict.fromkeys(WORKING_DAYS, 20),
    "from-friday": dict.fromkeys(WORKING_DAYS[4:], 20),
    "from-thursday": dict.fromkeys(WORKING_DAYS[3:], 20),
    "still-coming": dict.fromkeys(DAYS, 20) | {27: 5},
    "from-evening": dict.fromkeys(DAYS, 20) | {0: 3},
    "trickle": dict.fromkeys(DAYS, 2),
    "small": dict.fromkeys(DAYS, 2),
}
REQUESTS_A_DAY = {"still-coming": 20, "small": 4}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("weeks"))
    verdicts = [
        outcome(f"t{day}-{n}", "pass", at(30, days=day), name, started_at=at(days=day - 2) if name == "long" else None)
        for name, days in VERDICTS.items()
        for day, tasks in days.items()
        for n in range(tasks)
    ]
    requests = [
        request(at(n, days=day), at(n + 1, days=day), f"{name}-0")
        for name, count in REQUESTS_A_DAY.items()
        for day in DAYS
        for n in range(count)
    ]
    bill = [pod(f"{name}-0", 40, window=at(days=day)) for name in VERDICTS for day in DAYS]
    configure(home, "[services]\nalternate.min_pass_rate = 0.9\nsmall.min_pass_rate = 0.9")
    load(home, allocations=bill, requests=requests, outcomes=verdicts)
    return by(outcomes(open_snapshot(home)))


@pytest.mark.parametrize(
    ("service", "expected"),
    [
        ("two-lost", {"cost_per_verified": 2, "cost_left_out": 80}),
        ("long", {"cost_per_verified": 2, "cost_left_out": 80}),
        ("caught-up", {"cost_per_verified": 2, "cost_left_out": 0}),
        ("alternate", {"cost_per_verified": 27 * 40 / 560}),
        ("weekdays", {"cost_per_verified": 7 * 40 / 100, "cost_left_out": 0}),
        ("from-friday", {"cost": 22 * 40, "verified": 16 * 20}),
        ("from-thursday", {"cost": 24 * 40, "verified": 17 * 20}),
        ("still-coming", {"cost_per_verified": 2, "tasks_left_out": 5}),
        ("from-evening", {"cost_per_verified": 2, "tasks_left_out": 3}),
        ("trickle", {"cost_per_verified": None, "needs_answer": True, "cost_per_verified_if_complete": 20}),
        ("alternate", {"pass_rate": None, "meets_requirement": None}),
        ("small", {"pass_rate": 1, "meets_requirement": True}),
        ("small", {"cost_per_verified": 20}),
    ],
)
def test_the_figures(rows, service, expected):
    assert_has(rows[service], **expected)
