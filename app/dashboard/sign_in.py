"""Identifies the user from Streamlit's OIDC login, or from a trusted proxy's headers."""

import hashlib
import hmac
import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.requests import HTTPConnection
from streamlit.runtime.context import StreamlitHeaders
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME
from streamlit.web.server.starlette.starlette_websocket import _get_signed_cookie_with_chunks

from ingest.remote.secrets import from_environment
from models.core.errors import Refused
from models.core.home import Home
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
            try:
                return SignIn(method, {"proxy": _long_secret(method.secret_env, "access.proxy.secret_env")})
            except Refused as refusal:
                raise Refused(
                    f"{refusal} Have the proxy send the same value as {SECRET_HEADER}, "
                    f"or any program could sign in by sending {method.email_header}."
                ) from None
        auth = {
            "redirect_uri": f"{method.public_url.rstrip('/')}/oauth2callback",
            "server_metadata_url": method.metadata_url,
            "client_id": method.client_id,
            "client_secret": from_environment(method.client_secret_env, "access.oidc.client_secret_env"),
            "cookie_secret": _long_secret(method.cookie_secret_env, "access.oidc.cookie_secret_env"),
            "client_kwargs": {"scope": method.scope},
        }
        return SignIn(method, {"auth": auth})

    def person(self, home: Home, request: HTTPConnection | None = None) -> Person | None:
        """Who sent the request, or else who is viewing the running page."""
        if isinstance(self.method, Proxy):
            headers = StreamlitHeaders(request.headers.items()) if request else st.context.headers
            return from_headers(self.method, self.secrets["proxy"], headers)
        claims = _cookie_claims(request) if request else st.user.to_dict()
        return None if _sign_out_marker(home, claims).exists() else from_claims(self.method, claims, time.time())


def sign_out(home: Home, request: HTTPConnection) -> None:
    """Revokes the session on the server, since deleting the cookie leaves its copies valid."""
    if claims := _cookie_claims(request):
        marker = _sign_out_marker(home, claims)
        marker.parent.mkdir(exist_ok=True)
        marker.touch()


def _cookie_claims(request: HTTPConnection) -> dict[str, Any]:
    # Streamlit has no public way to read its cookie outside a page.
    return dict(json.loads(_get_signed_cookie_with_chunks(request.cookies, USER_COOKIE_NAME) or "{}"))


def _sign_out_marker(home: Home, claims: dict[str, Any]) -> Path:
    session = json.dumps([claims.get(name) for name in ("sub", "iat", "nonce")])
    return home.path / "sign-outs" / hashlib.sha256(session.encode()).hexdigest()


required: SignIn | None = None
"""Fixed when the server starts, so that no later edit of the settings can take sign-in away."""


def from_claims(oidc: Oidc, claims: dict[str, Any], now: float) -> Person | None:
    if not claims.get("is_logged_in") or now - float(claims.get("iat", 0)) > oidc.session_hours * 3600:
        return None
    # Some providers leave the claim out, and some send it as text.
    is_verified = str(claims.get("email_verified", True)).lower() == "true"
    email = str(claims["email"]) if claims.get("email") and is_verified else None
    groups = claims.get(oidc.groups_claim) or []
    listed = groups if isinstance(groups, list) else [groups]
    return Person(email or f"subject {claims.get('sub')}", email, frozenset(map(str, listed)))


def from_headers(proxy: Proxy, secret: str, headers: Any) -> Person | None:
    def only(name: str | None) -> str:
        """Of a repeated header, one copy may be the browser's own, so none is trusted."""
        values = headers.get_all(name) if name else []
        return str(values[0]).strip() if len(values) == 1 else ""

    if not hmac.compare_digest(only(SECRET_HEADER).encode(), secret.encode()):
        return None
    email = only(proxy.email_header)
    groups = frozenset(group.strip() for group in only(proxy.groups_header).split(",")) - {""}
    return Person(email, email, groups) if email else None


def _long_secret(variable: str, setting: str) -> str:
    secret = from_environment(variable, setting)
    if len(secret) < MIN_SECRET_LENGTH:
        raise Refused(
            f"The secret that {setting} names is under {MIN_SECRET_LENGTH} characters. "
            "Make one with `openssl rand -hex 32`."
        )
    return secret
