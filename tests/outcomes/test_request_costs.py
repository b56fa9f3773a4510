"""Cost per completed request, before there are any outcomes. The data is synthetic."""

import pytest
from pytest import approx

from models.core.home import Home
from tests.support.build import at, call, configure, idle, load, pod, request
from tests.support.cli import Goodspend
from tests.support.pages import open_page, words


def counters(name, *metrics):
    values = {"vllm:num_requests_running": lambda minute: 1} | {metric: lambda minute: minute for metric in metrics}
    return [
        {"time": at(minute), "pod": name, "name": metric, "value": float(value(minute))}
        for metric, value in values.items()
        for minute in range(61)
    ]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("requests"))
    configure(home, '[models]\n"gpt-5" = "external"')
    tokens = ("vllm:prompt_tokens_total", "vllm:generation_tokens_total")
    served = [pod(f"{name}-0", 3, labels=f'{{"team": "ml", "service": "{name}"}}') for name in ("chat", "mute", "llm")]
    load(
        home,
        allocations=[*served, idle(3), pod("chat-0", 3, window=at(days=1), labels=served[0]["labels"])],
        metrics=[*counters("chat-0", *tokens, "vllm:request_success_total"), *counters("mute-0", *tokens)],
        requests=[
            request(at(0), at(30), service="long"),
            *(
                request(at(30 + 5 * n), at(35 + 5 * n), service="short", status="ok" if n else "error")
                for n in range(6)
            ),
            *(call(at(n), "gpt-5", service="hosted", cost=0.3, status="ok" if n else "failure") for n in range(4)),
        ],
    )
    return home


def test_only_completed_requests_count_and_only_days_on_which_they_are_known(home):
    found = {
        row["service"]: row["cost_per_completed_request"] for row in Goodspend(home).json("report", "request-costs")
    }
    # Each pod costs 3, and carries 1 of idle.
    assert found == approx({"chat": 4 / 60, "long": 2 / 1, "short": 2 / 5, "hosted": 1.2 / 3})


def test_it_stands_in_for_the_verified_figure_and_names_the_next_step(home):
    shown = words(open_page(home, "overview"))
    assert "Cost per completed request" in shown and "Cost per verified outcome" not in shown
    assert "For a verified figure, load a file" in shown and "Busy is not full" in shown
