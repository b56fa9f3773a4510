"""From spans to money. A call to `big` costs 0.45, and the pod 60 an hour."""

import json

import pytest

from models.operations import writer
from models.operations.current import open_snapshot
from models.reports.findings import findings
from tests.support.build import at, call, configure, costs, load, pod, request
from tests.traces.spans import (
    APP,
    BIG,
    ENGINE,
    RATES,
    agent,
    chat,
    engine,
    load_spans,
    priced,
    span,
    tool,
    usage,
)

CACHE_READ, CACHE_WRITE = "gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_creation.input_tokens"
OURS = {"gen_ai.request.model": "llama", "server.address": "llm.ml.svc"}
MODELS = '[models]\nllama = "prod/ml/llm"'
TIERS = [
    RATES[0] | {"cache_write_per_million": 3.75},
    BIG | {"input_per_million": 6.0, "output_per_million": 25.0, "above_input_tokens": 200_000},
    BIG | {"input_per_million": 1.5, "output_per_million": 7.5, "service_tier": "batch"},
    RATES[1],
]


def openinference(number, prompt, completion, cached=None, **other):
    counts = {"prompt": prompt, "completion": completion, "prompt_details.cache_read": cached}
    attributes = {"openinference.span.kind": "LLM", "llm.model_name": "big", "llm.provider": "openai"}
    return span(number, "ChatCompletion", attributes | {f"llm.token_count.{k}": v for k, v in counts.items()}, **other)


def codes(home):
    return {one["code"] for one in findings(open_snapshot(home))}


HOSTED = {
    "agent-totals": (0.9, [agent(9, usage(200_000, 20_000)), chat(1, under=9), chat(2, under=9, start=3)]),
    "cache-beside-input": (0.057, [chat(1, {CACHE_READ: 90_000}, tokens=(10_000, 0))]),
    "cache-spellings": (0.39, [
        chat(1, {"gen_ai.usage.cache_read_input_tokens": 50_000}, tokens=(100_000, 2000)),
        openinference(2, 100_000, 2000, 50_000, start=9, end=15),
    ]),
    "caller-is-not-server": (0.45, [chat(1, resource=ENGINE)]),
    "chained-calls": (1.8, [chat(n, response=f"r{n}", under=n - 1, start=n, end=n + 0.5) for n in (1, 2, 3, 4)]),
    "deployment-name": (0.45, [chat(1, {"gen_ai.request.model": "our-deployment", "gen_ai.response.model": "big"})]),
    "unlisted-version": (0.45, [chat(1, {"gen_ai.response.model": "big-2026-10-01"})]),
    "answered-by-another": (0.16, [chat(1, {"gen_ai.response.model": "embed"})]),
    "equal-ids": (0.9, [chat(1, response="chatcmpl-7"), chat(2, response="chatcmpl-7", start=1, trace=2)]),
    "base-url": (0.45, [chat(1, {"server.address": None, "gen_ai.openai.api_base": "https://api.openai.com/v1/"})]),
    "long-prompt": (1.875, [chat(1, tokens=(300_000, 3000))]),
    "prompt-at-the-limit": (0.6, [chat(1, tokens=(200_000, 0))]),
    "cache-write": (0.375, [chat(1, {CACHE_WRITE: 100_000}, tokens=(100_000, 0))]),
    "batch-tier": (0.225, [chat(1, {"openai.response.service_tier": "Batch"})]),
    "default-tier": (0.45, [chat(1, {"openai.response.service_tier": "default"})]),
    "mixed-dialects": (0.9, [chat(1), openinference(2, 100_000, 10_000, start=9, end=15)]),
    "operation-names": (1.8, [
        chat(n, {"gen_ai.operation.name": name}, response=name)
        for n, name in enumerate(("chat", "Chat", "responses", "completion"), 1)
    ]),
    "stated-cost": (0.77, [chat(1, {"gen_ai.request.model": "unlisted", "gen_ai.usage.cost": 0.77})]),
    "thinking-tokens": (1.08, [chat(1, {"gen_ai.usage.total_tokens": 152_000}, tokens=(100_000, 2000))]),
    "tokens-on-parent": (0.45, [span(2, "generate", usage(), end=6), chat(1, under=2, start=1, tokens=None)]),
    "tool-under-call": (0.451, [
        chat(1, end=20),
        tool(2, under=1, start=5, end=8),
        chat(3, {"gen_ai.request.model": "embed"}, under=2, start=6, end=7, tokens=(10_000, 0)),
    ]),
    "two-instrumentors": (0.45, [chat(1, under=9, response="a"), chat(2, name="openai.chat", under=9, start=0.004)]),
    "failed-call": (0.45, [chat(1, tokens=None, status={"code": 2}), chat(2, start=6, end=9)]),
}  # fmt: skip


