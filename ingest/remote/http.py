"""One server over HTTP: logins, limits and retries. Its errors never hold a secret."""

import asyncio
import json
import logging
import re
import socket
import ssl
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from time import monotonic, sleep
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import httpx2
import tenacity
import urllib3

from ingest.remote.secrets import redacted, secret_of
from ingest.remote.source import TooLarge
from models.core.errors import Refused
from models.core.settings.sources import Endpoint, without_secrets

Parameters = Mapping[str, str | Sequence[str]]
MAX_WAIT_S = 300.0
MAX_PAGES = 1000
LISTING_FACTOR = 10
"""All the pages of a listing may take this many times the seconds and bytes of one answer."""
_BACKOFF = tenacity.wait_exponential(multiplier=0.5)
_RETRYABLE = (408, 429, 500, 502, 503, 504)
_OVERLOADED = re.compile(
    r"too many samples|timed? ?out|deadline exceeded|too large"
    r"|err-mimir-max-|the query (hit|exceeded) the max"  # Mimir and Cortex
    r"|search\.max(?!Concurrent)|not enough memory"  # VictoriaMetrics
    r"|ResourceExhausted|exceeded \w+ limit",  # Thanos
    re.I,
)
_SECRET_HEADER = re.compile(r"auth|key|token|cookie", re.I)
log = logging.getLogger("goodspend")
logging.getLogger("httpx2").setLevel(logging.WARNING)  # it would log each URL, whose query can hold a secret


class HttpError(Refused):
    """A status other than 200."""

    def __init__(self, text: str, status: int) -> None:
        super().__init__(text)
        self.status = status


class _Retryable(Exception):
    def __init__(self, error: Refused, after_s: float = 0) -> None:
        self.error, self.after_s = error, after_s


