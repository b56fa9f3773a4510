"""Keeps secrets out of edits, and those that a file already holds out of pages and records."""

import re
from collections.abc import Sequence
from secrets import token_hex
from typing import Any

from pydantic import SecretStr

from models.core.errors import Refused
from models.core.settings.saving import Edit
from models.core.settings.sources import without_secrets

_SECRET_IN_URL = re.compile(
    r"://[^@]*:.*@|^https?://[^/]*@|[?&][^=&]*(pass|pwd|key|token|secret|sig|auth)[^=&]*=", re.I
)


def redact_secrets(value: Any, key: str = "") -> Any:
    """A setting as it may be shown or recorded."""
    if isinstance(value, dict):
        return {name: "…" if key == "headers" else redact_secrets(own, name) for name, own in value.items()}
    if isinstance(value, list):
        return [redact_secrets(own, key) for own in value]
    return without_secrets(value) if key == "url" and isinstance(value, str) and _SECRET_IN_URL.search(value) else value


def extract_secrets(edits: Sequence[Edit]) -> tuple[list[Edit], dict[str, str]]:
    """The edits with a new id in place of each `SecretStr`, and the secrets by id."""
    found: dict[str, str] = {}

    def extract(value: Any) -> Any:
        if isinstance(value, SecretStr):
            found[name := f"saved:{token_hex(8)}"] = value.get_secret_value()
            return name
        if isinstance(value, dict):
            return {key: extract(own) for key, own in value.items()}
        return list(map(extract, value)) if isinstance(value, list) else value

    return [edit._replace(after=extract(edit.after)) for edit in edits], found


def reject_secrets_in_urls(edits: Sequence[Edit]) -> None:
    for edit in edits:
        for key, value in _texts(edit.after, edit.keys[-1]) - _texts(edit.before, edit.keys[-1]):
            if key == "url" and _SECRET_IN_URL.search(value):
                raise Refused("The address holds a password or a key. Remove it, and enter it in its own field.")


def _texts(value: Any, key: str) -> set[tuple[str, str]]:
    if isinstance(value, dict):
        return {text for name, own in value.items() for text in _texts(own, name)}
    if isinstance(value, list):
        return {text for own in value for text in _texts(own, key)}
    return {(key, value)} if isinstance(value, str) else set()