def test_the_worked_cases_of_hosted_calls(home):
    """Each case is a team with traces of its own, so that one build serves them all."""
    spans = [
        (resource | {"team": case}, one | {"traceId": f"{number:08x}{one['traceId'][8:]}"})
        for number, (case, (_, own)) in enumerate(HOSTED.items())
        for resource, one in own
    ]
    spans = [(resource, one | _own_id(one, resource["team"])) for resource, one in spans]
    priced(home, spans, rates=TIERS)
    assert costs(home, "cluster", "team") == {("api:openai", case): cost for case, (cost, _) in HOSTED.items()}
    assert not codes(home) & {"unpriced_requests", "uncounted_spans", "unmatched_requests"}


def _own_id(one, case):
    """Response ids are a case's own, too."""
    return {
        "attributes": [
            pair | {"value": {"stringValue": case + pair["value"]["stringValue"]}}
            if pair["key"].endswith(".id")
            else pair
            for pair in one["attributes"]
        ]
    }


@pytest.mark.parametrize(
    ("doubtful", "code"),
    [
        (chat(2, tokens=(0, 0), trace=2), "unpriced_requests"),
        (span(2, "run", usage(), trace=2), "uncounted_spans"),
    ],
    ids=["no tokens", "no model"],
)
def test_what_cannot_be_priced_raises_a_finding(home, doubtful, code):
    priced(home, [chat(1), doubtful])
    assert costs(home, "team") == {"search": 0.45} and code in codes(home)


def test_a_hosted_call_is_paid_by_the_owner_of_the_calling_pod(home):
    load(home, allocations=[pod(cost=0.1, gpus=0)])
    priced(home, [chat(1, {"server.address": None, "gen_ai.provider.name": "openai"}, resource=ENGINE)])
    assert costs(home, "cluster", "team", "state") == {
        ("api:openai", "ml", "api"): 0.45,
        ("prod", "ml", "general"): 0.1,
    }


def test_a_named_provider_yields_to_the_settings_and_to_an_engines_label(home):
    load(home, allocations=[pod(cost=60)])
    priced(home, [chat(1, {"server.address": None, "gen_ai.provider.name": "openai"}, end=60)])
    assert costs(home, "state") == {"api": 0.45, "unmeasured": 60}
    configure(home, '[models]\nbig = "prod/ml/llm"')
    assert costs(home, "state") == {"serving": 1, "standby": 59}
    configure(home, "")
    load(
        home,
        metrics=[{"time": at(), "pod": "llm-0", "name": "vllm:num_requests_running", "value": 0.0, "model": "big"}],
    )
    assert costs(home, "state") == {"serving": 1, "standby": 59}


@pytest.mark.parametrize(
    "records",
    [
        lambda home: priced(home, [chat(1, {"server.address": None, "gen_ai.provider.name": "aws.bedrock"})]),
        lambda home: load(home, rates=RATES, requests=[call(at(), "big", "AWS.Bedrock", cost=0.45, team="search")]),
        lambda home: load(home, rates=RATES, requests=[call(at(), "big", None, cost=0.45, team="search")]),
    ],
    ids=["a span's name", "another spelling", "no name"],
)
def test_a_providers_invoice_meets_its_calls_under_any_name(home, goodspend, records):
    configure(home, '[models]\nbig = "external"')
    records(home)
    load(home, invoices=[{"month": "2026-11", "cluster": "api:bedrock", "amount": 0.6}])
    assert [(row["team"], row["total"]) for row in goodspend.json("chargeback", "2026-11")] == [("search", 0.6)]


def test_a_trace_in_three_files_is_paid_by_the_team_at_its_root(home, goodspend):
    configure(home, MODELS)
    load(home, allocations=[pod(cost=60)])
    halves = [{"trace": 1, "end": 1800}, {"trace": 2, "start": 1800, "end": 3600}]
    load_spans(home, [engine(3, f"r{one['trace']}", under=2, **one) for one in halves])
    load_spans(home, [chat(2, OURS, under=1, tokens=(1000, 100), resource={}, **one) for one in halves])
    [roots] = load_spans(
        home, [agent(1, resource={"team": team}, **one) for team, one in zip("ab", halves, strict=True)]
    )
    assert costs(home, "team") == {"a": 30, "b": 30}
    [row] = goodspend.json("report", "serving")
    assert (row["requests"], row["input_tokens"]) == (2, 2000)
    writer.undo(home, roots.id)
    assert costs(home, "team") == {"ml": 60}


