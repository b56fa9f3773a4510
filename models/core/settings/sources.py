"""Where `pull` gets its data. A secret is named here, never written here."""

import re
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    Field,
    PlainSerializer,
    PrivateAttr,
    ValidationError,
    field_validator,
    model_validator,
)

from models.core.errors import Refused
from models.core.kinds import KINDS
from models.core.settings.base import Section

SAVED = re.compile(r"saved:[0-9a-f]{16}")
"""In place of a variable's name, the id of a secret that a form saved."""


def without_secrets(url: str) -> str:
    """A URL that is safe to show or store: no user, password or query."""
    return re.split(r"[?#]", re.sub(r"(?s)^([\w+]+://)?.*@", r"\1", url))[0]


def _variable_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and not SAVED.fullmatch(name):
        raise ValueError("give the name of an environment variable, such as MY_TOKEN, not the secret itself")
    return name


Url = Annotated[str, PlainSerializer(without_secrets)]
Variable = Annotated[str, AfterValidator(_variable_name)]


class Remote(Section):
    """A table that names secrets, in its `*_env` settings, and the address that they are sent to."""

    _saved: dict[str, str] = PrivateAttr(default_factory=dict)

    @property
    def address(self) -> str:
        return " ".join(str(getattr(self, key, None) or "") for key in ("type", "url", "url_env"))

    @property
    def secret_names(self) -> set[str]:
        names = {value for key, value in self if key.endswith("_env") and isinstance(value, str)}
        return names | {*getattr(self, "headers_env", {}).values()}

    @property
    def saved(self) -> dict[str, str]:
        """Its saved secrets by id. Empty until `secret_store.attach` fills it, so a snapshot's settings hold none."""
        return self._saved


class Endpoint(Remote):
    url: Url = Field(repr=False)
    """The server's address, with any path prefix."""
    cluster: str | None = Field(default=None, pattern=r"^[^/\s]+$")
    """The cluster's name. Use the same for its OpenCost and Prometheus."""
    token_env: Variable | None = None
    """The environment variable with a bearer token."""
    username: str | None = None
    """The user name for basic authentication."""
    password_env: Variable | None = None
    """The environment variable with that user's password."""
    headers: dict[str, str] = Field(default={}, exclude=True, repr=False)
    """Extra headers, such as `X-Scope-OrgID = "team-a"`."""
    headers_env: dict[str, Variable] = {}
    """Secret headers, as `header = "VARIABLE"`."""
    ca_bundle: str | None = None
    """A PEM file of trusted certificate authorities."""
    timeout_s: float = Field(default=120, gt=0, le=3600)
    """The time limit for a whole response."""
    max_answer_mb: float = Field(default=500, gt=0, le=100_000)
    """The largest response, uncompressed."""
    retries: int = Field(default=3, ge=0, le=10)
    """Retries per request, with backoff."""

    @field_validator("url")
    @classmethod
    def _http(cls, url: str) -> str:
        try:
            parts = urlsplit(url.strip())
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
            (parts.hostname or "").encode("idna")  # fails on an empty or overlong part, as in `a..b`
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
    window_hours: int = Field(default=6, ge=1, le=24)
    """Hours per request, halved if the server cannot cope."""
    reread_hours: int = Field(default=3, ge=0)
    """Stored hours that each pull rereads. Use 48 for Kubecost."""


