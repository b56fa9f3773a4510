"""LiteLLM's spend logs and logging payloads. Prompts, answers, keys and list prices are never taken."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from ingest.files.table import normalised
from ingest.sources import Opened, ReadOptions
from ingest.sources.otlp import bare_request_id
from models.core.errors import Refused
from models.core.settings import Settings

KINDS = ("requests",)
TITLE = "a LiteLLM log"
_OWN_FIELDS = ("call_type", "model_group", "cache_hit", "completion_start_time", "spend", "team_id")
# The routes by which LiteLLM reaches a server of one's own. gpt-oss has `openai/` in its real name.
_PROVIDER = re.compile(r"^(hosted_vllm|vllm|(text-completion-)?openai(?!/gpt-oss)|openai_like|nvidia_nim)/")


def recognises(file: Opened) -> bool:
    fields = {*map(normalised, re.findall(r'"(\w+)"\s*:', file.head))} if file.is_json else {*file.columns}
    return {"start_time", "model"} <= fields and not fields.isdisjoint(_OWN_FIELDS)


def records(file: Opened, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    return requests_of(_json_entries(file) if file.is_json else file.table_rows(), settings)


def requests_of(entries: Iterable[Mapping[str, Any]], settings: Settings) -> Iterator[dict[str, object]]:
    for given in entries:
        entry = {normalised(field): value for field, value in given.items() if value not in (None, "")}
        request_id = str(entry.get("request_id", entry.get("id", "")))
        is_cached = str(entry.get("cache_hit")).lower() in ("true", "t", "1") or "_cache_hit" in request_id
        # A call with no model was turned away at the gateway. Neither kind reached a GPU.
        if is_cached or not (model := _model(entry, settings)):
            continue
        metadata = _nested(entry.get("metadata"), dict)
        said = _tags(entry) | _nested(metadata.get("spend_logs_metadata"), dict)
        start, end = _time(entry.get("start_time")), _time(entry.get("end_time"))
        yield {
            "request_id": bare_request_id(request_id),
            "start": start,
            "end": end,
            "model": model,
            "team": metadata.get("user_api_key_team_alias")
            or entry.get("team_id")
            or metadata.get("user_api_key_team_id"),
            "service": said.get("service"),
            "task_id": said.get("task_id"),
            "session_id": entry.get("session_id"),
            "input_tokens": entry.get("prompt_tokens"),
            "output_tokens": entry.get("completion_tokens"),
            "ttft_ms": _ttft_ms(start, _time(entry.get("completion_start_time")), end),
            "status": entry.get("status"),
        }


def _json_entries(file: Opened) -> Iterator[Mapping[str, Any]]:
    """One entry a line, a list of them, or a page of the API's."""
    for value in file.json_lines():
        listed = value.get("data", [value]) if isinstance(value, dict) else value
        if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
            raise Refused(f"{file.name} holds something other than LiteLLM's records. Export it again.")
        yield from listed


def _model(entry: Mapping[str, Any], settings: Settings) -> str:
    """The name that `[models]` knows, else the one that the engine goes by."""
    deployed, group = str(entry.get("model", "")), str(entry.get("model_group", ""))
    served = _PROVIDER.sub("", deployed)
    return next((name for name in (deployed, served, group) if name in settings.models), served or group)


def _nested(value: object, shape: type) -> Any:
    try:
        parsed = json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return shape()
    return parsed if isinstance(parsed, shape) else shape()


def _tags(entry: Mapping[str, Any]) -> dict[str, str]:
    pairs = (str(tag).partition(":") for tag in _nested(entry.get("request_tags"), list))
    return {name: value for name, _, value in pairs}


def _time(value: object) -> object:
    """LiteLLM writes UTC, as text or as seconds. Anything else is passed on, to be reported as bad."""
    text = str(value)
    try:
        if re.fullmatch(r"\d{10}(\.\d*)?", text):
            return datetime.fromtimestamp(float(text), UTC)
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(text)
    except ValueError:
        return value
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _ttft_ms(start: object, first_token: object, end: object) -> float | None:
    """Only a streamed answer has one: for any other, LiteLLM gives the end as the first token's time."""
    if isinstance(start, datetime) and isinstance(first_token, datetime) and isinstance(end, datetime):
        return round((first_token - start).total_seconds() * 1000, 3) if start < first_token < end else None
    return None
