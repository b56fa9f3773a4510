"""Keeps secrets out of edits, and those that a file already holds out of pages and records."""

import re
from collections.abc import Sequence
from typing import Any

from models.core.errors import Refused
from models.core.settings.root import Settings
from models.core.settings.saving import Edit
from models.core.settings.sources import without_secrets

_SECRET_IN_URL = re.compile(
    r"://[^@]*:.*@|^https?://[^/]*@|[?&][^=&]*(pass|pwd|key|token|secret|sig|auth)[^=&]*=", re.I
)


def without_any_secret(value: Any, key: str = "") -> Any:
    """A setting as it may be shown or recorded."""
    if isinstance(value, dict):
        return {name: "…" if key == "headers" else without_any_secret(own, name) for name, own in value.items()}
    if isinstance(value, list):
        return [without_any_secret(own, key) for own in value]
    return without_secrets(value) if key == "url" and isinstance(value, str) and _SECRET_IN_URL.search(value) else value


def refuse_secrets(edits: Sequence[Edit], settings: Settings) -> None:
    access = settings.access
    signing = {access.proxy and access.proxy.secret_env}
    signing |= {access.oidc.client_secret_env, access.oidc.cookie_secret_env} if access.oidc else set()
    for edit in edits:
        for key, value in _texts(edit.after, edit.keys[-1]) - _texts(edit.before, edit.keys[-1]):
            if key == "url" and _SECRET_IN_URL.search(value):
                raise Refused(
                    "The address holds a password or a key, and secrets stay in the environment. "
                    "Take it out, and name the variable that holds it."
                )
            if key.endswith("_env") and value in signing:
                raise Refused(f"{value} protects sign-in, so it cannot be sent anywhere. Name another variable.")


def _texts(value: Any, key: str) -> set[tuple[str, str]]:
    if isinstance(value, dict):
        return {text for name, own in value.items() for text in _texts(own, name)}
    if isinstance(value, list):
        return {text for own in value for text in _texts(own, key)}
    return {(key, value)} if isinstance(value, str) else set()
