"""OpenTelemetry traces: requests from GenAI and vLLM spans, and holds from `goodspend.*` attributes.

Only the attributes named here are read, so prompts and answers are never stored.
"""

import re
from collections.abc import Iterator

from ingest.files.opened import Opened
from ingest.files.options import ReadOptions
from ingest.sources.otlp_spans import Span, SpanId, spans_of
from ingest.sources.request_ids import bare_request_id
from models.core.errors import Refused
from models.core.kinds import KINDS as ALL_KINDS
from models.core.settings import Settings

KINDS = ("requests", "holds")
TITLE = "OpenTelemetry traces"

Record = dict[str, object]
_INFERENCE = ("chat", "text_completion", "generate_content", "embeddings")
_INPUT_TOKENS = ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens")
_OUTPUT_TOKENS = ("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens")
_MODEL = ("gen_ai.request.model", "gen_ai.response.model")
_PLACE = {
    "pod": ("k8s.pod.name", "host.name"),
    "namespace": ("k8s.namespace.name",),
    "cluster": ("k8s.cluster.name",),
    "workload": ("k8s.deployment.name", "k8s.statefulset.name"),
}
_USER = {
    "team": ("goodspend.team", "team"),
    "service": ("goodspend.service", "service"),
    "task_id": ("goodspend.task_id", "task_id"),
    "session_id": ("goodspend.session_id", "session_id", "gen_ai.conversation.id", "session.id"),
}


def recognises(file: Opened) -> bool:
    return bool(re.match(r'\s*\{\s*"resourceSpans"', file.head))


def records(file: Opened, kind: str, options: ReadOptions, settings: Settings) -> Iterator[Record]:
    found = _requests(file) if kind == "requests" else list(filter(None, map(_hold, spans_of(file))))
    if not found:
        wanted = (
            "inference request: vLLM's llm_request, or a span with gen_ai attributes"
            if kind == "requests"
            else "hold: a span with the attribute goodspend.kind, or vLLM's Overall Loading"
        )
        raise Refused(f"{file.name} holds traces, but no {wanted}. Check which spans are exported.")
    if not options.set and not any(one.get(name) for one in found for name in ("pod", "workload", "model")):
        raise Refused(
            f"{file.name}: no span says where it ran. Add k8s.pod.name to the engine's "
            "OTEL_RESOURCE_ATTRIBUTES, or pass --set pod=NAME."
        )
    return iter(found)


def _requests(file: Opened) -> list[Record]:
    """A call that was traced twice is the innermost span, completed from those above it."""
    parents: dict[SpanId, SpanId] = {}
    handed_down: dict[SpanId, Record] = {}
    calls: list[tuple[SpanId, Record]] = []
    for span in spans_of(file):
        if span.id[1] and span.parent[1]:
            parents[span.id] = span.parent
        if is_call := _is_inference(span):
            calls.append((span.id, _request(span)))
        user = {column: span.first(*names) for column, names in _USER.items()}
        if user := _known(user | ({"model": span.first(*_MODEL)} if is_call else {})):
            handed_down[span.id] = user

    above = {span_id: _ancestors(span_id, parents) for span_id, _ in calls}
    outer = {ancestor for ancestors in above.values() for ancestor in ancestors}
    found = []
    for span_id, request in calls:
        if span_id not in outer:
            for ancestor in above[span_id]:
                request = handed_down.get(ancestor, {}) | request
            found.append(request)
    return found


def _ancestors(span_id: SpanId, parents: dict[SpanId, SpanId]) -> list[SpanId]:
    """The nearest first."""
    chain = {span_id: None}
    while (parent := parents.get(span_id)) and parent not in chain:
        chain[span_id := parent] = None
    return list(chain)[1:]


def _is_inference(span: Span) -> bool:
    if operation := span.attributes.get("gen_ai.operation.name"):
        return operation in _INFERENCE
    return span.name == "llm_request" or any(name in span.attributes for name in (*_MODEL, *_INPUT_TOKENS))


def _request(span: Span) -> Record:
    named = span.first("gen_ai.request.id", "gen_ai.response.id")
    # A caller's span carries the caller's own pod, which did not run the model.
    is_caller = span.name != "llm_request" and (span.is_client or span.name.startswith("litellm"))
    return _known(
        {
            "request_id": bare_request_id(str(named)) if named else "-".join(span.id),
            "start": span.start,
            "end": span.end,
            "model": span.first(*_MODEL),
            "input_tokens": span.first(*_INPUT_TOKENS),
            "output_tokens": span.first(*_OUTPUT_TOKENS),
            "queue_ms": _millis(span.first("gen_ai.latency.time_in_queue")),
            "ttft_ms": _millis(span.first("gen_ai.latency.time_to_first_token", "gen_ai.response.time_to_first_chunk")),
            "status": "error" if span.has_failed else None,
            **({} if is_caller else _place(span)),
            **{column: span.first(*names) for column, names in _USER.items()},
        }
    ) | _own(span, "requests")


def _hold(span: Span) -> Record | None:
    times: Record = {"hold_id": "-".join(span.id), "start": span.start, "end": span.end}
    if "goodspend.kind" in span.attributes:
        return times | _own(span, "holds")
    if span.name == "Overall Loading":
        return times | _known(_place(span)) | {"kind": "load", "derived": True}
    return None


def _place(span: Span) -> Record:
    return {column: span.first(*names) for column, names in _PLACE.items()}


def _own(span: Span, kind: str) -> Record:
    """Any of our columns may be given as `goodspend.COLUMN`."""
    return _known({column.name: span.first(f"goodspend.{column.name}") for column in ALL_KINDS[kind].columns})


def _millis(seconds: object) -> object:
    try:
        return round(float(str(seconds)) * 1000, 6)
    except ValueError:
        return seconds  # blank, or for the reader of rows to refuse


def _known(record: Record) -> Record:
    return {column: value for column, value in record.items() if value is not None}
