"""Tasks count where their calls are loaded. Each task takes one call of $1, and another service calls all along."""

import pytest

from models.core.home import Home
from models.operations.current import open_snapshot
from models.reports.outcomes import outcomes
from tests.outcomes.helpers import assert_has, by, outcome
from tests.support.build import at, call, load, pod, request

DAYS, TASKS = range(6), range(10)


def calls(service, days, traced=True, provider="openai"):
    return [
        call(at(n, days=day), "big", provider, cost=1.0, service=service, task_id=f"t{day}-{n}" if traced else None)
        for day in days
        for n in TASKS
    ]


def verdicts(service, days, delay=0):
    return [outcome(f"t{day}-{n}", "pass", at(n + 1, days=day + delay), service) for day in days for n in TASKS]


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("partial-exports"))
    requests = [
        *calls("neighbour", DAYS),
        *calls("began-late", (4, 5)),
        *calls("began-late-untraced", (4, 5), traced=False),
        *calls("ended-early", (0, 1)),
        *calls("ended-early-untraced", (0, 1), traced=False),
        *calls("lost-a-file", (0, 1, 4, 5)),
        *calls("graded-later", (0, 1)),
        *calls("other-ids", (0, 1)),
        *calls("weekend-untraced", (3, 4), traced=False),
        *(request(at(n, days=5), at(n + 1, days=5), service="on-a-shared-pod") for n in TASKS),
    ]
    graded = [
        *(one for name in ("began-late", "began-late-untraced", "ended-early") for one in verdicts(name, DAYS)),
        *(one for name in ("lost-a-file", "on-a-shared-pod", "ended-early-untraced") for one in verdicts(name, DAYS)),
        *verdicts("graded-later", (0, 1), delay=3),
        *(outcome(f"ticket-{n}", "pass", at(days=2), "other-ids", started_at=at()) for n in range(20)),
        *verdicts("weekend-untraced", (3,)),
        *verdicts("weekend-untraced", (4,), delay=1),
        *verdicts("after-the-log", (0,), delay=2),
        outcome("needed-no-call", "pass", at(days=2), "after-the-log"),
        *verdicts("cut-at-noon", (0,)),
        *(outcome(f"later-{n}", "pass", at(n, hours=3), "cut-at-noon") for n in range(5)),
    ]
    load(home, allocations=[pod(cost=10, window=at(days=day)) for day in DAYS], requests=requests, outcomes=graded)
    load(home, requests=[*calls("after-the-log", (0,), provider="xai"), *calls("cut-at-noon", (0,), provider="xai")])
    return by(outcomes(open_snapshot(home)))


@pytest.mark.parametrize(
    ("service", "cost", "verified", "left_out"),
    [
        ("began-late", 20, 20, 40),
        ("began-late-untraced", 20, 20, 40),
        ("on-a-shared-pod", 10, 10, 50),
        ("ended-early", 20, 20, 40),
        ("ended-early-untraced", 20, 20, 40),
        ("lost-a-file", 40, 40, 20),
        ("graded-later", 20, 20, 0),
        ("other-ids", 20, 20, 0),
        ("weekend-untraced", 20, 20, 0),
        ("after-the-log", 10, 11, 0),
        ("cut-at-noon", 10, 10, 5),
    ],
)
def test_the_cost_and_the_count_are_of_the_same_tasks(rows, service, cost, verified, left_out):
    assert_has(rows[service], cost=cost, cost_per_verified=cost / verified, tasks_left_out=left_out)
