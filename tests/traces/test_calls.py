"""Which spans are calls, and when two are one."""

import pytest

from models.core.errors import Refused
from tests.support.build import at, configure
from tests.traces.spans import ENGINE, agent, chat, derived, engine, lines, picked, span, tool, usage

FAILED = {"code": 2}
TOKENS = ("input_tokens", "output_tokens")
OURS = {"gen_ai.request.model": "llama", "server.address": "llm.ml.svc"}
ONE = (100_000, 10_000)


def embedding(number, **other):
    attributes = {"gen_ai.operation.name": "embeddings", "gen_ai.request.model": "embed"}
    return chat(number, attributes, tokens=(500, 0), **other)


@pytest.mark.parametrize(
    ("spans", "tokens"),
    [
        ([chat(1), chat(2, under=1, start=1, end=4)], [ONE]),
        ([chat(1, response="a"), chat(2, response="b", under=1, start=1, end=4)], [ONE, ONE]),
        ([chat(1), chat(2, under=1, start=5, end=5.02)], [ONE, ONE]),
        ([chat(1, end=1), chat(2, under=1, start=0.5, end=9)], [ONE]),
        ([chat(1), agent(2, under=1), chat(3, under=2)], [ONE, ONE]),
        ([chat(1), span(2, "POST", under=1), chat(3, under=2)], [ONE]),
        ([chat(1), embedding(2, under=1, start=1, end=2)], [ONE, (500, 0)]),
        ([chat(1, tokens=(9, 3)), chat(2, under=1, end=1, tokens=(4, 1)), chat(3, under=1, start=2, tokens=(5, 2))],
         [(4, 1), (5, 2)]),
        ([chat(1, tokens=(9, 3)), chat(2, under=1, end=1, tokens=None), chat(3, under=1, start=2, tokens=None)],
         [(5, 2), (4, 1)]),
        ([span(1, "run", usage()), span(2, "step", usage(), under=1)], []),
        ([chat(1, name="a"), chat(2, name="b", start=0.04, end=4.96)], [ONE]),
        ([chat(1, name="a"), chat(2, name="b", start=0.06)], [ONE, ONE]),
        ([chat(1, name="a"), chat(2, {"gen_ai.request.model": "other"}, name="b")], [ONE, ONE]),
        ([chat(1, name="a"), chat(2, {"gen_ai.request.model": "big-2026-01-01"}, name="b")], [ONE]),
        ([chat(1, response="a"), chat(2, response="b"), chat(3, name="b"), chat(4, name="b")], [ONE, ONE]),
        ([embedding(1), embedding(2), embedding(3, name="b"), embedding(4, name="b")], [(500, 0)] * 2),
        ([chat(n, start=n / 50, end=(n + 1) / 50) for n in (1, 2, 3)], [ONE] * 3),
        ([chat(1, tokens=(0, 0))], [(None, None)]),
        ([chat(1, tokens=None, status=FAILED)], [(0, 0)]),
        ([chat(1, {"error.type": "APITimeoutError"}, tokens=None, status=FAILED)], [(None, None)]),
        ([chat(1, {"error.type": "asyncio.CancelledError"}, tokens=None, status=FAILED)], [(None, None)]),
        ([chat(1, {"gen_ai.response.time_to_first_chunk": 0.3}, tokens=None, status=FAILED)], [(None, None)]),
        ([chat(1, tokens=None, status=FAILED, end=60)], [(None, None)]),
        ([chat(1, {"error.type": "RateLimitError"}, tokens=None, status=FAILED, end=60)], [(0, 0)]),
        ([chat(1, {"gen_ai.usage.cache_read.input_tokens": 40, "gen_ai.usage.total_tokens": 150}, tokens=(100, 10))],
         [(140, 10)]),
    ],
    ids=[
        "nested", "nested with other ids", "chained without ids", "a stream outlasts its wrapper", "an agent between",
        "a plain span between", "an embedding within a chat", "a wrapper's totals", "only the wrapper has tokens",
        "tokens but no model", "twins", "too far apart", "other models", "a dated model", "two pairs of twins",
        "parallel embeddings", "quick calls in a row", "no input", "an error", "a time-out", "a cancelled call",
        "a broken stream", "a slow failure with no cause", "a slow refusal", "a total shows the cache",
    ],
)  # fmt: skip
def test_each_call_counts_once(home, spans, tokens):
    assert picked(derived(home, spans), *TOKENS) == tokens


def test_an_engines_span_takes_its_model_and_owners_from_above(home):
    root = agent(1, usage(9, 9) | {"goodspend.team": "sales", "customer": "acme"}, resource={})
    caller = chat(2, OURS, under=1, resource={"k8s.pod.name": "agent-0"}, response="chatcmpl-abc", tokens=(1000, 100))
    served = engine(4, "chatcmpl-abc", {"gen_ai.latency.time_to_first_token": 0.25}, under=3, start=1, end=7)
    [row] = derived(home, [served], [root], [span(3, "POST", under=2, resource={}), caller])
    assert {name: row[name] for name in row.keys() - {"trace_id", "span_id", "load_id", "span_loads"}} == {
        **{"request_id": "abc", "start": at(seconds=1), "end": at(seconds=7), "pod": "llm-0", "namespace": "ml"},
        **{"model": "llama", "team": "sales", "customer": "acme", "task_id": f"{1:032x}", "recorded_by": "caller"},
        **{"input_tokens": 1000, "output_tokens": 100, "queue_ms": 0, "ttft_ms": 250, "is_sampled": False},
    }


