"""One server over HTTP: logins, time-outs and retries. Its errors never hold a secret."""

import json
import logging
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from time import sleep
from urllib.parse import parse_qsl, unquote, urlsplit

import requests

from ingest.remote.secrets import from_environment, redacted
from ingest.remote.source import TooLarge
from models.core.errors import Refused
from models.core.settings.sources import Endpoint, without_secrets

Parameters = Mapping[str, str | Sequence[str]]
FIRST_WAIT_S, LONGEST_WAIT_S = 0.5, 300.0
_PASSING = (408, 429, 500, 502, 503, 504)
_CHOKED = re.compile(r"too many samples|timed? ?out|deadline exceeded|too large", re.I)
_LOGIN = re.compile(r"auth|key|token|cookie", re.I)
log = logging.getLogger("goodspend")


class HttpError(Refused):
    """An answer other than 200."""

    def __init__(self, text: str, status: int, message: str) -> None:
        super().__init__(text)
        self.status, self.message = status, message


class Client:
    """With `can_halve`, a sign that the request was too large raises `TooLarge` at once, with no retry."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.address = without_secrets(endpoint.url).rstrip("/")
        self._session: requests.Session | None = None
        self._secrets: list[str] = []

    def get(self, path: str, parameters: Parameters | None = None, *, can_halve: bool = False) -> bytes:
        return self._send(path, can_halve, parameters, None)

    def post(self, path: str, form: Parameters, *, can_halve: bool = False) -> bytes:
        return self._send(path, can_halve, None, form)

    def redact(self, text: str) -> str:
        return redacted(text, self._secrets)

    def _send(self, path: str, can_halve: bool, query: Parameters | None, form: Parameters | None) -> bytes:
        session = self._session = self._session or self._open()
        url, attempt = self.address + path, 0
        while True:
            wait_s = FIRST_WAIT_S * 2**attempt
            try:
                answer = session.request(
                    "GET" if form is None else "POST",
                    url,
                    params=query,
                    data=form,
                    timeout=(min(self.endpoint.timeout_s, 10), self.endpoint.timeout_s),
                    verify=str(Path(bundle).expanduser()) if (bundle := self.endpoint.ca_bundle) else True,
                    allow_redirects=False,  # a redirect would take the secret headers elsewhere
                )
            except (OSError, ValueError) as error:
                failure, may_pass = self._unanswered(url, error)
            else:
                if answer.status_code == 200:
                    return answer.content
                failure, may_pass = self._declined(url, answer), answer.status_code in _PASSING
                wait_s = max(wait_s, _retry_after_s(answer))
            is_last = attempt >= self.endpoint.retries or wait_s > LONGEST_WAIT_S
            if is_last or not may_pass or (can_halve and isinstance(failure, TooLarge)):
                raise failure
            log.debug("%s Trying again in %g s.", failure, wait_s)
            sleep(wait_s)
            attempt += 1

    def _open(self) -> requests.Session:
        endpoint, given = self.endpoint, urlsplit(self.endpoint.url)
        headers = {name: from_environment(one, "headers_env") for name, one in endpoint.headers_env.items()}
        user, password = unquote(given.username or ""), unquote(given.password or "")
        if endpoint.username and endpoint.password_env:
            user, password = endpoint.username, from_environment(endpoint.password_env, "password_env")
        if endpoint.token_env:
            headers["Authorization"] = f"Bearer {from_environment(endpoint.token_env, 'token_env')}"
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

    def _unanswered(self, url: str, error: Exception) -> tuple[Refused, bool]:
        """The refusal, and whether to try again. The library's own words can quote a secret."""
        if isinstance(error, requests.exceptions.SSLError):
            fix = "If a private authority signed its certificate, set ca_bundle."
            return Refused(f"{url}: no trusted TLS connection could be made. {fix}"), False
        if isinstance(error, ValueError):
            fix = "Check the url, and that no header or secret holds a line break or an unusual character."
            return Refused(f"{url}: the request could not be sent. {fix}"), False
        if isinstance(error, requests.ReadTimeout) or "Read timed out" in str(error):
            return TooLarge(f"{url} gave no answer in {self.endpoint.timeout_s:g} s. Raise timeout_s."), True
        if isinstance(error, requests.exceptions.ChunkedEncodingError) or "aborted" in str(error):
            return TooLarge(f"{url} broke off in mid-answer. Check that the server has enough memory."), True
        cause = re.search(r"\[Errno -?\d+\] ([\w ]+)", str(error))
        because = f" ({cause[1].strip().lower()})" if cause else ""
        return Refused(f"Could not connect to {url}{because}. Check the url, and that the server is up."), True

    def _declined(self, url: str, answer: requests.Response) -> Refused:
        status, message = (
            answer.status_code,
            " ".join(self.redact(_message(answer)).split())[:300].rstrip("."),
        )
        text = f"{url} answered {status}: {message}."
        if status in (413, 504) or (status in (400, 422, 500, 503) and _CHOKED.search(message)):
            return TooLarge(f"{text} Raise the limits of the server, or of the proxy before it.")
        if status in (401, 403):
            fix = "Check token_env, or username and password_env."
        elif answer.is_redirect:
            target = self.redact(without_secrets(answer.headers["Location"]))
            fix = f"It points to {target}: set url to that, or a token if it is a login page."
        elif status == 404:
            fix = "Check the url's port and path."
        else:
            fix = "Check the server's log, and pull again later."
        return HttpError(f"{text} {fix}", status, message)


def _message(answer: requests.Response) -> str:
    text = answer.content.decode(errors="replace").strip()
    try:
        body = json.loads(text)
        return str(body.get("message") or body.get("error") or answer.reason)
    except (ValueError, AttributeError):
        return text.splitlines()[0] if text and not text.startswith("<") else answer.reason or "no message"


def _retry_after_s(answer: requests.Response) -> float:
    asked = answer.headers.get("Retry-After", "0").strip()
    try:
        if asked.isdigit():
            return float(asked)
        return (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0
