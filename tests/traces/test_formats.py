import csv
import io
import json
from base64 import b64encode
from datetime import UTC
from decimal import Decimal

import pytest

from ingest.files.reading import rows_of
from ingest.intake import ReadOptions, read_file
from ingest.sources.litellm.calls import bare_request_id
from ingest.sources.traces.documents import span_documents
from models.core.errors import Refused
from models.core.settings import Settings
from tests.support.build import at
from tests.traces.spans import ENGINE, derived, listed, picked, saved

VLLM = {
    "gen_ai.request.id": "chatcmpl-abc",
    "gen_ai.usage.prompt_tokens": 120,
    "gen_ai.usage.completion_tokens": 30,
    "gen_ai.latency.time_in_queue": 0.05,
    "gen_ai.latency.time_to_first_token": 0.25,
}
CHAT = {"gen_ai.operation.name": "chat", "gen_ai.request.model": "llama", "gen_ai.usage.input_tokens": 120}


def line(name, attributes, resource=ENGINE, span_id="0a", parent="", kind=2, **other):
    nanos = [int(at(minute).replace(tzinfo=UTC).timestamp()) * 10**9 for minute in (1, 2)]
    span = {"traceId": "FF", "spanId": span_id, "parentSpanId": parent, "name": name, "kind": kind}
    span |= {
        "startTimeUnixNano": str(nanos[0]),
        "endTimeUnixNano": nanos[1],
        "attributes": listed(attributes),
    }
    group = {"resource": {"attributes": listed(resource)}, "scopeSpans": [{"spans": [span | other]}]}
    return json.dumps({"resourceSpans": [group]}) + "\n"


@pytest.fixture
def read(home):
    def read(text):
        of_spans = {"load_id", "span_loads", "trace_id", "span_id", "recorded_by", "is_sampled"}
        return [
            {name: value for name, value in row.items() if name not in of_spans and value != row["trace_id"]}
            for row in derived(home, text)
        ]

    return read


def test_a_vllm_span_is_a_request_on_its_resources_pod(read):
    assert read(line("llm_request", VLLM) + line("Load weights", {}, span_id="0b")) == [
        {"request_id": "abc", "start": at(1), "end": at(2), "pod": "llm-0", "namespace": "ml"}
        | {"input_tokens": 120, "output_tokens": 30, "queue_ms": 50, "ttft_ms": 250}
    ]


def test_a_callers_span_names_the_model_and_not_the_callers_pod(read):
    attributes = CHAT | {"gen_ai.conversation.id": "s1", "gen_ai.input.messages": "my secret prompt"}
    [row] = read(line("chat llama", attributes, kind=3, status={"code": 2}))
    assert (row["model"], row["session_id"], row["status"], row.get("pod")) == ("llama", "s1", "error", None)
    assert "secret" not in str(row)


TRACE = line("agent", {"team": "search"}, {}, span_id="00000000000000ab") + line(
    "llm_request", {"gen_ai.usage.prompt_tokens": 120}, span_id="00000000000000cd", parent="00000000000000ab"
)
TRACE = TRACE.replace('"FF"', f'"{"ff":0>32}"')


def as_tempo(wrap):
    groups = [group for one in TRACE.splitlines() for group in json.loads(one)["resourceSpans"]]
    for span in (group["scopeSpans"][0]["spans"][0] for group in groups):
        span |= {key: b64encode(bytes.fromhex(span[key])).decode() for key in ("traceId", "spanId", "parentSpanId")}
    return json.dumps(wrap(groups), indent=1)


def as_jaeger():
    def tags(attributes):
        return [{"key": key, "value": value} for key, value in attributes.items()]

    def span(span_id, name, attributes, **other):
        times = {"startTime": int(at(1).replace(tzinfo=UTC).timestamp()) * 10**6, "duration": 60 * 10**6}
        ids = {"traceID": f"{'ff':0>16}", "spanID": f"{span_id:0>16}"}
        return ids | {"operationName": name, "tags": tags(attributes)} | times | other

    child_of = [{"refType": "CHILD_OF", "spanID": f"{'ab':0>16}"}]
    spans = [
        span("cd", "llm_request", {"gen_ai.usage.prompt_tokens": 120}, references=child_of, processID="p2"),
        span("ab", "agent", {"team": "search"}, processID="p1"),
    ]
    return json.dumps({"data": [{"spans": spans, "processes": {"p1": {}, "p2": {"tags": tags(ENGINE)}}}], "total": 0})


