"""Secrets come from the environment or the secret store, and are redacted from any text that might be shown."""

import os
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

from models.core.errors import Refused
from models.core.settings.sources import SAVED, Remote


def secret_of(remote: Remote, name: str, setting: str) -> str:
    if not SAVED.fullmatch(name):
        return from_environment(name, setting)
    if name not in remote.saved:
        raise Refused("Its secret is not in this home, or was saved for another address. Enter it again in Settings.")
    return remote.saved[name]


def from_environment(variable: str, setting: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not value:
        # A secret pasted in by mistake can look like a name, but seldom like one in capitals.
        named = f"{variable}, which {setting} names," if variable.isupper() else f"that {setting} names"
        raise Refused(f"The environment variable {named} is not set. Set it where Goodspend runs.")
    return value


def redacted(text: str, secrets: Iterable[str | None]) -> str:
    forms = {form for secret in secrets if secret for form in (secret, quote(secret), quote_plus(secret))}
    for form in sorted(forms, key=len, reverse=True):
        text = text.replace(form, "***")
    return text
