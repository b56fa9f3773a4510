"""The OTLP/HTTP receiver: the protocol, and what a team's token may send."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from ingest.files.pushed import Unreadable
from ingest.sources.traces.exports import decode, read_exports
from models.core.settings import Settings
from models.operations.api.inbox import Inbox, queued
from models.operations.api.publishing import publish_waiting
from models.operations.writer import open_writer
from tests.api.calling import SETTINGS, bearer
from tests.support.build import configure, costs, load
from tests.traces.exporting import JSON, PROTOBUF, export
from tests.traces.spans import RATES, agent, chat, engine, listed, request_of, span

SECRET = "my password is swordfish"
CARE, GROWTH = {"resource": {"service": "chat"}}, {"resource": {"team": "growth", "service": "ads"}}
UNNAMED = {"resource": {}}
OURS = {"gen_ai.request.model": "llama", "server.address": "llm.ml.svc"}


def stored(home, columns, table="requests"):
    with open_writer(home) as writer:
        return writer.con.execute(f"select {columns} from raw.{table} order by all").fetchall()


def rejected(answer):
    assert answer.status_code == 200
    found = answer.json().get("partialSuccess", {})
    return int(found.get("rejectedSpans", 0)), found.get("errorMessage", "")


def test_every_encoding_is_stored_once_and_no_prompt_is(client, shop):
    load(shop, rates=RATES)
    token, prompts = bearer(shop, "collector"), {"gen_ai.input.messages": SECRET, "input.value": SECRET}
    said = [{"name": "gen_ai.user.message", "attributes": listed({"content": SECRET})}]
    forms = [(media, zipped) for media in (JSON, PROTOBUF) for zipped in (False, True)]

    def send(number):
        media, zipped = forms[number]
        spans = [chat(1, prompts, trace=trace, events=said, status={"message": SECRET}) for trace in (number + 1, 9)]
        answer = export(client, token, spans, media, zipped=zipped)
        return answer.status_code, answer.headers["content-type"], answer.content

    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(send, range(4))] == [(200, JSON, b"{}")] * 2 + [(200, PROTOBUF, b"")] * 2
    event = {"model": "big", "input_tokens": 100_000, "output_tokens": 10_000, "prompt": SECRET, "team": "search"}
    record = {"timeUnixNano": chat(1)[1]["startTimeUnixNano"], "attributes": listed(event)}
    records = [record | {"body": {"stringValue": body}} for body in ("claude_code.api_request", SECRET)]
    assert export(client, token, {"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]}, PROTOBUF).content == b""

    def files_with_a_prompt():
        return [file for file in shop.path.rglob("*") if file.is_file() and b"swordfish" in file.read_bytes()]

    assert [(one["kind"], one["pushes"]) for one in queued(shop)] == [("spans", 5)] and not files_with_a_prompt()
    publish_waiting(shop)
    assert costs(shop, "team", "state")["search", "api"] == pytest.approx(6 * 0.45)
    assert queued(shop) == [] and not files_with_a_prompt()


def test_each_failure_has_the_status_that_tells_an_exporter_whether_to_retry(client, shop, monkeypatch):
    configure(shop, SETTINGS + "[api]\nmax_otlp_mb = 0.01\nmax_waiting_mb = 0.0001")
    token = bearer(shop, "collector")

    def post(body, media=PROTOBUF, headers=token, **more):
        answer = client.post("/v1/traces", content=body, headers=headers | {"Content-Type": media} | more)
        if answer.status_code != 200:
            assert Status.FromString(answer.content).message if media == PROTOBUF else answer.json()["message"]
        return answer.status_code

    zipped = {"Content-Encoding": "gzip"}
    assert [post(b""), post(b"{}", JSON), post(b'{"resourceSpans": [], "new": 1}', f"{JSON}; charset=utf-8")] == [
        200
    ] * 3
    assert [post(b"", headers={}), post(b"", headers=bearer(shop, "reader", can_write=False))] == [401, 403]
    assert [post(b"\xff\xff"), post(b"{", JSON), post(b"[]", JSON), post(b'{"resourceSpans": [3]}', JSON)] == [400] * 4
    assert [post(b"plain", **zipped), post(gzip.compress(b"{}")[:-9], JSON, **zipped)] == [400, 400]
    assert [post(b" " * 10_001, JSON), post(gzip.compress(b" " * 1_000_000), JSON, **zipped)] == [413, 413]
    assert [post(b"", "text/csv"), post(b"", **{"Content-Encoding": "br"})] == [415, 415]
    assert queued(shop) == []

    assert export(client, token, [chat(1)]).status_code == 200
    full = export(client, token, [chat(2)])
    monkeypatch.setattr(Inbox, "accept", lambda *_: 1 / 0)
    broken = export(client, token, [chat(2)])
    assert [(one.status_code, one.headers["retry-after"]) for one in (full, broken)] == [(503, "2")] * 2


def test_a_bad_span_or_trace_does_not_reject_the_others(client, shop):
    configure(shop, SETTINGS + "[limits]\ntrace_spans = 3")
    token = bearer(shop, "collector")
    bad = [chat(2, start=5, end=1), chat(3, tokens=(10**11, 1)), chat(4, spanId=""), chat(5, tokens=(2**63 - 1,) * 2)]
    answer = export(client, token, [bad[0], chat(1), *bad[1:]], PROTOBUF)
    partial = ExportTraceServiceResponse.FromString(answer.content).partial_success
    assert partial.rejected_spans == 4 and "Span 0000000000000002: it ends before it starts" in partial.error_message

    too_many = [chat(n, trace=4, response=f"r{n}") for n in range(1, 5)]
    export(client, token, [chat(1, under=2, trace=2), chat(1, trace=3), *too_many])
    export(client, token, [span(2, under=1, trace=2)])
    publish_waiting(shop)
    assert stored(shop, "right(trace_id, 1)") == [("1",), ("3",)]
    [aside] = queued(shop)
    assert (aside["state"], aside["pushes"]) == ("set_aside", 2) and "form a loop" in aside["reason"]

    configure(shop, SETTINGS)
    publish_waiting(shop, with_set_aside=True)
    assert stored(shop, "right(trace_id, 1)") == [("1",), ("3",), *[("4",)] * 4]


def test_a_teams_token_sends_only_its_own_work(client, shop):
    configure(shop, SETTINGS + '[models]\nllama = "prod/ml/ads"')
    care = bearer(shop, "agent", "care")
    foreign = [
        chat(1, {"team": "growth"}, **UNNAMED),
        chat(1, {"service": "ads"}, **UNNAMED),
        chat(1, {"goodspend.cost": -5}, **CARE),
        chat(1, {"goodspend.pod": "ads-0"}, **UNNAMED),
        chat(1, OURS, **CARE),
        chat(1, OURS | {"server.address": None, "gen_ai.system": "openai"}, **CARE),
        engine(1, "a", resource={"k8s.pod.name": "ads-0"}),
    ]
    own = [
        chat(1, trace=2, resource={"k8s.pod.name": "ads-0"}),
        chat(1, {"server.address": None, "gen_ai.system": "openai"}, trace=3, resource={"k8s.pod.name": "chat-0"}),
        engine(1, "b", {"goodspend.handled_as": "health_check"}, trace=4, resource={"k8s.pod.name": "chat-0"}),
    ]
    # Each of these is allowed, but together they make a call to growth's model.
    nameless = {"gen_ai.request.model": None, "server.address": "llm.ml.svc"}
    pieced = [chat(1, {"gen_ai.request.model": "llama"}, trace=5, **CARE), chat(2, nameless, under=1, trace=5, **CARE)]
    count, causes = rejected(export(client, care, [*foreign, *own, *pieced]))
    assert count == len(foreign) and "must be among this token's: care" in causes
    assert rejected(export(client, bearer(shop, "both", "care", "growth"), [chat(1, trace=6, **UNNAMED)]))[0] == 1

    publish_waiting(shop)
    assert stored(shop, "right(trace_id, 1), team, sent_by, handled_as") == [(n, "care", ["care"], None) for n in "234"]
    assert stored(shop, "caller_pod") == [("chat-0",), (None,), (None,)]
    assert ["is not allowed" in one["reason"] for one in queued(shop)] == [True]


@pytest.mark.parametrize("is_team_first", [True, False])
def test_a_team_can_neither_alter_nor_adopt_anothers_spans(client, shop, is_team_first):
    admin, care, growth = bearer(shop, "collector"), bearer(shop, "agent", "care"), bearer(shop, "ads", "growth")
    cheap = {"goodspend.cost": 0.01, "task_id": "mine"}
    admins = [chat(2, under=1, trace=n, **GROWTH) for n in (1, 2, 3, 4)] + [chat(3, under=2, trace=5, **UNNAMED)]
    cares = [
        chat(2, cheap, under=1, trace=1, **CARE),  # the same ids
        chat(3, cheap, under=2, trace=2, **CARE),  # below it
        chat(1, cheap, trace=3, traceState="ot=th:8", **CARE),  # above it
        chat(3, cheap, under=1, trace=4, name="twin", **CARE),
        agent(1, {"task_id": "t"}, trace=5, **CARE),  # its own call, through the admin's gateway
        chat(2, {"goodspend.cost": 0.01}, under=1, trace=5, **UNNAMED),
        chat(1, cheap, trace=6, **CARE),
    ]
    for token, spans in [(care, cares), (admin, admins)][:: 1 if is_team_first else -1]:
        assert rejected(export(client, token, spans)) == (0, "")
    assert rejected(export(client, growth, [chat(1, trace=6, **UNNAMED)])) == (0, "")
    publish_waiting(shop)

    rows = stored(shop, "right(trace_id, 1), team, service, nullif(task_id, trace_id), cost::double, is_sampled")
    theirs, mine = ("growth", "ads", None, None, False), ("care", "chat", "mine", 0.01, False)
    assert rows == [
        *[("1", *theirs), ("2", *mine), ("2", *theirs), ("3", *theirs), ("4", *mine), ("4", *theirs)],
        *[("5", "care", "chat", "t", None, False), ("6", *mine), ("6", "growth", None, None, None, False)],
    ]
    assert queued(shop) == []


def test_one_senders_broken_text_fails_no_other_in_its_batch():
    spans = [[chat(1), chat(2)], [chat(3, {"team": "\ud800"})], [chat(4)]]
    exports = [decode(json.dumps(request_of(some)).encode(), "traces", True, Settings()) for some in spans]
    first, broken, last = read_exports(exports)
    assert isinstance(broken, Unreadable) and read_exports(exports[::2]) == [first, last]
    assert [[int(row["span_id"]) for row in rows] for rows in (first, last)] == [[1, 2], [4]]
