"""Where `pull` gets its data. Secrets are named by environment variable, never written here."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, PlainSerializer, field_validator, model_validator

from models.settings.base import Section


def without_secrets(url: str) -> str:
    """A URL that is fit to show or store: no user, password or query."""
    return re.split(r"[?#]", re.sub(r"(?s)^([\w+]+://)?.*@", r"\1", url))[0]


def _variable_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError("give the name of an environment variable, such as MY_TOKEN, not the secret itself")
    return name


Url = Annotated[str, PlainSerializer(without_secrets)]
Variable = Annotated[str, AfterValidator(_variable_name)]


class Endpoint(Section):
    url: Url = Field(repr=False)
    """The server's address, with any path prefix."""
    cluster: str | None = Field(None, pattern=r"^[^/\s]+$")
    """The name that its rows are stored under. Use the same one for a cluster's OpenCost and Prometheus."""
    token_env: Variable | None = None
    """The environment variable that holds a bearer token."""
    username: str | None = None
    """The user name for basic authentication."""
    password_env: Variable | None = None
    """The environment variable that holds that user's password."""
    headers: dict[str, str] = {}
    """Extra headers that are no secret, such as `X-Scope-OrgID = "team-a"`."""
    headers_env: dict[str, Variable] = {}
    """Extra headers, each with the environment variable that holds its value."""
    ca_bundle: str | None = None
    """The path of a PEM file of certificate authorities to trust."""
    timeout_s: float = Field(120, gt=0, le=3600)
    """How long to wait for an answer."""
    retries: int = Field(3, ge=0, le=10)
    """How often a failed request is repeated, with a longer wait each time."""

    @field_validator("url")
    @classmethod
    def _http(cls, url: str) -> str:
        try:
            parts = urlsplit(url.strip())
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise ValueError("give an address that begins with http:// or https://, and a host")
        return url.strip()

    @model_validator(mode="after")
    def _one_login(self) -> Self:
        if (self.username is None) != (self.password_env is None):
            raise ValueError("basic authentication needs both username and password_env")
        if self.username and self.token_env:
            raise ValueError("use token_env or username, not both")
        return self


class OpenCost(Endpoint):
    flavor: Literal["opencost", "kubecost"] = "opencost"
    """Which product answers. Kubecost's address usually ends in `/model`."""
    window_hours: int = Field(6, ge=1, le=24)
    """How many hours one request asks for. It is halved whenever the server chokes."""
    reread_hours: int | None = Field(None, ge=0)
    """How many stored hours each pull reads again: by default 3, and 72 for Kubecost, which restates."""


class Source(Section):
    pass


class Pull(Section):
    first_days: int = Field(7, ge=1)
    """How many days back a source's first pull goes, without `--from`."""
    settle_minutes: int = Field(15, ge=0)
    """An hour counts as finished this long after its end."""
