"""Finds out who is asking: from Streamlit's OIDC login, or from a trusted proxy's headers."""

import hmac
import time
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from ingest.remote.secrets import from_environment
from models.core.errors import Refused
from models.core.settings.access import Oidc, Proxy
from models.operations.access import Person

SECRET_HEADER = "X-Goodspend-Secret"
MIN_SECRET_LENGTH = 32


@dataclass(frozen=True)
class SignIn:
    method: Oidc | Proxy
    secrets: dict[str, Any] = field(repr=False)
    """For OIDC, as `st.App` takes them."""

    @staticmethod
    def of(method: Oidc | Proxy) -> "SignIn":
        """Reads the method's secrets from the environment."""
        if isinstance(method, Proxy):
            name = method.secret_env
            return SignIn(method, {"proxy": _long_secret(name, "access.proxy.secret_env")} if name else {})
        auth = {
            "redirect_uri": f"{method.public_url.rstrip('/')}/oauth2callback",
            "server_metadata_url": method.metadata_url,
            "client_id": method.client_id,
            "client_secret": from_environment(method.client_secret_env, "access.oidc.client_secret_env"),
            "cookie_secret": _long_secret(method.cookie_secret_env, "access.oidc.cookie_secret_env"),
            "client_kwargs": {"scope": method.scope},
        }
        return SignIn(method, {"auth": auth})

    def person(self) -> Person | None:
        if isinstance(self.method, Proxy):
            return from_headers(self.method, self.secrets.get("proxy"), st.context.headers)
        return from_claims(self.method, st.user.to_dict(), time.time())


required: SignIn | None = None
"""Fixed when the server starts, so that no later edit of the settings can take sign-in away."""


def from_claims(oidc: Oidc, claims: dict[str, Any], now: float) -> Person | None:
    if not claims.get("is_logged_in") or now - float(claims.get("iat", 0)) > oidc.session_hours * 3600:
        return None
    # Some providers leave the claim out, and some send it as text.
    is_vouched_for = str(claims.get("email_verified", True)).lower() == "true"
    email = str(claims["email"]) if claims.get("email") and is_vouched_for else None
    groups = claims.get(oidc.groups_claim) or []
    listed = groups if isinstance(groups, list) else [groups]
    return Person(email or f"subject {claims.get('sub')}", email, frozenset(map(str, listed)))


def from_headers(proxy: Proxy, secret: str | None, headers: Any) -> Person | None:
    def only(name: str | None) -> str:
        """Of a repeated header, one copy may be the browser's own, so none is believed."""
        values = headers.get_all(name) if name else []
        return str(values[0]).strip() if len(values) == 1 else ""

    if secret and not hmac.compare_digest(only(SECRET_HEADER).encode(), secret.encode()):
        return None
    email = only(proxy.email_header)
    groups = frozenset(group.strip() for group in only(proxy.groups_header).split(",")) - {""}
    return Person(email, email, groups) if email else None


def _long_secret(variable: str, setting: str) -> str:
    secret = from_environment(variable, setting)
    if len(secret) < MIN_SECRET_LENGTH:
        raise Refused(
            f"The secret that {setting} names is under {MIN_SECRET_LENGTH} characters. "
            "Make one with: openssl rand -hex 32"
        )
    return secret
