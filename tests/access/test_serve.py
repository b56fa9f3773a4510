"""`goodspend serve` with nothing set up."""

import socket
from urllib.parse import urlsplit

import pytest
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from tests.access import mocks
from tests.support.browser import Tab, browser, served

HANDSHAKE = (
    "GET /_stcore/stream HTTP/1.1\r\nHost: {}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def status_for(port, host):
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(HANDSHAKE.format(host).encode())
        return int(connection.recv(64).split()[1])


def test_it_listens_on_loopback_and_checks_the_host_header(home, goodspend):
    with served(home) as url:
        port = urlsplit(url).port
        assert [status_for(port, host) for host in ("localhost", "127.0.0.1", "other.example")] == [
            101,
            101,
            403,
        ]
        with pytest.raises(OSError):  # a server on every address would answer here too
            socket.create_connection(("127.0.0.2", port), timeout=2)
        assert f"Port {port} is already in use" in goodspend("serve", "--port", port, code=1).err


OPENS = """url => new Promise(done => {
    const socket = new WebSocket(url.replace('http', 'ws') + '/_stcore/stream');
    socket.onopen = () => done(true);
    socket.onerror = () => done(false);
})"""


def test_a_page_on_another_local_port_can_neither_connect_nor_frame(home):
    with served(home) as url, mocks.static_page(f'<iframe src="{url}/"></iframe>') as other, browser() as chromium:
        page, console = Tab(chromium, url).page, []
        page.on("console", lambda message: console.append(message.text))
        page.goto(f"{url}/_stcore/health")
        assert page.evaluate(OPENS, url)
        page.goto(other)
        assert not page.evaluate(OPENS, url)
        assert "frame-ancestors" in " ".join(console) and not page.frames[1].locator("#root").count()


def test_the_patched_streamlit_functions_still_decide_its_address_lookups(monkeypatch):
    # `launch.serve` replaces these, so that Streamlit asks no outside service for this machine's address.
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "internal.example")
    monkeypatch.setattr(net_util, "get_external_ip", lambda: "external.example")
    assert is_url_from_allowed_origins("http://internal.example")
    assert is_url_from_allowed_origins("http://external.example")