@pytest.mark.parametrize(
    "text",
    [
        TRACE,
        '{"resourceMetrics": [{"scopeMetrics": []}]}\n' * 2000 + TRACE,
        '{"resourceLogs": []}\n' + TRACE,
        as_tempo(lambda groups: {"batches": groups}),
        as_tempo(lambda groups: {"trace": {"resourceSpans": groups}}),
        as_jaeger(),
    ],
    ids=["OTLP", "metrics first", "logs first", "Tempo", "Tempo's API v2", "Jaeger"],
)
def test_every_tools_export_gives_the_same_request(read, text):
    assert read(text) == [
        {"request_id": f"{'ff':0>32}-{'cd':0>16}", "start": at(1), "end": at(2), "pod": "llm-0", "namespace": "ml"}
        | {"team": "search", "input_tokens": 120}
    ]


GATEWAY = {"k8s.pod.name": "litellm-0"}


def litellm(address="http://llm.ml:8000/v1", team="search", call_type="acompletion", **more):
    return {
        "gen_ai.operation.name": call_type,
        "gen_ai.system": "openai",
        "gen_ai.request.model": "llama",
        "gen_ai.response.id": "chatcmpl-abc",
        "gen_ai.usage.input_tokens": 120,
        "metadata.user_api_key_team_alias": team,
        "metadata.spend_logs_metadata": "{'task_id': 't1', 'retry': False}",
        "hidden_params": json.dumps({"api_base": address, "response_cost": 0.5} | more),
    }


@pytest.mark.parametrize("name", ["litellm_request", "Received Proxy Server Request", "the caller's own span"])
def test_litellms_span_names_its_team_and_model_and_never_the_gateways_pod(read, name):
    raw = line("raw_gen_ai_request", {"gen_ai.request.model": "llama"}, GATEWAY, span_id="0b", parent="0a", kind=1)
    assert read(line(name, litellm(), GATEWAY) + raw) == [
        {"request_id": "abc", "start": at(1), "end": at(2), "model": "llama", "team": "search", "task_id": "t1"}
        | {"input_tokens": 120}
    ]


def test_litellms_spans_follow_the_rules_of_its_log(read):
    hosted, cached, checked = read(
        line("litellm_request", litellm("https://api.openai.com/v1"), GATEWAY, span_id="01")
        + line("litellm_request", litellm(cache_key="5e1f"), GATEWAY, span_id="02")
        + line("litellm_request", litellm(call_type="aget_responses"), GATEWAY, span_id="03")
        + line("litellm_request", litellm(team="litellm-internal-health-check"), GATEWAY, span_id="04")
        + line("llm_request", VLLM, span_id="05", parent="04")
    )
    assert (hosted["provider"], hosted["cost"]) == ("openai", 0.5)
    assert (cached["handled_as"], cached["request_id"]) == ("cache_hit", "abc_cache_hit")
    assert (checked["handled_as"], checked["pod"], checked.get("team")) == ("health_check", "llm-0", None)


def test_litellms_routing_spans_are_no_calls(read):
    team = {"litellm.team.alias": "search", "gen_ai.request.model": "chat"}
    call = team | {"gen_ai.operation.name": "chat", "litellm.provider.model": "openai/llama", "server.address": "llm"}
    [row] = read(line("route chat", team, GATEWAY, kind=1) + line("chat chat", call, GATEWAY, span_id="0b", kind=3))
    assert (row["model"], row["team"], row.get("pod")) == ("llama", "search", None)


def test_traces_in_which_litellm_lost_calls_cover_no_time(tmp_path):
    lost = line("raw_gen_ai_request", {}, GATEWAY, span_id="0c", parent="0b")
    (file := tmp_path / "traces.json").write_text(line("litellm_request", litellm(), GATEWAY) + lost)
    assert read_file(file, "requests", Settings()).covers_from is None  # its parent may be in the next file
    file.write_text(file.read_text() + line("POST /v1/chat/completions", {}, GATEWAY, span_id="0b"))
    batch = read_file(file, "requests", Settings())
    assert [row["role"] for row in rows_of(batch)] == ["gateway", None, None]
    assert batch.covers_from == batch.covers_to is not None
    assert "USE_OTEL_LITELLM_REQUEST_SPAN" in " ".join(batch.warnings)


