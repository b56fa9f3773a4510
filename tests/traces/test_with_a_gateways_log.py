"""A client's spans beside the log of the gateway that it called. The gateway's spend on a call is 0.4."""

import json

import pytest

from models.core.home import Home
from tests.support.build import at, configure, costs, load, pod
from tests.support.cli import Goodspend
from tests.traces.spans import RATES, chat, saved

CLIENT = {"server.address": None, "gen_ai.provider.name": "openai"}
OWN_GPUS = {"model": "hosted_vllm/llama", "custom_llm_provider": "hosted_vllm", "api_base": "http://llm.ml.svc"}
HOSTED, OURS = "api:openai", "prod"


def logged(request_id, start, end, **other):
    times = {"startTime": f"{at(seconds=start).isoformat()}Z", "endTime": f"{at(seconds=end).isoformat()}Z"}
    route = {"model": "big", "model_group": "big", "custom_llm_provider": "openai", "api_base": "api.openai.com"}
    usage = {"spend": 0.4, "prompt_tokens": 100_000, "completion_tokens": 10_000}
    return {"request_id": f"chatcmpl-{request_id}"} | times | route | usage | other


STORIES = {
    "no response id": (
        {HOSTED: 0.4},
        lambda client: [client(1, 0, 5)],
        [("a", 0.02, 4.98, {})],
    ),
    "like calls at once": (
        {HOSTED: 0.8},
        lambda client: [client(1, 0, 5), client(2, 0, 5.3)],
        [("b", 0.02, 4.98, {}), ("c", 0.02, 5.28, {})],
    ),
    "one of two went direct": (
        {HOSTED: 0.4 + 0.45},
        lambda client: [client(1, 0, 5), client(2, 0, 5.3)],
        [("d", 0.02, 4.98, {})],
    ),
    "other tokens, times, id or host": (
        {HOSTED: 4 * (0.4 + 0.45)},
        lambda client: [
            client(1, 0, 5),
            client(2, 10, 19),
            client(3, 20, 25, {"gen_ai.response.id": "another"}),
            client(4, 30, 35, {"server.address": "api.openai.com"}),
        ],
        [("e", 0, 5, {"completion_tokens": 9}), ("f", 10, 15, {}), ("g", 20, 25, {}), ("h", 30, 35, {})],
    ),
    "a cache hit": (
        {HOSTED: 0.4},
        lambda client: [
            client(1, 0, 5, {"gen_ai.response.id": "chatcmpl-i"}),
            client(2, 30, 30.2, {"gen_ai.response.id": "chatcmpl-i"}),
        ],
        [("i", 0.02, 4.98, {}), ("i_cache_hit1793.5", 30.05, 30.06, {"spend": 0, "cache_hit": "True"})],
    ),
    "the client guessed a cost": (
        {HOSTED: 0.4},
        lambda client: [client(1, 0, 5, {"gen_ai.response.id": "chatcmpl-j", "gen_ai.usage.cost": 0.45})],
        [("j", 0.02, 4.98, {})],
    ),
    "our model answered": (
        {OURS: 6 / 60},
        lambda client: [client(1, 0, 6, {"gen_ai.response.id": "chatcmpl-k"})],
        [("k", 0, 6, OWN_GPUS | {"spend": 0})],
    ),
}


@pytest.mark.parametrize("order", [1, -1], ids=["spans first", "log first"])
def test_each_call_costs_once_what_the_gateway_says(tmp_path, order):
    """Each story is a service with a minute of its own, so that one home serves them all."""
    home, spans, log = Home(tmp_path / "home"), [], []
    for minute, (service, (_, own_spans, rows)) in enumerate(STORIES.items()):
        shift = 60 * minute

        def client(number, start, end, attributes=(), shift=shift, service=service):
            own = CLIENT | {"service": service} | dict(attributes)
            return chat(number, own, start=shift + start, end=shift + end, trace=shift + number)

        spans += own_spans(client)
        tags = {"request_tags": [f"service:{service}"]}
        log += [logged(name, shift + start, shift + end, **other | tags) for name, start, end, other in rows]
    configure(home, '[models]\nllama = "prod/ml/llm"\n[policy]\nstandby = "owner"')
    load(home, rates=RATES, allocations=[pod(cost=60)])
    for content in (spans, json.dumps(log))[::order]:
        Goodspend(home)("load", "requests", saved(home, content))
    found = {key: cost for key, cost in costs(home, "service", "cluster").items() if key[0] in STORIES}
    expected = {(name, cluster): cost for name, (paid, *_) in STORIES.items() for cluster, cost in paid.items()}
    assert found == pytest.approx(expected)
