"""Servers that never finish: each meets a deadline or a size."""

import gzip
import json
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from itertools import repeat

import pytest

from ingest.remote.http import Client
from ingest.remote.source import TooLarge
from models.core.errors import Refused
from models.core.settings.sources import Endpoint
from tests.support.opencost_server import Answer

HEAD = b"HTTP/1.1 200 OK\r\n"


@contextmanager
def sending(head, pieces, pause=0, **settings):
    """A client of a server that sends `head`, and then the pieces for as long as anybody listens."""
    is_over = threading.Event()

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(65_536)
            with suppress(OSError):
                self.request.sendall(head)
                for piece in pieces:
                    if is_over.wait(pause):
                        return
                    self.request.sendall(piece)

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield Client(Endpoint(url=f"http://127.0.0.1:{server.server_address[1]}", retries=0, **settings))
        is_over.set()


@pytest.mark.parametrize(
    ("head", "piece"),
    [
        (HEAD + b"X-Slow: ", b"a"),
        (HEAD + b"Content-Length: 99999999\r\n\r\n", b" "),
        (HEAD + b"Transfer-Encoding: chunked\r\n\r\n", b"1\r\n \r\n"),
        (b"HTTP/1.1 500 Oops\r\n\r\n", b" "),
    ],
    ids=["header", "body", "chunks", "error"],
)
def test_a_slow_response_times_out(head, piece):
    with sending(head, repeat(piece), 0.02, timeout_s=0.3) as client, pytest.raises(TooLarge, match=r"in 0\.3 s"):
        client.get("/x")


@pytest.mark.parametrize(
    ("head", "pieces"),
    [
        (HEAD + b"\r\n", repeat(b" " * 65_536)),
        (HEAD + b"Content-Encoding: gzip\r\n\r\n", [gzip.compress(bytes(3_000_000))]),
    ],
    ids=["endless", "packed"],
)
def test_a_body_over_the_size_limit_is_refused(head, pieces):
    with sending(head, pieces, max_answer_mb=2) as client, pytest.raises(TooLarge, match="over 2 MB"):
        client.get("/x")


def test_a_compressed_response_that_arrives_in_chunks_is_read_whole():
    packed = gzip.compress(b"fine" * 400_000)
    bits = [packed[at : at + 7] for at in range(0, len(packed), 7)]
    with sending(HEAD + b"Content-Encoding: gzip\r\n\r\n", bits, 0.0005) as client:
        assert client.get("/x") == b"fine" * 400_000


def listing(server, page_of, last=None, **settings):
    def following(page, parameters):
        return None if page == last else {"page": str(int(parameters["page"]) + 1)}

    server.fault = lambda asked: Answer(200, json.dumps(page_of(asked.query["page"])).encode())
    return list(Client(Endpoint(url=server.url, **settings)).pages("/x", {"page": "1"}, following))


def test_pages_are_read_to_the_last(server):
    assert listing(server, int, last=3) == [1, 2, 3]


def test_endless_pages_stop_at_a_count(server, monkeypatch):
    monkeypatch.setattr("ingest.remote.http.MAX_PAGES", 20)
    with pytest.raises(TooLarge, match="more pages after 20"):
        listing(server, int)
    assert len(server.asked) == 20


def test_endless_pages_stop_at_ten_times_the_size_limit(server):
    with pytest.raises(TooLarge, match="Raise max_answer_mb"):
        listing(server, lambda page: page.ljust(900), max_answer_mb=0.001)
    assert len(server.asked) == 12


def test_endless_pages_stop_at_ten_times_the_timeout(server, monkeypatch):
    monkeypatch.setattr("ingest.remote.http.monotonic", lambda: time.monotonic() + 500 * len(server.asked))
    with pytest.raises(TooLarge, match="more pages after 1200 s"):
        listing(server, int)
    assert len(server.asked) == 3


def test_a_server_that_ignores_the_page_is_refused_at_once(server):
    with pytest.raises(Refused, match="same page twice"):
        listing(server, lambda page: ["always this"])
    assert len(server.asked) == 2
