"""Evaluations, as events or in OpenInference's lists. Each becomes a span under the one that it judges.

Their explanations can quote a prompt, so they are never kept.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from ingest.sources.traces import otlp

MARKS = (b"evaluation.name", b"annotation.name")
"""A line of JSON without these holds no evaluation."""
_NAME = "gen_ai.evaluation.name"
_FIELDS = {
    "name": _NAME,
    "score": "gen_ai.evaluation.score.value",
    "label": "gen_ai.evaluation.score.label",
    "annotator_kind": "evaluation.annotator_kind",
}
_LISTS = ("evaluations.", "annotations.", "trace.evaluations.", "trace.annotations.")
_LISTED = re.compile(r"((?:trace\.)?\w+\.\d+)\.\w+\.(\w+)")


def documents(document: otlp.Document) -> Iterator[otlp.Document]:
    for resource, _, spans in otlp.scopes(document):
        yield from otlp.documents((one for span in spans for one in _of_span(span)), otlp.attributes_of(resource))
    for group in document.get("resourceLogs") or ():
        records = (record for scope in group.get("scopeLogs") or () for record in scope.get("logRecords") or ())
        found = (one for record in records for one in _of_event(record, record))
        yield from otlp.documents(found, otlp.attributes_of(group.get("resource")))


def _of_span(span: otlp.Span) -> Iterator[otlp.Span]:
    for event in span.get("events") or ():
        yield from _of_event(event, span)
    if not any(pair.get("key", "").startswith(_LISTS) for pair in span.get("attributes") or ()):
        return
    attributes, results = otlp.attributes_of(span), defaultdict[str, dict[str, Any]](dict)
    for key, value in attributes.items():
        if key.startswith(_LISTS) and (match := _LISTED.fullmatch(key)) and match[2] in _FIELDS:
            results[match[1]][_FIELDS[match[2]]] = value
    # Late feedback is a span of its own, with one link to what it judges.
    links = span.get("links") or []
    is_late = len(links) == 1 and attributes.get("openinference.span.kind", "EVALUATOR") == "EVALUATOR"
    for place, result in results.items():
        if _NAME in result:
            role = "trace_evaluation" if place.startswith("trace.") else "evaluation"
            yield _span(role, links[0] if is_late else span, span.get("endTimeUnixNano"), result)


def _of_event(event: Mapping[str, Any], judged: Mapping[str, Any]) -> Iterator[otlp.Span]:
    if _NAME in (attributes := otlp.attributes_of(event)):
        # The rest may name the task, but the judge's model and tokens would be taken for a call.
        kept = {key: one for key, one in attributes.items() if key in _FIELDS.values() or not key.startswith("gen_ai.")}
        times = (event.get("timeUnixNano"), event.get("observedTimeUnixNano"), judged.get("endTimeUnixNano"))
        yield _span("evaluation", judged, next((one for one in times if int(one or 0)), 0), kept)


def _span(role: str, judged: Mapping[str, Any], nanos: Any, attributes: dict[str, Any]) -> otlp.Span:
    """Its id comes from its content, so that a repeat is the same span."""
    content = [role, judged.get("spanId"), nanos, *sorted(attributes.items())]
    digest, micros = hashlib.sha256(repr(content).encode()).hexdigest(), int(nanos or 0) // 1000
    ids = (judged.get("traceId") or digest[:32], digest[32:48], judged.get("spanId"))
    return otlp.span(ids, f"goodspend.{role}", (micros, micros), attributes, False)
