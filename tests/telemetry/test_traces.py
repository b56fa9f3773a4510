import json
from base64 import b64encode
from datetime import UTC

import pytest

from ingest.files.reading import rows_of
from ingest.intake import read_file
from ingest.sources.request_ids import bare_request_id
from models.core.errors import Refused
from models.core.settings import Settings
from tests.support.build import at

ENGINE = {"k8s.pod.name": "llm-0", "k8s.namespace.name": "ml"}
VLLM = {
    "gen_ai.request.id": "chatcmpl-abc",
    "gen_ai.usage.prompt_tokens": 120,
    "gen_ai.usage.completion_tokens": 30,
    "gen_ai.latency.time_in_queue": 0.05,
    "gen_ai.latency.time_to_first_token": 0.25,
}
CHAT = {"gen_ai.operation.name": "chat", "gen_ai.request.model": "llama", "gen_ai.usage.input_tokens": 120}


def listed(attributes):
    kinds = {str: "stringValue", int: "intValue", float: "doubleValue"}
    return [
        {"key": key, "value": {kinds[type(value)]: str(value) if isinstance(value, int) else value}}
        for key, value in attributes.items()
    ]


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
def read(tmp_path):
    def read(text, kind="requests"):
        (file := tmp_path / "traces.json").write_text(text)
        rows = rows_of(read_file(file, kind, Settings(timezone="Asia/Tokyo")))
        rows = rows if isinstance(rows, list) else rows.to_pylist()
        return [{name: value for name, value in row.items() if value is not None} for row in rows]

    return read


def test_a_vllm_span_is_a_request_on_its_resources_pod(read):
    assert read(line("llm_request", VLLM) + line("Load weights", {}, span_id="0b")) == [
        {"request_id": "abc", "start": at(1), "end": at(2), "pod": "llm-0", "namespace": "ml"}
        | {"input_tokens": 120, "output_tokens": 30, "queue_ms": 50, "ttft_ms": 250}
    ]


def test_a_file_has_the_digest_that_the_first_release_stored_for_it(tmp_path):
    (file := tmp_path / "traces.json").write_text(line("llm_request", VLLM))
    stored = "5fc328000b61f05349c391c28e6ba40a8302d98a75bb54a9e23a1df9f3fca66e"
    assert read_file(file, "requests", Settings()).digest == stored


def test_a_callers_span_names_the_model_and_not_the_callers_pod(read):
    attributes = CHAT | {"gen_ai.conversation.id": "s1", "gen_ai.input.messages": "my secret prompt"}
    [row] = read(line("chat llama", attributes, kind=3, status={"code": 2}))
    assert (row["model"], row["session_id"], row["status"], row.get("pod")) == ("llama", "s1", "error", None)
    assert "secret" not in str(row)


def test_a_call_traced_twice_counts_once_and_takes_its_team_from_above(read):
    agent = {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.usage.input_tokens": 9,
        "goodspend.team": "search",
    }
    [row] = read(
        line("llm_request", VLLM, span_id="04", parent="0C")
        + line("invoke_agent", agent, {}, span_id="01")
        + line("POST", {}, {}, span_id="0c", parent="02")
        + line("chat llama", CHAT, {"k8s.pod.name": "agent-0"}, span_id="02", parent="01", kind=3)
    )
    assert (row["pod"], row["team"], row["model"], row["input_tokens"]) == ("llm-0", "search", "llama", 120)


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
    assert len(rows_of(batch)) == 1 and batch.covers_from == batch.covers_to is not None
    assert "USE_OTEL_LITELLM_REQUEST_SPAN" in " ".join(batch.warnings)


@pytest.mark.parametrize(("host", "provider"), [("api.anthropic.com", "anthropic"), ("llm.company.example", None)])
def test_only_the_host_shows_that_a_caller_went_to_a_provider(read, host, provider):
    [row] = read(line("chat llama", CHAT | {"gen_ai.provider.name": "anthropic", "server.address": host}, kind=3))
    assert row.get("provider") == provider


@pytest.mark.parametrize(
    ("wrapped", "bare"),
    [("chatcmpl-x-0", "x-0"), ("cmpl-x-0", "x"), ("cmpl-x-1", "x-1"), ("cmpl-x", "x"), ("x", "x")],
)
def test_request_ids_lose_vllms_wrapping(wrapped, bare):
    assert bare_request_id(wrapped) == bare


def test_holds_come_from_attributes_and_from_vllms_loading_span(read):
    guess = {"goodspend.kind": "prewarm", "goodspend.pod": "llm-1", "goodspend.result": "expired"}
    declared, loading = read(
        line("guess", guess, {"k8s.pod.name": "agent-0"}) + line("Overall Loading", {}, span_id="0b"), "holds"
    )
    assert (declared["pod"], declared["result"], declared["end"]) == ("llm-1", "expired", at(2))
    assert (loading["pod"], loading["kind"], loading["derived"]) == ("llm-0", "load", True)


def test_only_the_last_line_may_be_cut(read):
    whole = line("llm_request", VLLM)
    assert len(read(whole + whole[:90])) == 1
    with pytest.raises(Refused, match="line 2"):
        read(whole + whole[:90] + "\n" + whole)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (line("GET /", {}), "no inference request"),
        (line("llm_request", VLLM, {}), "k8s.pod.name"),
        (line("llm_request", VLLM, startTimeUnixNano="noon"), "not laid out"),
        ('{"resourceSpans": [7]}', "not laid out"),
    ],
    ids=["other spans", "no pod", "bad time", "bad shape"],
)
def test_refusals_say_what_is_missing(read, text, said):
    with pytest.raises(Refused, match=said):
        read(text)
