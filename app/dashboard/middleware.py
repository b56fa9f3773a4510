"""Guards what Streamlit serves outside a page's run: its WebSocket, downloads, uploads and sign-in."""

import logging
from urllib.parse import quote, unquote, urlsplit

from cachetools import LRUCache
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from app.dashboard.navigation import views_for
from app.dashboard.sign_in import SignIn, sign_out
from models.core.errors import Refused
from models.core.home import Home
from models.operations.access import teams_of

_NO_FRAMES = [(b"content-security-policy", b"frame-ancestors 'none'"), (b"x-frame-options", b"DENY")]
_DOWNLOADS, _UPLOADS, _SIGN_OUT = "/media/", "/_stcore/upload_file/", "/auth/logout"
_SIGN_IN, _SIGNED_IN, _LINK_COOKIE = "/auth/login", "/oauth2callback", "goodspend_link"
_FOR_DATA = ("rerun_script", "backend_operation_request", "file_urls_request")
_NO_ROLE = frozenset[str]()
Teams = frozenset[str] | None
log = logging.getLogger("goodspend")


class SameOriginOnly:
    """Other sites may neither call nor frame the dashboard. Streamlit itself trusts every port of localhost."""

    def __init__(self, app: ASGIApp, public_url: str | None) -> None:
        self._app, self._public_origin = app, public_url and public_url.rstrip("/")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_NO_FRAMES]
            await send(message)

        if scope["type"] == "lifespan" or self._is_same_origin(HTTPConnection(scope)):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            refusal = "Requests from other sites are refused. A proxy must pass on the Host header."
            await PlainTextResponse(refusal, 403)(scope, receive, send_with_headers)

    def _is_same_origin(self, request: HTTPConnection) -> bool:
        origin = request.headers.get("origin")
        return origin in (None, self._public_origin) or str(origin).partition("://")[2] == request.headers.get("host")


class ReturnToLink:
    """Leads back to the page on which someone signed in. Streamlit always leads to the first page."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] not in (_SIGN_IN, _SIGNED_IN):
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)

        async def send_with_link(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers, cookie = MutableHeaders(scope=message), Response()
                if scope["path"] == _SIGN_IN:
                    link = own_page(request.headers.get("referer", ""))
                    cookie.set_cookie(_LINK_COOKIE, quote(link, safe=""), 3600, path=_SIGNED_IN, httponly=True)
                else:
                    headers["location"] = own_page(unquote(request.cookies.get(_LINK_COOKIE, "")))
                    cookie.delete_cookie(_LINK_COOKIE, _SIGNED_IN)
                headers.append("set-cookie", cookie.headers["set-cookie"])
            await send(message)

        await self._app(scope, receive, send_with_link)


def own_page(link: str) -> str:
    """The link's view and parameters, without its host, so that it can only lead to this dashboard."""
    address, _, query = link.partition("?")
    view = address.rpartition("/")[2]
    page = f"/{view}" if view in views_for(is_admin=True) else "/"
    return f"{page}?{quote(query, safe='%&=+')}" if query else page


class RequireSignIn:
    """Checks the session and its role on every download, upload and WebSocket message."""

    def __init__(self, app: ASGIApp, home: Home, sign_in: SignIn) -> None:
        self._app, self._home, self._sign_in = app, home, sign_in
        self._offered = LRUCache[tuple[Teams, str], bool](50_000)
        """The download paths that were sent to a viewer of these teams."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self._websocket(scope, receive, send)
        elif scope["type"] == "http" and (refusal := self._refusal(HTTPConnection(scope))):
            await refusal(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _refusal(self, request: HTTPConnection) -> PlainTextResponse | None:
        path = request.scope["path"]
        if path == _SIGN_OUT:
            try:
                sign_out(self._home, request)
            except OSError as error:
                log.error("A sign-out could not be recorded, so copies of its cookie stay valid: %s", error)
        elif path.startswith((_DOWNLOADS, _UPLOADS)):
            teams = self._teams(request)
            if teams == _NO_ROLE:
                return PlainTextResponse("Sign in to Goodspend first.", 403)
            if teams is not None and path.startswith(_DOWNLOADS) and not self._offered.get((teams, path)):
                return PlainTextResponse("This download is not yours. Get your own from its page.", 403)
        return None

    async def _websocket(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        teams: Teams = _NO_ROLE

        async def receive_checked() -> Message:
            # Fragments and downloads skip the page's own check, so after a change of role the whole page runs instead.
            nonlocal teams
            message = await receive()
            if message.get("bytes") and (asked := BackMsg.FromString(message["bytes"])).WhichOneof("type") in _FOR_DATA:
                before, teams = teams, self._teams(request)
                if teams == _NO_ROLE or teams != before:
                    asked.rerun_script.fragment_id = ""
                    return {**message, "bytes": asked.SerializeToString()}
            return message

        async def send_noting_downloads(message: Message) -> None:
            if teams and _DOWNLOADS.encode() in (message.get("bytes") or b""):
                sent = ForwardMsg.FromString(message["bytes"])
                url = sent.backend_operation_response.deferred_file.url or sent.delta.new_element.download_button.url
                self._offered[teams, urlsplit(url).path] = True
            await send(message)

        await self._app(scope, receive_checked, send_noting_downloads)

    def _teams(self, request: HTTPConnection) -> Teams:
        person = self._sign_in.person(self._home, request)
        try:
            return teams_of(person, self._home.settings()) if person else _NO_ROLE
        except Refused:
            return _NO_ROLE