@pytest.mark.parametrize(
    ("spans", "requests", "output_tokens"),
    [
        ([engine(n, "one") for n in range(1, 9)], 1, 800),
        ([engine(1, "one", trace=n) for n in range(1, 9)], 1, 800),
        ([engine(n, "one", resource=ENGINE | {"k8s.pod.name": f"llm-{n - 1}"}) for n in (1, 2)], 2, 200),
        ([engine(1, "chatcmpl-a"), chat(1, OURS, response="chatcmpl-a", trace=2, tokens=(1000, 100))], 1, 100),
    ],
    ids=["samples", "samples without a trace", "two replicas", "a caller that passed no context"],
)
def test_equal_ids_on_our_engines(home, goodspend, spans, requests, output_tokens):
    configure(home, MODELS)
    load(home, allocations=[pod(), pod("llm-1")])
    load_spans(home, spans)
    [row] = goodspend.json("report", "serving")
    assert (row["requests"], row["input_tokens"], row["output_tokens"]) == (requests, requests * 1000, output_tokens)


def test_the_last_snapshot_of_a_stream_counts(home):
    def snapshot(seconds, output_tokens):
        moment = at(seconds=seconds)
        return call(moment, "big", end=moment, request_id="one", input_tokens=100_000, output_tokens=output_tokens)

    load(home, rates=RATES, requests=[snapshot(0.6, 10_000), snapshot(0, 1), snapshot(0.3, 1), snapshot(3000, 10_000)])
    assert costs(home, "cluster") == {"api:openai": 0.9}


def test_sampled_traces_show_no_standby_and_only_a_lower_bound(home):
    sampled = {"traceState": "vendor=1,ot=rv:1a;th:e666"}
    load(home, allocations=[pod(cost=60)])
    priced(home, [engine(1, "r1", end=60, **sampled), chat(1, trace=2, **sampled)], [engine(1, "r2", trace=3)])
    assert costs(home, "state") == {"unmeasured": 60, "api": 0.45} and "sampled_traces" in codes(home)


def test_requests_that_an_earlier_release_read_from_a_file_do_not_double(home):
    stored = call(at(), "big", end=at(seconds=5), input_tokens=100_000, output_tokens=10_000, **APP)
    named, unnamed = stored | {"request_id": "a"}, stored | {"request_id": f"{2:032x}-{2:016x}"}
    load(home, rates=RATES, allocations=[pod(cost=60)], requests=[named, unnamed, request(at(), at(1), request_id="r")])
    before = costs(home, "state")
    assert before == {"api": 0.9, "serving": 1, "standby": 59}
    wrapped = [chat(1, response="b", trace=2), chat(2, under=1, trace=2)]
    load_spans(home, [chat(1, response="chatcmpl-a"), *wrapped, engine(1, "r", trace=3, end=60)])
    assert costs(home, "state") == before


def test_a_quiet_hour_between_two_files_is_standby_as_in_one_file(home):
    load(home, allocations=[pod(cost=60, window=at(hours=hour)) for hour in range(3)])
    load_spans(home, [engine(1, "a", end=60)], [engine(2, "b", start=7200, end=7260, trace=2)])
    assert costs(home, "state") == {"serving": 2, "standby": 178}


def test_a_cache_that_lasts_an_hour_costs_twice_the_input_price(home):
    used = {"input_tokens": 100_000, "cache_creation_input_tokens": 100_000, "output_tokens": 0}
    used |= {"service_tier": "standard", "cache_creation": {"ephemeral_1h_input_tokens": 100_000}}
    line = {"type": "assistant", "sessionId": "s", "uuid": "u", "timestamp": "2026-11-02T12:00:00Z", "requestId": "r"}
    priced(home, json.dumps(line | {"message": {"id": "m", "model": "big", "usage": used}}) + "\n", rates=TIERS)
    assert costs(home, "state") == {"api": pytest.approx(0.3 + 0.6)}


@pytest.mark.parametrize("link", [{"under": 2}, {"trace": 2}], ids=["by parent", "by id"])
def test_an_engine_that_is_tagged_with_its_own_team_does_not_pay_for_its_callers(home, link):
    load(home, allocations=[pod(cost=60)])
    tagged = ENGINE | {"team": "ml", "service": "vllm"}
    called = chat(2, {"server.address": "llm.ml.svc.cluster.local"}, response="x", end=600, tokens=(1000, 100))
    alone = engine(4, "y", trace=3, start=900, end=1200, resource=tagged)
    load_spans(home, [called], [engine(3, "x", end=600, resource=tagged, **link), alone])
    served = {key[1:]: cost for key, cost in costs(home, "state", "team", "service").items() if key[0] == "serving"}
    assert served == pytest.approx({("search", "agent"): 10, ("ml", "vllm"): 5})