@pytest.mark.parametrize(
    ("wrapped", "bare"),
    [("chatcmpl-x-0", "x-0"), ("cmpl-x-0", "x"), ("cmpl-x-1", "x-1"), ("cmpl-x", "x"), ("x", "x")],
)
def test_request_ids_lose_vllms_wrapping_as_in_a_gateways_log(read, wrapped, bare):
    [row] = read(line("llm_request", {"gen_ai.request.id": wrapped}))
    assert row["request_id"] == bare_request_id(wrapped) == bare


def test_holds_come_from_attributes_and_from_vllms_loading_span(home):
    guess = {"goodspend.kind": "prewarm", "goodspend.pod": "llm-1", "goodspend.result": "expired"}
    text = line("guess", guess, {"k8s.pod.name": "agent-0"}) + line("Overall Loading", {}, span_id="0b")
    declared, loading = rows_of(read_file(saved(home, text), "holds", Settings(timezone="Asia/Tokyo")))
    assert (declared["pod"], declared["result"], declared["end"]) == ("llm-1", "expired", at(2))
    assert (loading["pod"], loading["kind"], loading["derived"]) == ("llm-0", "load", True)


def test_a_cut_last_line_of_holds_is_left_out_with_a_warning(home):
    whole = line("Overall Loading", {})
    batch = read_file(saved(home, whole + whole[:90]), "holds", Settings())
    assert len(rows_of(batch)) == 1 and "cut off" in batch.warnings[0]


def test_only_the_last_line_may_be_cut(read):
    whole = line("llm_request", VLLM)
    assert len(read(whole + whole[:90])) == 1
    with pytest.raises(Refused, match="line 2"):
        read(whole + whole[:90] + "\n" + whole)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"resourceMetrics": []}', "holds no spans"),
        (line("llm_request", VLLM, startTimeUnixNano="noon"), "span 1: its times"),
        (line("llm_request", VLLM, endTimeUnixNano=5), "span 1: it ends before"),
        (line("llm_request", VLLM, spanId=""), "no spanId"),
        (line("GET /", {}) + line("chat", CHAT | {"gen_ai.usage.input_tokens": "many"}), "span 2: a count of tokens"),
        (line("chat", CHAT | {"gen_ai.usage.cost": "free"}), "its cost"),
        (line("chat", CHAT | {"team": "x" * 4001}), "longer than the limit"),
        ('{"resourceSpans": [7]}', "not in the format"),
        ('{"resourceSpans": [7]}\n' * 2, "not in the format"),
    ],
    ids=["metrics", "bad start", "bad end", "no id", "bad count", "bad cost", "long name", "bad shape", "bad lines"],
)
def test_refusals_say_what_is_wrong(read, text, said):
    with pytest.raises(Refused, match=said):
        read(text)


@pytest.mark.parametrize(
    ("text", "said"), [(line("GET /", {}), "none of its spans"), (line("llm_request", VLLM, {}), "k8s.pod.name")]
)
def test_a_part_of_a_trace_is_stored_with_a_warning(home, text, said):
    [warning] = read_file(saved(home, text), "requests", Settings()).warnings
    assert said in warning


def test_flags_set_a_column_and_leave_traces_out(home):
    other = TRACE.replace("ff", "ee").replace("search", "test")
    options = ReadOptions(set={"pod": "llm-9"}, leave_out={"team": ["Test"]})
    batch = read_file(saved(home, TRACE + other), "requests", Settings(), options)
    assert picked(derived(home, batches=[batch]), "pod", "team") == [("llm-9", "search")]


def test_a_decoded_request_keeps_no_prompt_and_gives_the_same_call(home):
    said = {"gen_ai.input.messages": "my secret", "metadata": '{"team": "search", "question": "my secret"}'}
    request = json.loads(line("chat", CHAT | said, events=[{"name": "my secret"}], status={"message": "my secret"}))
    kept = list(span_documents([request], Settings()))
    assert "secret" not in json.dumps(kept)
    calls = derived(home, json.dumps(kept))
    assert calls == derived(home, json.dumps(request))
    assert picked(calls, "team", "input_tokens") == [("search", 120)]


USAGE = {"input": 100, "input_cached_tokens": 50, "output": 10, "output_reasoning_tokens": 20, "total": 180}
OBSERVATIONS = [
    {"id": "a", "traceId": "t-1", "type": "AGENT", "name": "helper", "startTime": "2026-11-02T12:00:00.000Z"}
    | {"parentObservationId": None, "metadata": {"team": "search"}, "input": "my secret", "totalCost": 0},
    {"id": "g", "traceId": "t-1", "type": "GENERATION", "name": "chat", "startTime": "2026-11-02T12:00:01.000Z"}
    | {"parentObservationId": "a", "endTime": "2026-11-02T12:00:03.000Z", "model": "big", "usageDetails": USAGE}
    | {"costDetails": {"input": 0.2, "total": 0.25}, "level": "DEFAULT", "team_id": None},
]


