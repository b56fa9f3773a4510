"""LiteLLM's spend logs and logging payloads."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ingest.files.table import normalised
from ingest.sources import Opened, ReadOptions
from ingest.sources.litellm.calls import requests_of
from models.core.errors import Refused
from models.core.settings import Settings

KINDS = ("requests",)
TITLE = "a LiteLLM log"
_OWN_FIELDS = ("call_type", "model_group", "cache_hit", "completion_start_time", "spend", "team_id")


def recognises(file: Opened) -> bool:
    fields = {*map(normalised, re.findall(r'"(\w+)"\s*:', file.head))} if file.is_json else {*file.columns}
    return {"start_time", "model"} <= fields and not fields.isdisjoint(_OWN_FIELDS)


def records(file: Opened, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    return requests_of(_json_entries(file) if file.is_json else file.table_rows(), settings)


def _json_entries(file: Opened) -> Iterator[Mapping[str, Any]]:
    """One entry a line, a list of them, or a page of the API's."""
    for value in file.json_lines():
        listed = value.get("data", [value]) if isinstance(value, dict) else value
        if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
            raise Refused(f"{file.name} holds something other than LiteLLM's records. Export it again.")
        yield from listed
