"""OpenTelemetry traces: requests from GenAI, vLLM and LiteLLM spans, and holds from `goodspend.*` attributes.

Only the attributes named here are read, so prompts and answers are never stored.
"""

import re
from collections.abc import Iterator

from ingest.files.opened import Opened
from ingest.files.options import ReadOptions
from ingest.sources.extent import Extent
from ingest.sources.litellm import spans as litellm
from ingest.sources.litellm.calls import Call
from ingest.sources.litellm.deployments import ServedBy, deployments
from ingest.sources.providers import outside_provider
from ingest.sources.request_ids import bare_request_id
from ingest.sources.traces.documents import spans_of
from ingest.sources.traces.span import Span, SpanId
from models.core.errors import Flag, Refused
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
_LOST = (
    "LiteLLM traced calls without their model or tokens ({:,}), which were left out. "
    "Set USE_OTEL_LITELLM_REQUEST_SPAN=true where it runs."
)


def recognises(file: Opened) -> bool:
    is_otlp = re.match(r'[\s\[]*\{\s*("(trace|result)"\s*:\s*\{\s*)?"resource(Spans|Metrics|Logs)"', file.head)
    is_tempo = re.match(r'[\s\[]*\{\s*"batches"', file.head) and '"spans"' in file.head
    is_jaeger = file.is_json and all(f'"{key}"' in file.head for key in ("spans", "spanID", "operationName"))
    return bool(is_otlp or is_tempo or is_jaeger)


def records(file: Opened, kind: str, options: ReadOptions, settings: Settings) -> Iterator[Record | Extent]:
    found, lost = _requests(file, settings) if kind == "requests" else ([*filter(None, map(_hold, spans_of(file)))], 0)
    if lost and not found:
        raise Refused(f"{file.name}: {_LOST.format(lost)}")
    if not found:
        wanted = (
            "inference request: vLLM's llm_request, or a span with gen_ai attributes"
            if kind == "requests"
            else "hold: a span with the attribute goodspend.kind, or vLLM's Overall Loading"
        )
        raise Refused(f"{file.name} holds OpenTelemetry data, but no {wanted}. Check which spans are exported.")
    if not options.set and not any(one.get(name) for one in found for name in ("pod", "workload", "model")):
        raise Refused(
            f"{file.name}: no span says where it ran. Add k8s.pod.name to the engine's OTEL_RESOURCE_ATTRIBUTES.",
            Flag("set pod=NAME", "Or name the pod <how>."),
        )
    yield from found
    if lost:
        yield Extent(f"{_LOST.format(lost)} Until then, the file's calls count, but it covers no time.")


def _requests(file: Opened, settings: Settings) -> tuple[list[Record], int]:
    """A call that was traced twice is the innermost span, completed from those above it. Also, how many were lost."""
    parents: dict[SpanId, SpanId] = {}
    handed_down: dict[SpanId, Record] = {}
    calls: list[tuple[SpanId, Record | None]] = []
    answered: set[SpanId] = set()
    served_by = deployments(settings, file.warnings)
    for span in spans_of(file):
        if span.id[1]:
            parents[span.id] = span.parent
        if span.name == litellm.RAW_SPAN and span.parent[1]:
            answered.add(span.parent)
        user: Record = {column: span.first(*names) for column, names in _USER.items()}
        if span.name.endswith(" /health"):
            user["handled_as"] = "health_check"
        if not litellm.is_own(span.name, span.scope, span.attributes):
            if _is_inference(span):
                calls.append((span.id, _request(span, settings) | _own(span, "requests")))
                user["model"] = span.first(*_MODEL)
        elif litellm.is_call(span.name, span.attributes):
            calls.append((span.id, request := _gateway_request(span, served_by, settings)))
            user |= {column: value for column, value in (request or {}).items() if column in (*_USER, "model")}
            if request and request.get("handled_as") == "health_check":
                user["handled_as"] = "health_check"
        if user := _known(user):
            handed_down[span.id] = user

    above = {span_id: _ancestors(span_id, parents) for span_id, _ in calls}
    outer = {ancestor for ancestors in above.values() for ancestor in ancestors}
    found = []
    for span_id, request in calls:
        if request and span_id not in outer:
            for ancestor in above[span_id]:
                request = handed_down.get(ancestor, {}) | request
            found.append(request)
    # A span that holds a failed attempt has lost its fallback's answer. One that is missing may be in the next file.
    known = {span_id for span_id, request in calls if not request or request.get("status") != "error"}
    return found, len((answered & parents.keys()) - known - outer)


def _ancestors(span_id: SpanId, parents: dict[SpanId, SpanId]) -> list[SpanId]:
    """The nearest first."""
    chain = {span_id: None}
    while (parent := parents.get(span_id)) and parent[1] and parent not in chain:
        chain[span_id := parent] = None
    return list(chain)[1:]


def _is_inference(span: Span) -> bool:
    if operation := span.attributes.get("gen_ai.operation.name"):
        return operation in _INFERENCE
    return span.name == "llm_request" or any(name in span.attributes for name in (*_MODEL, *_INPUT_TOKENS))


def _gateway_request(span: Span, served_by: ServedBy, settings: Settings) -> Record | None:
    """By the rules of LiteLLM's log. None for a poll."""
    request = _request(span, settings, is_gateway=True)
    entry = litellm.entry_of(span.attributes) | {
        "request_id": request["request_id"],
        "start_time": span.start,
        "end_time": span.end,
        "completion_tokens": request.get("output_tokens"),
        "status": "failure" if span.has_failed else None,
    }
    call = Call(entry, served_by)
    logged = _known(call.record() | {"status": None})
    return request | logged | _own(span, "requests") if call.is_request else None


def _request(span: Span, settings: Settings, is_gateway: bool = False) -> Record:
    named = span.first("gen_ai.request.id", "gen_ai.response.id")
    # A caller's span carries the caller's own pod, which did not run the model.
    is_caller = span.name != "llm_request" and (span.is_client or is_gateway)
    # The provider that a caller names is only the protocol, so its host alone can show an outside one.
    host = str(span.attributes.get("server.address", "")) if is_caller and not is_gateway else ""
    provider = outside_provider(host, route="", ours=None, settings=settings)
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
            "provider": provider,
            "cached_input_tokens": provider and span.first("gen_ai.usage.cache_read.input_tokens"),
            **({} if is_caller else _place(span)),
            **{column: span.first(*names) for column, names in _USER.items()},
        }
    )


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
