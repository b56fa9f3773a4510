import json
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
