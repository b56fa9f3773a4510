"""Four hours around a midnight, with one of everything that fleets and prices add to a plain cluster."""

import random
from datetime import date

from tests.fleets.pods import FINISHED, PROMPT, RUNNING, labelled, llm_d, lws
from tests.fleets.worlds import random_fleet
from tests.ledger.worlds import MINUTES, minute
from tests.support.build import call, idle, request

SETTINGS = """
[services]
search = { team = "blue", ttft_ms = 500 }
chat = { ttft_ms = 507 }

[models]
"adapter-*" = "prod/ml/solo"
"rented-*" = "external"

[workloads]
sliced = { gpu_share = 0.25 }
router = { follows = "solo" }
"""


def inputs():
    """The rows of each kind."""
    chance, fleet = random.Random(0), random_fleet(1, clusters=3)
    requests = [*fleet.world.requests, *_own_requests(chance)]
    for number, one in enumerate(requests):
        one |= {"input_tokens": 100 + number, "output_tokens": 2 * number}
        one |= {"ttft_ms": chance.choice([None, 0.0, 495.0, 500.0, 503.0, 510.0, chance.uniform(1, 3000)])}
        one |= {"queue_ms": chance.uniform(0, 50), "task_id": chance.choice([None, f"t{number % 40}"])}
    since = {"starts": date(2026, 1, 1)}
    return {
        "allocations": [*fleet.world.allocations, *_own_pods()],
        "holds": fleet.world.holds,
        "metrics": [*fleet.metrics, *_engine()],
        "requests": requests,
        "exchange_rates": [{"month": "2026-10", "currency": "EUR", "rate": 1.25}],
        "rates": [
            since | {"cluster": "prod", "gpu_hourly": 2.5},
            since | {"model": "rented-*", "input_per_million": 300.0, "output_per_million": 900.0},
        ],
        "recharges": [since | {"service": "chat", "to_team": "funder", "share": 0.4}],
        "outcomes": [
            {"service": service, "task_id": f"t{number}", "finished_at": minute(MINUTES - 1), "verdict": "pass"}
            for service in ("search", "chat")
            for number in range(40)
        ],
    }


def _own_pods():
    for hour in range(MINUTES // 60):
        when = {"window": minute(60 * hour)}
        yield idle(3, **when)
        yield from (labelled(f"{name}-0", 4, {}, **when) for name in ("solo", "sliced", "probed", "untimed"))
        yield from (labelled(f"pair-{number}", 4, {}, **when) for number in range(2))
        yield labelled("router-0", 1, {}, gpus=0, **when)
        yield from (llm_d("split", role, **when) for role in ("prefill", "decode"))
        yield from (lws("relay", 0, worker, **when) for worker in range(2))


def _own_requests(chance):
    for start in range(0, MINUTES - 20, 7):
        span = minute(start), minute(start + chance.randint(1, 15))
        whose = {"service": chance.choice(["search", "chat", None]), "team": chance.choice(["red", None])}
        yield request(*span, None, model="adapter-7", **whose)
        yield request(*span, "sliced-0", gpus=0.1, **whose)
        yield from (request(*span, f"split-{role}-0", **whose) for role in ("prefill", "decode"))
        yield request(*span, None, workload="pair", **whose)
        yield request(*span, None, model="unheard-of", **whose)
        yield request(*span, "untimed-0", handled_as="untimed", **whose)
        yield request(*span, "probed-0", handled_as="health_check" if start % 2 else None, **whose)
        yield request(*span, "solo-0", handled_as=chance.choice(["cache_hit", "rejected"]), **whose)
        if not 100 < start < 130:  # the lead changes at midnight
            yield request(*span, "relay-0" if start < 120 else "relay-0-1", **whose)
        yield call(span[0], "big", cost=0.5, currency=chance.choice([None, "EUR"]), **whose)
        yield call(span[0], "rented-mini", None, cached_input_tokens=50, **whose)
        yield call(span[0], "unpriced", handled_as=chance.choice([None, "health_check", "cache_hit"]), **whose)


def _engine():
    """It counts the health checks too, so without them the records would look sampled."""
    for at in range(0, MINUTES + 1, 5):
        for name, value in ((RUNNING, 1), (FINISHED, min(at, MINUTES - 20) // 7), (PROMPT, 100 * at)):
            yield {"time": minute(at), "pod": "probed-0", "name": name, "value": float(value)}
