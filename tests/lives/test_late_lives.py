"""Lives that arrive after the month was closed, for a pod that OpenCost billed from 5 to 55 at 6 an hour."""

from pytest import approx

from tests.support.build import HOUR, NOON, at, costs, idle, load, pod, request


def life(uid, node, since, until):
    hour = {"window_start": NOON, "window_end": NOON + HOUR, "namespace": "ml", "pod": "llm-0", "gpus": 1.0}
    return hour | {
        "uid": uid,
        "node": node,
        "start": at(since),
        "ran_at": at(since),
        "end": at(until),
        "gpu_hourly": 6.0,
    }


def test_lives_correct_a_closed_month_and_each_keeps_its_own_requests(home, goodspend):
    requests = [request(at(10), at(15), output_tokens=7), request(at(40), at(50), output_tokens=11)]
    load(home, allocations=[pod(cost=5, start=at(5), end=at(55)), idle(7)], requests=requests)
    goodspend("close", "2026-11", "--force")
    closed = goodspend("chargeback", "2026-11", "--format", "csv").out
    other = life("c", "node-1", 0, 30) | {"pod": "job-0", "labels": '{"team": "lab"}'}
    load(home, lives=[life("a", "node-1", 4, 26), life("b", "node-2", 39, 57), other])

    by_node = {key[1:]: cost for key, cost in costs(home, "pod", "node", "state").items() if key[0] == "llm-0"}
    assert by_node == approx(
        {("node-1", "serving"): 0.5, ("node-1", "standby"): 1.7, ("node-2", "serving"): 1, ("node-2", "standby"): 0.8}
    )
    assert [(row["requests"], row["output_tokens"]) for row in goodspend.json("report", "serving")] == [(2, 18)]
    assert goodspend("chargeback", "2026-11", "--format", "csv").out == closed
    moved = round(12 * 3 / 7, 2)  # the job's 3, and its share of the idle 5
    corrections = {row["team"]: row["correction"] for row in goodspend.json("chargeback", "2026-12")}
    assert corrections == {"lab": moved, "ml": -moved}
