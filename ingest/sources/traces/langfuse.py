"""Langfuse's observations: a downloaded trace, a page of its API, or an export. Each observation is a span."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ingest.files.input_file import InputFile
from ingest.files.table import normalised
from ingest.sources.litellm.calls import nested
from ingest.sources.traces import otlp

_OWN_FIELDS = {"parent_observation_id", "usage_details", "cost_details", "calculated_total_cost", "html_path"}
_OLD_USAGE = {"input": ("input_usage", "prompt_tokens"), "output": ("output_usage", "completion_tokens")}


def recognises(file: InputFile) -> bool:
    fields = {*map(normalised, re.findall(r'"(\w+)"\s*:', file.head))} if file.is_json else {*file.columns}
    is_download = re.match(r'\s*\{\s*"trace"\s*:', file.head) and "id" in fields and "resource_spans" not in fields
    is_listed = {"trace_id", "start_time", "type"} <= fields and (
        not fields.isdisjoint(_OWN_FIELDS) or '"GENERATION"' in file.head
    )
    return bool(is_download or is_listed or {"html_path", "observations"} <= fields)


def documents(file: InputFile) -> Iterator[otlp.Document]:
    values = file.json_lines() if file.is_json else file.table_rows()
    return otlp.documents(span for value in values for span in _spans(value))


def _spans(value: Any) -> Iterator[otlp.Span]:
    if isinstance(value, list) or isinstance(value.get("data"), list):
        for one in value if isinstance(value, list) else value["data"]:
            yield from _spans(one)
    elif "observations" in value or "trace" in value:
        trace = _fields(value.get("trace") or value)
        for observation in value.get("observations") or trace["observations"]:
            yield _span({"trace_id": trace.get("id")} | _fields(observation), trace)
    else:
        yield _span(_fields(value), {})


def _fields(given: Mapping[str, Any]) -> dict[str, Any]:
    return {normalised(name): value for name, value in given.items() if value not in (None, "")}


def _span(observation: dict[str, Any], trace: dict[str, Any]) -> otlp.Span:
    def first(*names: str) -> Any:
        return next((observation[name] for name in names if name in observation), None)

    metadata = nested(observation.get("metadata"), dict)
    # A span that came over OTLP keeps its attributes in the metadata. The usage there is already in Langfuse's.
    sent = nested(metadata.get("resourceAttributes"), dict) | nested(metadata.get("attributes"), dict)
    sent = {name: value for name, value in sent.items() if not re.search(r"usage|token_count", name)}
    cost = nested(first("cost_details"), dict).get("total") or first("calculated_total_cost", "total_cost")
    attributes = {
        "user.id": first("user_id") or trace.get("user_id"),
        "session.id": first("session_id") or trace.get("session_id"),
        **nested(trace.get("metadata"), dict),
        **metadata,
        **sent,
        "langfuse.observation.type": observation["type"],
        "langfuse.observation.model.name": first("model", "provided_model_name"),
        "langfuse.observation.usage_details": _usage(observation),
        "langfuse.observation.cost_details": {"total": cost},
    }
    ids = (observation["trace_id"], observation["id"], first("parent_observation_id"))
    micros = (otlp.micros_of(observation["start_time"]), otlp.micros_of(first("end_time", "start_time")))
    return otlp.span(ids, first("name") or "", micros, attributes, first("level") == "ERROR")


def _usage(observation: dict[str, Any]) -> dict[str, Any]:
    """Every key that names input or output is a part of it, such as `input_audio_tokens`."""
    usage: dict[str, Any] = nested(observation.get("usage_details"), dict)
    if usage:
        known = ("cache", "reasoning")
        return usage | {
            side: sum(int(count or 0) for key, count in usage.items() if side in key and not any(map(key.count, known)))
            for side in ("input", "output")
            if side in usage
        }
    usage = nested(observation.get("usage"), dict)
    if usage.get("unit") not in (None, "TOKENS"):
        return {}
    return {
        side: usage.get(side) or next(filter(None, map(observation.get, names)), None)
        for side, names in _OLD_USAGE.items()
    }
