"""Two hours of a small company, on 30 October and on 2 November, with a line of every kind of payer.

`formats/1-compacted.zip` is a backup of it, made in format 1: loaded under SEARCH_IS_BLUE, November closed, the
service's team changed to green, and October compacted.
"""

from tests.support.build import at, hold, idle, load, pod, request

SEARCH_IS_BLUE = '[services.search]\nteam = "blue"\n'
SEARCH_IS_GREEN = '[services.search]\nteam = "green"\n'
OCTOBER = -3


def november_bill():
    return [pod(cost=288), idle(0.0)]


def load_autumn(home):
    def minute(number):
        return at(number, days=OCTOBER)

    october = {"window": minute(0)}
    load(
        home,
        allocations=[
            pod(cost=60, **october),
            pod("train-0", 30, labels='{"team": "lab"}', gpu_usage=0.5, **october),
            pod("web-0", 10, gpus=0, labels='{"team": "Red"}', **october),
            idle(9, **october),
        ],
        requests=[
            request(minute(0), minute(10), service="search", task_id="t", input_tokens=900, output_tokens=100),
            request(minute(10), minute(20), team="Red", session_id="s", input_tokens=9, output_tokens=1),
        ],
        holds=[
            hold("session", minute(10), minute(25), team="Red", session_id="s", hold_id="h3"),
            hold("prewarm", minute(30), minute(36), team="Red", result="expired", hold_id="h4"),
            hold("load", minute(40), minute(44), hold_id="h5"),
            hold("preemption", minute(0), minute(6), pod="train-0", caused_by="Red", hold_id="h6"),
        ],
        outcomes=[{"service": "search", "task_id": "t", "finished_at": minute(11), "verdict": "pass"}],
    )
    # Nobody is served in November's hour, so its standby goes to those who were in October's.
    load(home, allocations=november_bill(), requests=[request(at(5), at(5))])
