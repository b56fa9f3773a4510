"""One server over HTTP: logins, limits and retries. Its errors never hold a secret."""

import json
import logging
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic, sleep
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import requests
import tenacity
import urllib3

from ingest.remote.bounded import Answer, Oversized, bounded
from ingest.remote.secrets import redacted, secret_of
from ingest.remote.source import TooLarge
from models.core.errors import Refused
from models.core.settings.sources import Endpoint, without_secrets

Parameters = Mapping[str, str | Sequence[str]]
LONGEST_WAIT_S = 300.0
MOST_PAGES = 1000
LISTING_FACTOR = 10
"""All the pages of a listing may take this many times the seconds and bytes of one answer."""
_BACKOFF = tenacity.wait_exponential(multiplier=0.5)
_PASSING = (408, 429, 500, 502, 503, 504)
_CHOKED = re.compile(
    r"too many samples|timed? ?out|deadline exceeded|too large"
    r"|err-mimir-max-|the query (hit|exceeded) the max"  # Mimir and Cortex
    r"|search\.max(?!Concurrent)|not enough memory"  # VictoriaMetrics
    r"|ResourceExhausted|exceeded \w+ limit",  # Thanos
    re.I,
)
_LOGIN = re.compile(r"auth|key|token|cookie", re.I)
log = logging.getLogger("goodspend")


class HttpError(Refused):
    """An answer other than 200."""

    def __init__(self, text: str, status: int, message: str) -> None:
        super().__init__(text)
        self.status, self.message = status, message


@dataclass(frozen=True)
class _Failure:
    refusal: Refused
    may_pass: bool = False
    asked_wait_s: float = 0


