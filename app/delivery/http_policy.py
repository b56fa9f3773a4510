"""When a post is repeated: only if the receiver cannot have taken it, and no sooner than it asks."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader, MaxRetryError

TIMEOUT_S = 60
MAX_WAIT_S = 60
"""A longer `Retry-After` is left to the next run."""


class _Retry(Retry):
    def get_backoff_time(self) -> float:
        return self.backoff_factor

    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        try:
            return super().get_retry_after(response)
        except InvalidHeader:
            return None

    def increment(self, *args: Any, **options: Any) -> "_Retry":
        if (response := options.get("response")) and (self.get_retry_after(response) or 0) > MAX_WAIT_S:
            raise MaxRetryError(options["_pool"], None)
        return super().increment(*args, **options)


def retry(times: int, wait_s: float) -> Retry:
    """A post that was sent and not answered is not repeated, since it may have arrived."""
    statuses = (429, 502, 503)
    return _Retry(
        times,
        read=False,
        other=0,
        allowed_methods=None,
        status_forcelist=statuses,
        backoff_factor=wait_s,
        raise_on_status=False,
    )


@dataclass
class Traffic:
    retry: Retry
    outcomes: list[requests.Response | requests.RequestException] = field(default_factory=list)

    @property
    def is_rate_limited(self) -> bool:
        return any(isinstance(one, requests.Response) and one.status_code == 429 for one in self.outcomes)


_traffic = ContextVar[Traffic | None]("traffic", default=None)
_send = HTTPAdapter.send


@contextmanager
def applied(policy: Retry) -> Iterator[Traffic]:
    """Applies to this thread's requests, and records their outcomes. Apprise has no hook for either."""
    token = _traffic.set(traffic := Traffic(policy))
    try:
        yield traffic
    finally:
        _traffic.reset(token)


def _send_under_policy(adapter: HTTPAdapter, *args: Any, **options: Any) -> requests.Response:
    if (traffic := _traffic.get()) is None:
        return _send(adapter, *args, **options)
    if traffic.is_rate_limited:  # Apprise would go on to the next part or recipient
        raise requests.ConnectionError
    adapter.max_retries = traffic.retry
    try:
        response = _send(adapter, *args, **options)
    except requests.RequestException as error:
        traffic.outcomes.append(error)
        raise
    traffic.outcomes.append(response)
    return response


HTTPAdapter.send = _send_under_policy  # type: ignore[method-assign,assignment]