class Client:
    """With `can_halve`, a sign that the request was too large raises `TooLarge` at once, with no retry."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.address = without_secrets(endpoint.url).rstrip("/")
        self._max_bytes = int(endpoint.max_answer_mb * 1e6)
        self._secrets: list[str] = []

    def get(self, path: str, parameters: Parameters | None = None, *, can_halve: bool = False) -> bytes:
        return self._send(path, can_halve, parameters, None)

    def post(self, path: str, form: Parameters, *, can_halve: bool = False) -> bytes:
        return self._send(path, can_halve, None, form)

    def pages(
        self, path: str, parameters: Parameters, next_page: Callable[[Any, Parameters], Parameters | None]
    ) -> Iterator[Any]:
        """Each page's JSON. From a page and its parameters, `next_page` gives the next one's, or None at the end."""
        url, max_s = self.address + path, LISTING_FACTOR * self.endpoint.timeout_s
        deadline, size, seen = monotonic() + max_s, 0, set[int]()
        for _ in range(MAX_PAGES):
            content = self.get(path, parameters)
            if hash(content) in seen:
                raise Refused(f"{url} gave the same page twice. Check that no proxy caches it or drops its query.")
            seen.add(hash(content))
            try:
                page = json.loads(content)
            except (ValueError, RecursionError):
                raise Refused(f"{url} did not answer in JSON. Check the url.") from None
            yield page
            if (after := next_page(page, parameters)) is None:
                return
            parameters, size = after, size + len(content)
            if size > LISTING_FACTOR * self._max_bytes:
                raise TooLarge(f"{url} still had more pages after {size / 1e6:g} MB. Raise max_answer_mb.")
            if monotonic() > deadline:
                raise TooLarge(f"{url} still had more pages after {max_s:g} s. Raise timeout_s.")
        raise TooLarge(f"{url} still had more pages after {MAX_PAGES:,}. Check the server's paging.")

    def redact(self, text: str) -> str:
        return redacted(text, self._secrets)

    def _send(self, path: str, can_halve: bool, query: Parameters | None, form: Parameters | None) -> bytes:
        def should_retry(failure: BaseException) -> bool:
            return isinstance(failure, _Retryable) and not (can_halve and isinstance(failure.error, TooLarge))

        def wait(state: Any) -> float:
            log.debug("%s Trying again.", (failure := state.outcome.exception()).error)
            return float(max(_BACKOFF(state), failure.after_s))

        stop, retry = tenacity.stop_after_attempt(self.endpoint.retries + 1), tenacity.retry_if_exception(should_retry)
        try:
            return tenacity.Retrying(sleep, stop, wait, retry, reraise=True)(self._attempt, path, query, form)
        except _Retryable as failure:
            raise failure.error from None

    def _attempt(self, path: str, query: Parameters | None, form: Parameters | None) -> bytes:
        url = self.address + path
        try:
            # A socket's timeout restarts with every byte, so only a cancelled task can end a slow response.
            return asyncio.run(asyncio.wait_for(self._request(url, query, form), self.endpoint.timeout_s))
        except (OSError, ValueError, httpx2.RequestError, httpx2.InvalidURL) as error:
            raise self._no_response(url, error) from None

    async def _request(self, url: str, query: Parameters | None, form: Parameters | None) -> bytes:
        method, body = "GET" if form is None else "POST", bytearray()
        parameters = {**dict(parse_qsl(urlsplit(self.endpoint.url).query)), **(query or {})}
        # Redirects are not followed, as they would take the secret headers elsewhere.
        client = httpx2.AsyncClient(headers=self._headers, verify=self._tls, timeout=httpx2.Timeout(None, connect=10))
        async with client, client.stream(method, url, params=parameters, data=form) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > self._max_bytes:
                    raise TooLarge(f"{url} sent over {self.endpoint.max_answer_mb:g} MB. Raise max_answer_mb.")
        if response.status_code == 200:
            return bytes(body)
        error = self._error(url, response, _message(body) or response.reason_phrase or "no message")
        after_s = _retry_after_s(response)
        raise _Retryable(error, after_s) if response.status_code in _RETRYABLE and after_s <= MAX_WAIT_S else error

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        if not (bundle := self.endpoint.ca_bundle):
            return httpx2.create_ssl_context()
        if not (path := Path(bundle).expanduser()).exists():
            raise Refused(f"There is no file {bundle}. Give ca_bundle a PEM file's full path.")
        return ssl.create_default_context(capath=path) if path.is_dir() else ssl.create_default_context(cafile=path)

    @cached_property
    def _headers(self) -> dict[str, str]:
        endpoint, given = self.endpoint, urlsplit(self.endpoint.url)
        headers = {name: secret_of(endpoint, one, "headers_env") for name, one in endpoint.headers_env.items()}
        user, password = unquote(given.username or ""), unquote(given.password or "")
        if endpoint.username and endpoint.password_env:
            user, password = endpoint.username, secret_of(endpoint, endpoint.password_env, "password_env")
        if endpoint.token_env:
            headers["Authorization"] = f"Bearer {secret_of(endpoint, endpoint.token_env, 'token_env')}"
        elif user or password:
            headers["Authorization"] = f"Basic {b64encode(f'{user}:{password}'.encode()).decode()}"
        query = dict(parse_qsl(given.query))
        self._secrets = [password, *query.values(), *(value.split()[-1] for value in headers.values())]
        self._secrets += [
            one for name, text in endpoint.headers.items() if _SECRET_HEADER.search(name) for one in text.split()[-1:]
        ]
        return {"User-Agent": "goodspend"} | endpoint.headers | headers

    def _no_response(self, url: str, error: Exception) -> Exception:
        """The library's message is left out, as it can quote a secret."""
        causes: list[BaseException] = [error]
        while cause := causes[-1].__cause__ or causes[-1].__context__:
            causes.append(cause)
        if isinstance(error, TimeoutError):
            fix = "Raise timeout_s, which covers the whole response."
            return _Retryable(TooLarge(f"{url} gave no answer in {self.endpoint.timeout_s:g} s. {fix}"))
        if isinstance(error, ValueError | httpx2.LocalProtocolError | httpx2.InvalidURL | httpx2.UnsupportedProtocol):
            fix = "Check the url, and that no header or secret holds a line break or an unusual character."
            return Refused(f"{url}: the request could not be sent. {fix}")
        if isinstance(error, httpx2.RemoteProtocolError | httpx2.ReadError | httpx2.WriteError | httpx2.DecodingError):
            return _Retryable(
                TooLarge(f"{url} closed the connection mid-response. Check that the server has enough memory.")
            )
        if any(isinstance(one, ssl.SSLError) for one in causes):
            fix = "If a private authority signed its certificate, set ca_bundle."
            return Refused(f"{url}: no trusted TLS connection could be made. {fix}")
        because = " (connection refused)" * any(isinstance(one, ConnectionRefusedError) for one in causes)
        because += " (unknown host)" * any(isinstance(one, socket.gaierror) for one in causes)
        return _Retryable(Refused(f"Could not connect to {url}{because}. Check the url, and that the server is up."))

    def _error(self, url: str, response: httpx2.Response, whole: str) -> Refused:
        status, message = response.status_code, " ".join(self.redact(whole).split())[:600].rstrip(".")
        text = f"{url} answered {status}: {message}."
        if status in (413, 504) or (status in (400, 422, 500, 503) and _OVERLOADED.search(whole)):
            return TooLarge(f"{text} Raise the limits of the server, or of the proxy in front of it.")
        if status in (401, 403):
            fix = "Check token_env, or username and password_env."
        elif 300 <= status < 400 and "Location" in response.headers:
            target = self.redact(without_secrets(response.headers["Location"]))
            fix = f"It points to {target}: set url to that, or a token if it is a login page."
        elif status == 404:
            fix = "Check the url's port and path."
        else:
            fix = "Check the server's log, and pull again later."
        return HttpError(f"{text} {fix}", status)


def _message(content: bytearray) -> str:
    text = content[:100_000].decode(errors="replace").strip()
    try:
        body = json.loads(text)
        return str(body.get("message") or body.get("error") or "")
    except (ValueError, AttributeError, RecursionError):
        return text.splitlines()[0] if text and not text.startswith("<") else ""


def _retry_after_s(response: httpx2.Response) -> float:
    with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    return 0