class Source(Remote):
    type: str = "sql"
    """`sql`, `litellm`, `folder`, or the cost report of `openai` or
    `anthropic`."""
    kind: str | None = None
    """The input kind, such as `outcomes`. Optional for a folder."""
    url: Url | None = Field(default=None, repr=False)
    """The database's SQLAlchemy URL, such as `postgresql://reader@db/evals`, or the server's address."""
    url_env: Variable | None = None
    """The environment variable with the whole URL."""
    password_env: Variable | None = None
    """The environment variable with the password for `url`."""
    query: str | None = None
    """A SELECT that returns the kind's columns, or those in `mapping`."""
    cursor: str | None = None
    """An increasing column. Without one, every pull reads all rows."""
    late_minutes: int = Field(default=10, ge=0)
    """How far a time cursor looks back for late rows."""
    batch_rows: int = Field(default=100_000, ge=1)
    """Rows stored per batch."""
    timeout_s: int = Field(default=300, ge=1)
    """The time limit for a PostgreSQL query or an API response."""
    token_env: Variable | None = None
    """The environment variable with LiteLLM's or the provider's admin key."""
    headers_env: dict[str, Variable] = {}
    """Secret headers, as `header = "VARIABLE"`."""
    ca_bundle: str | None = None
    """A PEM file of trusted certificate authorities."""
    retries: int = Field(default=3, ge=0, le=10)
    """Retries per request, with backoff."""
    max_answer_mb: float = Field(default=500, gt=0, le=100_000)
    """The largest response, uncompressed."""
    item: str | None = None
    """A cost report's invoice item (`cost report`). Each account at a provider needs its own."""
    path: str | None = None
    """The drop folder, absolute or relative to the home."""
    mapping: str | None = None
    """The `[imports.NAME]` to apply."""
    cluster: str | None = None
    """The cluster behind LiteLLM, if model names are ambiguous."""

    @field_validator("kind")
    @classmethod
    def _known_kind(cls, kind: str | None) -> str | None:
        if kind is not None and kind not in KINDS:
            raise ValueError(f"{kind!r} is not a kind of input; use one of {', '.join(KINDS)}")
        return kind

    @model_validator(mode="after")
    def _complete(self) -> Self:
        needed, allowed = _SETTINGS_OF.get(self.type, ((), tuple(Source.model_fields)))
        given = {name for name, field in Source.model_fields.items() if getattr(self, name) != field.default}
        if extra := sorted(given - {"type", *needed, *allowed}):
            raise ValueError(f'a source of type = "{self.type}" takes no {extra[0]}; remove it, or set type')
        if missing := [name for name in needed if name not in given]:
            raise ValueError(f'a source of type = "{self.type}" needs {" and ".join(missing)}')
        if (self.url and self.url_env) or (self.type in ("sql", "litellm") and not (self.url or self.url_env)):
            raise ValueError("a source needs either url or url_env")
        if self.type == "sql" and self.kind in ("allocations", "assets"):
            raise ValueError(f"{self.kind} come from [opencost] or from files, not from a query")
        return self

    def endpoint(self, url: str) -> Endpoint:
        """The server at this address, with the source's login and limits."""
        try:
            shared = {name: getattr(self, name) for name in _SERVER}
            endpoint = Endpoint(url=url, timeout_s=min(self.timeout_s, 3600), **shared)
        except ValidationError:
            raise Refused("The source's url cannot be read. Begin it with http:// or https://, and a host.") from None
        endpoint.saved.update(self.saved)
        return endpoint


_DATABASE = ("url", "url_env", "password_env", "timeout_s")
_SERVER = ("token_env", "headers_env", "ca_bundle", "retries", "max_answer_mb")
_COST_REPORT = (("token_env",), ("url", "url_env", "timeout_s", *_SERVER, "item"))
_SETTINGS_OF: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "sql": (("kind", "query"), (*_DATABASE, "cursor", "late_minutes", "batch_rows", "mapping")),
    "litellm": ((), (*_DATABASE, *_SERVER, "cluster")),
    "openai": _COST_REPORT,
    "anthropic": _COST_REPORT,
    "folder": (("path",), ("kind", "mapping")),
}
"""By type of source, the settings that it needs and those that it may have. Any other type is left to check its own."""


class Pull(Section):
    first_days: int = Field(default=7, ge=1)
    """Days of history in a first `pull`. If unset, `serve` fetches up to 400."""
    settle_minutes: int = Field(default=15, ge=0)
    """An hour counts as finished this long after its end."""