def test_a_failed_attempt_on_our_engine_does_not_hide_the_providers_answer(home):
    attempt = engine(2, "a", under=1, start=1, end=2, tokens=(None, None), status=FAILED)
    assert picked(derived(home, [chat(1), attempt]), "provider", "pod") == [("openai", None), (None, "llm-0")]


@pytest.mark.parametrize(
    ("attributes", "provider", "fallback"),
    [
        ({"gen_ai.provider.name": "openai", "server.address": "api.anthropic.com"}, "anthropic", None),
        ({"gen_ai.provider.name": "openai", "server.address": "llm.ml.svc"}, None, None),
        ({"gen_ai.provider.name": "openai", "server.address": "llm.listed.example"}, None, None),
        ({"gen_ai.provider.name": "openai", "server.address": "api.reseller.example"}, None, "api.reseller.example"),
        ({"gen_ai.provider.name": "aws.bedrock"}, None, "bedrock"),
        ({"gen_ai.system": "anthropic.messages"}, None, "anthropic"),
        ({"gen_ai.system": "Langchain"}, None, None),
        ({"gen_ai.system": "ollama", "gen_ai.usage.cost": 0.5}, None, None),
        ({"gen_ai.usage.cost": 0.5}, None, "external"),
        ({"gen_ai.request.model": "gpt-5"}, None, "external"),
        ({"gen_ai.request.model": "gpt-oss-120b"}, None, None),
    ],
)
def test_the_host_decides_who_answered_and_a_name_only_suggests(home, attributes, provider, fallback):
    configure(home, '[hosts]\n"*.listed.example" = "ours"')
    rows = derived(home, [chat(1, {"server.address": None} | attributes, resource=ENGINE)])
    assert picked(rows, "provider", "fallback_provider", "pod") == [(provider, fallback, None)]


def test_tools_are_steps_and_own_the_calls_inside_them(home):
    spans = [
        agent(1, {"task_id": "t1", "session.id": "s1"}, end=9),
        chat(2, {"goodspend.step": "plan"}, under=1, end=1),
        tool(3, "search", under=1, start=1, end=3, status=FAILED),
        embedding(4, under=3, start=2, end=3),
        span(5, "find docs", {"openinference.span.kind": "RETRIEVER"}, under=1, start=3, end=4),
        chat(6, under=1, start=4),
    ]
    assert picked(derived(home, spans), "step", "step_id") == [("plan", None), ("search", f"{3:016x}"), (None, None)]
    steps = derived(home, spans, table="steps")
    assert picked(steps, "step", "role", "has_failed", "task_id", "session_id", "end") == [
        ("search", "tool", True, "t1", "s1", at(seconds=3)),
        ("find docs", "retrieval", False, "t1", "s1", at(seconds=4)),
    ]


def test_settings_add_a_dialect_and_name_the_customer(home):
    configure(
        home,
        '[dialects.ours]\noperation = ["kind"]\ncalls = ["Ask"]\nmodel = ["engine"]\ncustomer = ["tenant.id"]\n'
        'input_tokens = ["usage#in.all"]',
    )
    spans = [
        span(1, "run", {"tenant.id": 7}),
        span(2, "x", {"kind": "ask", "engine": "m", "usage": '{"in": {"all": 5}}'}, under=1),
    ]
    assert picked(derived(home, spans), "model", "customer", "input_tokens") == [("m", "7", 5)]


@pytest.mark.parametrize(
    ("spans", "uncounted"),
    [
        ([agent(1, usage(200_000, 20_000)), chat(2, under=1), chat(3, under=1, start=6, end=7)], []),
        ([agent(1, usage(300_000, 30_000)), chat(2, under=1)], [("excess", 220_000)]),
        ([span(1, "run", usage())], [("nameless", 110_000)]),
        (
            [chat(1), chat(2, under=1, tokens=None), chat(3, {"gen_ai.request.model": "embed"}, under=1, tokens=None)],
            [("excess", 110_000)],
        ),
    ],
    ids=["totals that agree", "a missing call", "no model", "totals of two models"],
)
def test_usage_that_no_call_has_is_noted(home, spans, uncounted):
    assert picked(derived(home, spans, table="uncounted_spans"), "reason", "tokens") == uncounted


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ([[chat(1, under=2)], [span(2, under=1)]], "form a loop"),
        ([[chat(1, under=1)]], "form a loop"),
        ([[chat(n, under=n - 1) for n in range(1, 5)]], "nested over 3 spans deep"),
        ([[chat(n) for n in range(1, 5)], [chat(n) for n in range(4, 7)]], "would have 6 spans, and the limit is 5"),
    ],
)
def test_a_trace_beyond_the_limits_is_refused(home, files, said):
    configure(home, "[limits]\ntrace_depth = 3\ntrace_spans = 5")
    with pytest.raises(Refused, match=f"trace 0+1 .*{said}"):
        derived(home, *files)


def test_spaces_around_a_value_are_no_part_of_it(home):
    rows = derived(home, [chat(1, {"task_id": " t1 ", "gen_ai.request.model": "big ", "customer": " "})])
    assert picked(rows, "task_id", "model", "customer") == [("t1", "big", None)]


def test_a_large_load_gives_the_same_calls_in_parts(home, monkeypatch):
    spans = [one for n in (1, 2, 3) for one in (agent(1, usage(), trace=n), chat(2, under=1, trace=n))]
    whole = derived(home, spans), derived(home, lines(*spans).replace("\n", "\r"))
    monkeypatch.setattr("models.warehouse.spans.SPANS_PER_PART", 3)
    assert (derived(home, spans),) * 2 == whole and len(whole[0]) == 3
