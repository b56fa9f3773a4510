import pytest

from models.core.home import Home
from tests.support.build import at, hold, idle, load, pod, request

SLY = "![](x)"


@pytest.fixture(scope="session")
def hour(tmp_path_factory):
    """One hour that can be added up by eye: `llm-0` costs $0.06 a minute, and $1 is idle.

    Minutes 0-10 are a session of Search, busy for 4. A guess is wrong for 20-30, another right for 30-35,
    and a third wrong for 5 minutes after the bill ends. Weights load for 40-42; the other 33 are standby.
    """
    home = Home(tmp_path_factory.mktemp("hour"))
    session = {"session_id": "s", "team": "Search", "service": "answers"}
    load(
        home,
        allocations=[pod(gpu_model="H100"), pod("dark-0", 1.2), idle(1)],
        requests=[request(at(1), at(5), **session)],
        holds=[
            hold("session", at(0), at(10), **session),
            hold("prewarm", at(20), at(30), result="expired", team=SLY, service=SLY, hold_id="wrong"),
            hold("prewarm", at(30), at(35), result="used", team=SLY, service=SLY),
            hold("prewarm", at(60), at(65), result="expired", team="Search", hold_id="unbilled"),
            hold("load", at(40), at(42)),
        ],
        outcomes=[{"service": name, "finished_at": at(5), "verdict": "pass", "count": 4} for name in ("answers", SLY)],
    )
    return home


@pytest.fixture(scope="session")
def bill_only(tmp_path_factory):
    """No telemetry and no idle rows. 2 November costs $24, the 3rd $36, and the 4th has only one hour."""
    home = Home(tmp_path_factory.mktemp("bill"))
    prices = [1] * 24 + [1.5] * 24 + [2]
    load(home, allocations=[pod(cost=cost, window=at(hours=n - 12)) for n, cost in enumerate(prices)])
    return home
