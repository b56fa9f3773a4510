"""An hour of a fleet on 30 October, and one on 2 November, with followers, a router and hosted calls.

`formats/2-compacted.zip` is a backup of it, made in format 2: loaded under AT_CLOSE, November's requests swept on
Spark, October closed, the settings changed to LATER, and October compacted.
"""

from tests.fleets.pods import RUNNING, lws, scraped
from tests.support.build import at, call, hold, idle, load, pod, request

AT_CLOSE = '[workloads.router]\nfollows = "big"\n'
LATER = AT_CLOSE + '[workloads.llm]\nsplit = "tokens"\n'
OCTOBER = -3


def bill(days):
    window = {"window": at(days=days)}
    return [
        *(lws("big", 0, worker, **window) for worker in (0, 1)),
        pod("router-0", 6, gpus=0, **window),
        idle(9, **window),
    ]


def requests(days):
    return [
        request(at(0, days=days), at(15, days=days), "big-0", team="red", task_id="a", ttft_ms=80.0),
        request(at(30, days=days), at(40, days=days), "big-0", team="blue", ttft_ms=300.0),
    ]


def load_fleet(home):
    """All but November's requests."""
    start = at(days=OCTOBER)
    tokens = {"input_tokens": 900, "output_tokens": 100}
    unnamed = {"window": start, "namespace": "batch", "controller": "jobs"}
    load(
        home,
        allocations=[
            *bill(OCTOBER),
            *bill(0),
            pod(cost=60, window=start),
            pod("gauged-0", 12, window=start),
            *(pod(None, 5, node=node, **unnamed) for node in ("a", "b")),
        ],
        requests=[
            *requests(OCTOBER),
            request(start, at(10, days=OCTOBER), team="red", **tokens),
            request(at(10, days=OCTOBER), at(20, days=OCTOBER), team="blue", input_tokens=9, output_tokens=1),
            request(start, at(5, days=OCTOBER), None, workload="jobs", team="green"),
            call(start, "gpt", cost=7.0, team="red", task_id="a"),
        ],
        holds=[
            hold("prewarm", at(28, days=days), at(32, days=days), "big-0", team="blue", hold_id=f"w{days}")
            for days in (OCTOBER, 0)
        ],
        metrics=scraped("gauged-0", RUNNING, lambda minute: minute % 2, range(OCTOBER * 1440, OCTOBER * 1440 + 61, 5)),
    )
