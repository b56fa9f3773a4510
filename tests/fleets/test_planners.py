"""A model on several pods gets the plans that it would get on one pod of their summed size."""

import pytest
from pytest import approx

from models.core.home import Home
from tests.fleets.pods import lws, ray
from tests.support.build import at, hold, load, pod, request
from tests.support.cli import Goodspend

HOURS = range(3)
FLEETS = {
    "one pod": lambda n, **when: [pod(f"llm-{n}", 48, gpus=16, **when)],
    "leader and worker": lambda n, **when: [lws("llm", n, worker, **when) for worker in (0, 1)],
    "ray": lambda n, **when: [
        ray("llm", "head", 0.5, ending=f"-x7k2{n + 4}", **when) | {"pod": f"llm-{n}"},
        ray("llm", f"gpus-{n}", 47.5, 16, ending=f"-x7k2{n + 4}", **when),
    ],
}
COMMANDS = (
    "report serving",
    "report warm-hold",
    "report prewarms",
    "plan keep-alive --workload llm --timeouts 30,600 --load-seconds 60",
    "plan capacity",
    "plan self-host --input-price 30 --output-price 30",
    "plan throughput --gain 0.25",
)


def home_of(fleet, folder):
    tokens = {"input_tokens": 80_000, "output_tokens": 20_000, "session_id": "s"}
    test = {"workload": "llm", "replicas": 1, "request_rate": 0.5, "throughput": 0.5, "completed": 500, "failed": 0}
    load(
        home := Home(folder),
        allocations=[row for hour in HOURS for n in (0, 1) for row in FLEETS[fleet](n, window=at(hours=hour))],
        requests=[request(at(m), at(m + 2), f"llm-{m % 2}", team="search", **tokens) for m in range(0, 178, 7)],
        holds=[
            hold("session", at(0), at(30), session_id="s", team="search"),
            hold("prewarm", at(31), at(40), team="ads", result="expired"),
            hold("prewarm", at(50), at(51), "llm-gone", team="ads", result="expired", workload="llm"),
        ],
        loadtests=[test],
    )
    return Goodspend(home)


@pytest.fixture(scope="module")
def homes(tmp_path_factory):
    return {fleet: home_of(fleet, tmp_path_factory.mktemp("home")) for fleet in FLEETS}


@pytest.mark.parametrize("fleet", ["leader and worker", "ray"])
@pytest.mark.parametrize("command", COMMANDS)
def test_the_answer_is_that_of_one_pod(homes, fleet, command):
    expected = homes["one pod"].json(*command.split())
    assert expected
    assert homes[fleet].json(*command.split()) == [approx(row) for row in expected]


def test_a_controllers_name_finds_the_workload_in_a_flag(homes):
    keep_alive = ("plan", "keep-alive", "--timeouts", "30", "--load-seconds", "60", "--workload")
    goodspend = homes["leader and worker"]
    assert goodspend.json(*keep_alive, "prod/ml/llm-1") == goodspend.json(*keep_alive, "llm")
