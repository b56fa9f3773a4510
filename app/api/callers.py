"""Who is calling, and the data that they may see. Routes get data only through a `Caller`."""

import logging
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.api.batcher import Batcher
from models.core.errors import Refused
from models.core.home import Home
from models.operations.api import database, tokens
from models.operations.api.tokens import Token
from models.operations.shared import last_published_snapshot, shared_snapshot
from models.published.snapshot import Snapshot

log = logging.getLogger("goodspend")
_BEARER = HTTPBearer(auto_error=False, description="Made by `goodspend token create`.")


@dataclass(frozen=True)
class AuthConfig:
    home: Home
    needs_token: bool
    """The server started with sign-in, which no later edit of the settings takes away."""
    hosts: Sequence[str] | None = None
    """If set, the only names under which a call without a token is answered."""

    @cached_property
    def token_of(self) -> Batcher[str, Token | None]:
        return Batcher(self._find)

    def _find(self, secrets: list[str]) -> list[Token | None]:
        if not self.home.api_file.exists():
            return [None] * len(secrets)
        with database.wrapping_errors(self.home):
            found = {secret: tokens.find(self._con, secret) for secret in {*secrets}}
        return [found[secret] for secret in secrets]

    @cached_property
    def _con(self) -> sqlite3.Connection:
        return database.connect(self.home)


@dataclass(frozen=True)
class Caller:
    home: Home
    token: Token | None

    def snapshot(self, *, wait: bool = True) -> Snapshot:
        """Blocks, so it is not for the event loop. Without `wait`, its tables may predate its settings."""
        try:
            teams = self.token.teams if self.token else None
            snapshot = (shared_snapshot if wait else last_published_snapshot)(self.home, teams)
        except Refused as refusal:
            log.error("The API is unavailable. %s", refusal)  # it can quote the settings
            raise unavailable("Goodspend cannot read its settings or its data. The server's log says why.") from None
        if not self.token and snapshot.settings.access.sign_in:
            raise _unauthorized()
        return snapshot


async def _reader(request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]) -> Caller:
    auth: AuthConfig = request.app.state.auth
    if bearer:
        if not (token := await auth.token_of(bearer.credentials)):
            raise _unauthorized("This token is unknown or revoked.")
        return Caller(auth.home, token)
    if tokens.PREFIX in request.headers.get("authorization", ""):  # else a team's token would get everyone's figures
        raise _unauthorized("The word Bearer must come before the token.")
    # Else a web page could read the figures through a name of its own that it points at loopback.
    if auth.needs_token or (auth.hosts is not None and request.url.hostname not in auth.hosts):
        raise _unauthorized()
    return Caller(auth.home, None)


Reader = Annotated[Caller, Depends(_reader)]


async def caller_of(request: Request) -> Caller:
    """For a route that words its own errors."""
    return await _reader(request, await _BEARER(request))


def writing_token(caller: Caller) -> Token:
    if not caller.token:
        raise _unauthorized()
    if not caller.token.can_write:
        raise HTTPException(403, "This token is read-only. To push, create one with `token create --write`.")
    return caller.token


def unavailable(cause: str) -> HTTPException:
    return HTTPException(503, cause, {"Retry-After": "60"})


def _unauthorized(cause: str = "A token is needed.") -> HTTPException:
    fix = "Make one with `goodspend token create`, and send it as `Authorization: Bearer TOKEN`."
    return HTTPException(401, f"{cause} {fix}", {"WWW-Authenticate": "Bearer"})
