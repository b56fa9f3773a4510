"""Who may see the dashboard, and how they sign in."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from models.core.settings.base import Section

GROUP = "group:"


def _person_or_group(entry: str) -> str:
    entry = entry.strip()
    if not (entry.removeprefix(GROUP).strip() if entry.startswith(GROUP) else "@" in entry[1:-1]) or "*" in entry:
        raise ValueError(
            f'{entry!r} is neither an e-mail address nor a group; write "ana@example.com" or "group:finops"'
        )
    return entry


Entry = Annotated[str, AfterValidator(_person_or_group)]


class Oidc(Section):
    metadata_url: str = Field(pattern=r"^https?://")
    """The provider's `/.well-known/openid-configuration` address."""
    client_id: str
    """Goodspend's id at the provider."""
    public_url: str = Field(pattern=r"^https?://[^/]+/?$")
    """The address at which people open Goodspend."""
    client_secret_env: str = "GOODSPEND_CLIENT_SECRET"
    """The environment variable with the client secret."""
    cookie_secret_env: str = "GOODSPEND_COOKIE_SECRET"
    """The environment variable with the cookie signing key: 32 or more random characters."""
    scope: str = "openid email profile"
    """Some providers also need `groups`."""
    groups_claim: str = "groups"
    """The ID token claim that lists groups."""
    session_hours: float = Field(default=12, gt=0)
    """How long a sign-in lasts, even after a change at the provider."""


class Proxy(Section):
    email_header: str = "X-Forwarded-Email"
    """The header with the user's e-mail address."""
    groups_header: str | None = None
    """The header with their groups, comma-separated. Name it only if the proxy always sets or strips it."""
    secret_env: str = "GOODSPEND_PROXY_SECRET"
    """The environment variable with the secret that the proxy sends as `X-Goodspend-Secret`."""


class Access(Section):
    admins: list[Entry] = []
    """E-mail addresses, and groups as `group:NAME`."""
    teams: dict[str, list[Entry]] = {}
    """Maps each team to its members, in the same form."""
    oidc: Oidc | None = None
    """Sign in with an OpenID Connect provider."""
    proxy: Proxy | None = None
    """Trust a proxy that has signed people in."""

    @property
    def sign_in(self) -> Oidc | Proxy | None:
        return self.oidc or self.proxy

    @model_validator(mode="after")
    def _one_sign_in_method(self) -> Self:
        if self.oidc and self.proxy:
            raise ValueError("[access.oidc] and [access.proxy] are both set; keep one")
        if (self.admins or self.teams) and not self.sign_in:
            raise ValueError("roles protect nothing without sign-in; add [access.oidc] or [access.proxy]")
        return self