def as_csv(rows):
    writer = csv.DictWriter(text := io.StringIO(), {**rows[0], **rows[1]})
    writer.writeheader()
    writer.writerows({k: json.dumps(v) if isinstance(v, dict) else v for k, v in row.items()} for row in rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"trace": {"id": "t-1", "input": "x" * 70_000}, "observations": OBSERVATIONS}, indent=1),
        json.dumps({"id": "t-1", "htmlPath": "/t-1", "observations": OBSERVATIONS}),
        json.dumps({"data": OBSERVATIONS, "meta": {"page": 1}}),
        "\n".join(map(json.dumps, OBSERVATIONS)),
        as_csv(OBSERVATIONS),
    ],
    ids=["download", "the API's trace", "the API's page", "JSON Lines", "CSV"],
)
def test_langfuses_observations_are_spans(home, text):
    columns = ("task_id", "team", "model", "input_tokens", "cached_input_tokens", "output_tokens", "cost", "end")
    assert picked(derived(home, text), *columns) == [
        ("t-1", "search", "big", 150, 50, 30, Decimal("0.25"), at(seconds=3))
    ]


def logged(second, kind, message, **other):
    line = {"parentUuid": None, "sessionId": "s1", "gitBranch": "fix-login", "type": kind, "message": message}
    return json.dumps(line | {"timestamp": f"2026-11-02T12:00:{second:02}.000Z"} | other) + "\n"


def answer(output_tokens, *content, model="claude-big"):
    usage = {"input_tokens": 5, "cache_read_input_tokens": 3, "cache_creation_input_tokens": 1}
    return {"id": "msg_1", "model": model, "content": content, "usage": usage | {"output_tokens": output_tokens}}


CLAUDE = ("task_id", "session_id", "fallback_provider", "input_tokens", "cache_write_tokens", "output_tokens", "cost")


def test_claude_codes_session_log_counts_each_response_once(home):
    session = (
        '{"type": "summary", "summary": "my secret"}\n'
        + logged(0, "user", {"content": "my secret"})
        + logged(1, "assistant", answer(1, {"type": "text"}), requestId="req_1")
        + logged(2, "assistant", answer(70, {"type": "tool_use", "id": "u1", "name": "Bash"}), requestId="req_1")
        + logged(9, "user", {"content": [{"type": "tool_result", "tool_use_id": "u1", "is_error": True}]})
        + logged(10, "assistant", answer(0, model="<synthetic>"))
    )
    resumed = session.replace('"s1"', '"s2"') + logged(20, "assistant", answer(8), requestId="req_2", gitBranch="HEAD")
    assert picked(derived(home, session, resumed), *CLAUDE) == [
        ("fix-login", "s2", "anthropic", 9, 1, 70, None),
        ("s1", "s1", "anthropic", 9, 1, 8, None),
    ]
    steps = derived(home, session, table="steps")
    assert picked(steps, "step", "start", "end", "has_failed") == [("Bash", at(seconds=2), at(seconds=9), True)]


def test_claude_codes_log_events_are_calls(home):
    said = {"session.id": "s1", "model": "claude-big", "cost_usd": 0.5, "duration_ms": 2000, "request_id": "req_1"}
    said |= {"input_tokens": 5, "cache_read_tokens": 3, "cache_creation_tokens": 1, "output_tokens": 70}
    nanos = str(int(at(1).replace(tzinfo=UTC).timestamp()) * 10**9)
    records = [
        {"timeUnixNano": nanos, "body": {"stringValue": name}, "attributes": listed(said)}
        for name in ("claude_code.api_request", "claude_code.user_prompt", "api_request")
    ]
    group = {"resource": {"attributes": listed({"git.branch": "fix"})}, "scopeLogs": [{"logRecords": records}]}
    text = json.dumps({"resourceLogs": [group]}) + "\n"
    for content in (text, text * 2):
        rows = derived(home, content)
        assert picked(rows, *CLAUDE, "start") == [("fix", "s1", "anthropic", 9, 1, 70, 0.5, at(seconds=58))]
