"""One HTTP exchange, within a deadline and a size. A socket's time-out starts again with every byte."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from io import BytesIO
from threading import Thread
from time import monotonic
from typing import NamedTuple

import requests


class Answer(NamedTuple):
    status: int
    reason: str
    headers: Mapping[str, str]
    content: bytes


class Oversized(Exception):
    """The body, unpacked, has more bytes than were allowed."""


def bounded(send: Callable[[], requests.Response], seconds: float, most_bytes: int) -> Answer:
    """Raises `TimeoutError` or `Oversized`. `send` must leave the body unread."""
    deadline, outcome = monotonic() + seconds, Future[Answer]()

    def exchange() -> None:
        try:
            with send() as response:
                content = _body(response, deadline, most_bytes)
            outcome.set_result(Answer(response.status_code, response.reason, response.headers, content))
        except Exception as error:
            outcome.set_exception(error)

    # On a thread of its own, since headers can drip too, and nothing can look at the clock while they do.
    Thread(target=exchange, daemon=True).start()
    return outcome.result(seconds)


def _body(response: requests.Response, deadline: float, most_bytes: int) -> bytes:
    body = BytesIO()
    while chunk := response.raw.read1(1 << 20, decode_content=True):
        body.write(chunk)
        if body.tell() > most_bytes:
            raise Oversized
        if monotonic() > deadline:
            raise TimeoutError
    return body.getvalue()
