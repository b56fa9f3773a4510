"""`secrets.json`: the secrets that forms saved, each for one address. It is in no backup, export or record."""

import json
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from models.core.errors import Refused
from models.core.settings import saving
from models.core.settings.root import Settings
from models.core.settings.sources import Remote


class SavedSecret(BaseModel, defer_build=True):
    address: str = Field(repr=False)
    value: str = Field(repr=False)


Secrets = dict[str, SavedSecret]
"""By id."""


def remotes(settings: Settings) -> Iterator[Remote]:
    for endpoints in (settings.opencost, settings.prometheus):
        yield from endpoints if isinstance(endpoints, list) else filter(None, [endpoints])
    yield from settings.sources.values()
    yield from settings.notify.values()


def read(file: Path) -> Secrets:
    try:
        return TypeAdapter(Secrets).validate_json(file.read_bytes()) if file.exists() else {}
    except OSError as error:
        raise Refused(f"{file}: {error.strerror}. Run Goodspend as the user who owns the home.") from None
    except ValidationError:  # its text would quote the file
        raise Refused(f"{file} is damaged. Delete it, and enter the secrets again under Settings.") from None


def write(file: Path, secrets: Secrets) -> None:
    if secrets != read(file):
        saving.write(file, json.dumps({name: dict(secret) for name, secret in secrets.items()}), mode=0o600)


def of_remote(remote: Remote, secrets: Secrets) -> Secrets:
    """The secrets that it names, unless they were saved for another address."""
    return {name: one for name, one in secrets.items() if name in remote.secret_names and one.address == remote.address}


def in_use(settings: Settings, secrets: Secrets) -> Secrets:
    return {name: one for remote in remotes(settings) for name, one in of_remote(remote, secrets).items()}


def attach(settings: Settings, secrets: Secrets) -> Settings:
    """A copy in which each source and channel carries its own secrets."""
    settings = settings.model_copy(deep=True)
    for remote in remotes(settings):
        remote.saved.update({name: one.value for name, one in of_remote(remote, secrets).items()})
    return settings
