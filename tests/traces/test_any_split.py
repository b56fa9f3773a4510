"""Random agent traces of known cost give the same ledger in any dialect, order and split into files and pushes."""

import json
import os
import random
from collections import Counter
from fractions import Fraction
from itertools import count, pairwise

import pytest

from models.core.home import Home
from models.operations import writer
from models.operations.api.publishing import publish_waiting
from tests.api.calling import bearer, client_of
from tests.support.build import configure, costs, load, pod
from tests.traces.exporting import JSON, PROTOBUF, export
from tests.traces.spans import RATES, agent, engine, load_spans, span, tool, usage

TEAMS = ("search", "sales", "support")
SLOT = 10
"""Seconds. Each call has a slot to itself, so the pod's time is simply the sum of its calls'."""
DIALECTS = {
    "opentelemetry": lambda model, host, response, tokens: {
        **{"gen_ai.operation.name": "Chat", "gen_ai.request.model": model, "server.address": host},
        **{"gen_ai.response.id": response, "gen_ai.usage.cache_read.input_tokens": tokens[2], **usage(*tokens[:2])},
    },
    "openllmetry": lambda model, host, response, tokens: {
        **{"llm.request.type": "chat", "gen_ai.request.model": model, "gen_ai.openai.api_base": f"https://{host}/v1"},
        **{"gen_ai.usage.prompt_tokens": tokens[0], "gen_ai.usage.completion_tokens": tokens[1]},
        "gen_ai.usage.cache_read_input_tokens": tokens[2],
    },
    "openinference": lambda model, host, response, tokens: {
        **{"openinference.span.kind": "LLM", "llm.model_name": model, "llm.system": "openai"},
        **{"llm.token_count.prompt": tokens[0], "llm.token_count.completion": tokens[1]},
        "llm.token_count.prompt_details.cache_read": tokens[2],
    },
    "langfuse": lambda model, host, response, tokens: {
        **{"langfuse.observation.type": "generation", "langfuse.observation.model.name": model, "server.address": host},
        "langfuse.observation.usage_details": json.dumps(
            {"input": tokens[0] - tokens[2], "output": tokens[1], "input_cached_tokens": tokens[2]}
        ),
    },
    "vercel": lambda model, host, response, tokens: {
        **{"ai.operationId": "ai.streamText.doStream", "ai.model.id": model, "ai.model.provider": "openai.chat"},
        **{"ai.response.id": response, "ai.usage.inputTokens": tokens[0], "ai.usage.outputTokens": tokens[1]},
        "ai.usage.cachedInputTokens": tokens[2],
    },
}


class World:
    """`expected` is by team and state. The pod costs 0.001 a second."""

    def __init__(self, rng):
        self.rng, self.spans, self.expected = rng, [], Counter()
        self.ids, self.now = count(1), 0
        for trace in range(1, 9):
            self.agent(trace, None, rng.choice(TEAMS), depth=0)

    def agent(self, trace, parent, team, depth):
        """Returns its tokens in and out, which it may repeat as its own."""
        rng, own, start, totals = self.rng, next(self.ids), self.now, [0, 0]
        for _ in range(rng.randint(1, 3)):
            above, began, kind = own, self.now, rng.choice(["call", "call", "tool", "agent" if depth < 2 else "call"])
            if kind != "call":
                above = next(self.ids)
            tokens = self.agent(trace, above, team, depth + 1) if kind == "agent" else self.call(trace, above, team)
            if kind != "call":
                self.spans.append(tool(above, under=own, trace=trace, start=began, end=self.now, resource={}))
            totals = [total + one for total, one in zip(totals, tokens, strict=False)]
        said = ({} if parent else {"team": team}) | (usage(*totals) if rng.random() < 0.5 else {})
        self.spans.append(agent(own, said, under=parent, trace=trace, start=start, end=self.now, resource={}))
        return totals

    def call(self, trace, parent, team):
        rng, is_ours, start, seconds = self.rng, self.rng.random() < 0.4, self.now, self.rng.randint(2, 9)
        self.now += SLOT
        tokens = (given := rng.randint(1000, 90_000), rng.randint(1, 5000), rng.choice([0, given // 2]))
        model, host = ("llama", "llm.ml.svc") if is_ours else ("big", "api.openai.com")
        place = {"trace": trace, "start": start, "end": start + seconds}
        is_nested, response = rng.random() < 0.5, f"chatcmpl-{start}"
        for dialect in rng.sample(sorted(DIALECTS), rng.randint(1, 3)):
            attributes = DIALECTS[dialect](model, host, response, tokens)
            self.spans.append(span(last := next(self.ids), dialect, attributes, under=parent, resource={}, **place))
            parent = last if is_nested else parent
        if is_ours and rng.random() < 0.7:
            self.spans.append(engine(next(self.ids), response, under=last, tokens=tokens[:2], **place))
        hosted = Fraction((given - tokens[2]) * 30 + tokens[2] * 3 + tokens[1] * 150, 10**7)
        self.expected[team, "serving" if is_ours else "api"] += Fraction(seconds, 1000) if is_ours else hosted
        return tokens


def ledger_of(home, parts, rng):
    configure(home, '[models]\nllama = "prod/ml/llm"\n[policy]\nstandby = "owner"')
    load(home, rates=RATES, allocations=[pod()])
    token, files = bearer(home, "collector"), []
    with client_of(home) as client:
        for part in parts[:-1]:
            if media := rng.choice([None, JSON, PROTOBUF]):
                assert export(client, token, part, media, zipped=rng.random() < 0.5).content in (b"", b"{}")
            else:
                files.append(part)
            if media and rng.random() < 0.3:
                publish_waiting(home)
    if files:
        load_spans(home, *files)
    publish_waiting(home)
    [last] = load_spans(home, parts[-1])
    return last.id, costs(home, "team", "state")


@pytest.mark.parametrize("seed", range(int(os.environ.get("GOODSPEND_SEEDS", "3"))))
def test_any_dialects_order_repeats_and_split_give_the_true_ledger(tmp_path, seed):
    world = World(rng := random.Random(seed))
    spans = world.spans + rng.sample(world.spans, len(world.spans) // 4)
    rng.shuffle(spans)
    cuts = [0, *sorted(rng.sample(range(1, len(spans)), 4)), len(spans)]
    parts = [spans[start:end] for start, end in pairwise(cuts)]
    last, found = ledger_of(home := Home(tmp_path / "split"), parts, rng)

    serving = sum(cost for (_, state), cost in world.expected.items() if state == "serving")
    expected = {**world.expected, ("ml", "standby"): Fraction("3.6") - serving}
    assert found == pytest.approx({key: float(cost) for key, cost in expected.items()}, abs=1e-7)

    writer.undo(home, last)
    _, without_last = ledger_of(Home(tmp_path / "joined"), [[one for part in parts[:-1] for one in part]], rng)
    assert costs(home, "team", "state") == pytest.approx(without_last, abs=1e-7)
