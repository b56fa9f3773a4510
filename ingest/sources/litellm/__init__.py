"""LiteLLM's spend logs: from a file, its database or its HTTP API."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ingest.files.table import normalised
from ingest.remote.source import Source
from ingest.sources import Extent, InputFile, ReadOptions
from ingest.sources.litellm.calls import requests_of
from ingest.sources.litellm.pages import Page, extent_of
from models.core.errors import Refused
from models.core.home import Home
from models.core.settings import Settings

KINDS = ("requests",)
TITLE = "a LiteLLM log"
ZONE = "UTC"
TYPES = ("litellm",)
_OWN_FIELDS = ("call_type", "model_group", "cache_hit", "completion_start_time", "spend", "team_id")
_PAGE_FIELDS = ("total", "page", "total_pages")


def recognises(file: InputFile) -> bool:
    fields = {*map(normalised, re.findall(r'"(\w+)"\s*:', file.head))} if file.is_json else {*file.columns}
    if file.is_json and fields - {"page_size", "total_is_capped"} == {"data", *_PAGE_FIELDS}:
        return True  # a page without calls
    return {"start_time", "model"} <= fields and not fields.isdisjoint(_OWN_FIELDS)


def records(
    file: InputFile, kind: str, options: ReadOptions, settings: Settings
) -> Iterator[dict[str, object] | Extent]:
    pages: list[Page] = []
    yield from requests_of(_json_entries(file, pages) if file.is_json else file.table_rows(), settings, file.warnings)
    if pages:
        yield extent_of(pages)


def connect(name: str, home: Home, settings: Settings) -> Source:
    from ingest.sources.litellm.source import LiteLlmSource

    return LiteLlmSource(name, home.path, settings)


def _json_entries(file: InputFile, pages: list[Page]) -> Iterator[Mapping[str, Any]]:
    """Entries and pages of the API's, one a line or in a list. The pages are noted as they pass."""
    for value in file.json_lines():
        for one in value if isinstance(value, list) else [value]:
            listed = one.get("data", [one]) if isinstance(one, dict) else None
            if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
                raise Refused(f"{file.name} holds something other than LiteLLM's records. Export it again.")
            if "data" in one and not one.keys().isdisjoint(_PAGE_FIELDS):
                pages.append(Page.of(one))
            yield from listed