class Client:
    """With `can_halve`, a sign that the request was too large raises `TooLarge` at once, with no retry."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.address = without_secrets(endpoint.url).rstrip("/")
        self._most_bytes = int(endpoint.max_answer_mb * 1e6)
        self._session: requests.Session | None = None
        self._secrets: list[str] = []

    def get(self, path: str, parameters: Parameters | None = None, *, can_halve: bool = False) -> bytes:
        return self._send(path, can_halve, parameters, None)

    def post(self, path: str, form: Parameters, *, can_halve: bool = False) -> bytes:
        return self._send(path, can_halve, None, form)

    def pages(
        self,
        path: str,
        parameters: Parameters,
        following: Callable[[Any, Parameters], Parameters | None],
        *,
        can_halve: bool = False,
    ) -> Iterator[Any]:
        """Each page's JSON. From a page and its parameters, `following` gives the next one's, or None at the end."""
        url, most_s = self.address + path, LISTING_FACTOR * self.endpoint.timeout_s
        deadline, size, seen = monotonic() + most_s, 0, set[int]()
        for _ in range(MOST_PAGES):
            content = self.get(path, parameters, can_halve=can_halve)
            if hash(content) in seen:
                raise Refused(f"{url} gave the same page twice. Check that no proxy caches it or drops its query.")
            seen.add(hash(content))
            try:
                page = json.loads(content)
            except (ValueError, RecursionError):
                raise Refused(f"{url} did not answer in JSON. Check the url.") from None
            yield page
            if (after := following(page, parameters)) is None:
                return
            parameters, size = after, size + len(content)
            if size > LISTING_FACTOR * self._most_bytes:
                raise TooLarge(f"{url} still had more pages after {size / 1e6:g} MB. Raise max_answer_mb.")
            if monotonic() > deadline:
                raise TooLarge(f"{url} still had more pages after {most_s:g} s. Raise timeout_s.")
        raise TooLarge(f"{url} still had more pages after {MOST_PAGES:,}. Check the server's paging.")

    def redact(self, text: str) -> str:
        return redacted(text, self._secrets)

    def _send(self, path: str, can_halve: bool, query: Parameters | None, form: Parameters | None) -> bytes:
        def is_worth_repeating(outcome: bytes | _Failure) -> bool:
            if isinstance(outcome, bytes) or (can_halve and isinstance(outcome.refusal, TooLarge)):
                return False
            return outcome.may_pass and outcome.asked_wait_s <= LONGEST_WAIT_S

        outcome = tenacity.Retrying(
            retry=tenacity.retry_if_result(is_worth_repeating),
            stop=tenacity.stop_after_attempt(self.endpoint.retries + 1),
            wait=lambda state: max(_BACKOFF(state), _failure(state).asked_wait_s),
            before_sleep=lambda state: log.debug("%s Trying again.", _failure(state).refusal),
            sleep=sleep,
            retry_error_callback=_failure,
        )(self._attempt, self.address + path, query, form)
        if isinstance(outcome, _Failure):
            raise outcome.refusal
        return outcome

    def _attempt(self, url: str, query: Parameters | None, form: Parameters | None) -> bytes | _Failure:
        session = self._session = self._session or self._open()

        def send() -> requests.Response:
            return session.request(
                "GET" if form is None else "POST",
                url,
                params=query,
                data=form,
                timeout=(min(self.endpoint.timeout_s, 10), self.endpoint.timeout_s),
                verify=str(Path(bundle).expanduser()) if (bundle := self.endpoint.ca_bundle) else True,
                allow_redirects=False,  # a redirect would take the secret headers elsewhere
                stream=True,
            )

        try:
            answer = bounded(send, self.endpoint.timeout_s, self._most_bytes)
        except Oversized:
            return _Failure(TooLarge(f"{url} sent over {self.endpoint.max_answer_mb:g} MB. Raise max_answer_mb."))
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            return self._unanswered(url, error)
        if answer.status == 200:
            return answer.content
        return _Failure(self._declined(url, answer), answer.status in _PASSING, _retry_after_s(answer))

    def _open(self) -> requests.Session:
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
            one for name, text in endpoint.headers.items() if _LOGIN.search(name) for one in text.split()[-1:]
        ]
        if endpoint.ca_bundle and not Path(endpoint.ca_bundle).expanduser().exists():
            raise Refused(f"There is no file {endpoint.ca_bundle}. Give ca_bundle a PEM file's full path.")
        session = requests.Session()
        session.headers.update({"User-Agent": "goodspend"} | endpoint.headers | headers)
        session.params = query
        session.auth = lambda request: request  # or a .netrc file would replace our login
        return session

    def _unanswered(self, url: str, error: Exception) -> _Failure:
        """The library's own words are left out, as they can quote a secret."""
        if isinstance(error, requests.exceptions.SSLError):
            fix = "If a private authority signed its certificate, set ca_bundle."
            return _Failure(Refused(f"{url}: no trusted TLS connection could be made. {fix}"))
        if isinstance(error, ValueError):
            fix = "Check the url, and that no header or secret holds a line break or an unusual character."
            return _Failure(Refused(f"{url}: the request could not be sent. {fix}"))
        if isinstance(error, TimeoutError | requests.ReadTimeout | urllib3.exceptions.ReadTimeoutError):
            fix = "Raise timeout_s, which is for the whole answer."
            return _Failure(TooLarge(f"{url} gave no answer in {self.endpoint.timeout_s:g} s. {fix}"), True)
        if isinstance(error, urllib3.exceptions.HTTPError) or "aborted" in str(error):
            return _Failure(TooLarge(f"{url} broke off in mid-answer. Check that the server has enough memory."), True)
        cause = re.search(r"\[Errno -?\d+\] ([\w ]+)", str(error))
        because = f" ({cause[1].strip().lower()})" if cause else ""
        return _Failure(
            Refused(f"Could not connect to {url}{because}. Check the url, and that the server is up."), True
        )

    def _declined(self, url: str, answer: Answer) -> Refused:
        status, whole = answer.status, _message(answer)
        message = " ".join(self.redact(whole).split())[:600].rstrip(".")
        text = f"{url} answered {status}: {message}."
        if status in (413, 504) or (status in (400, 422, 500, 503) and _CHOKED.search(whole)):
            return TooLarge(f"{text} Raise the limits of the server, or of the proxy before it.")
        if status in (401, 403):
            fix = "Check token_env, or username and password_env."
        elif 300 <= status < 400 and "Location" in answer.headers:
            target = self.redact(without_secrets(answer.headers["Location"]))
            fix = f"It points to {target}: set url to that, or a token if it is a login page."
        elif status == 404:
            fix = "Check the url's port and path."
        else:
            fix = "Check the server's log, and pull again later."
        return HttpError(f"{text} {fix}", status, message)


def _failure(state: tenacity.RetryCallState) -> _Failure:
    assert state.outcome
    failure: _Failure = state.outcome.result()
    return failure


def _message(answer: Answer) -> str:
    text = answer.content[:100_000].decode(errors="replace").strip()
    try:
        body = json.loads(text)
        return str(body.get("message") or body.get("error") or answer.reason)
    except (ValueError, AttributeError, RecursionError):
        return text.splitlines()[0] if text and not text.startswith("<") else answer.reason or "no message"


def _retry_after_s(answer: Answer) -> float:
    with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return urllib3.Retry().parse_retry_after(answer.headers.get("Retry-After", "0"))
    return 0
