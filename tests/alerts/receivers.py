"""What receives messages in tests, all on loopback: a real SMTP server, a real Alertmanager, and stand-ins."""

import json
import shutil
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import requests
from aiosmtpd.controller import Controller

from tests.support.browser import free_port


class Webhook:
    """Takes JSON. `refuses` gives the status for a message that it will not have."""

    accepted = 200
    per_second = 1000
    retry_after = "1"

    def __init__(self):
        self.paths = []
        self.received, self.statuses, self.refusals = [], [], []
        self._times = []

    def refuses(self, _body, _payload):
        return None

    def body_for(self, status):
        """Some servers quote the secret back."""
        return "ok" if status < 300 else f"no to {self.paths[-1]}"

    def answer(self, body):
        payload = json.loads(body)
        is_too_soon = sum(time.monotonic() - earlier < 1 for earlier in self._times) >= self.per_second
        status = self.refusals.pop(0) if self.refusals else 429 if is_too_soon else self.refuses(body, payload)
        if status is None:
            self.received.append(payload)
            self._times.append(time.monotonic())
        self.statuses.append(status or self.accepted)
        return self.statuses[-1]


class Slack(Webhook):
    """One message a second; 50 blocks, of which a header takes 150 characters and a section 3,000."""

    per_second = 1

    def refuses(self, _body, payload):
        blocks = [block for attachment in payload["attachments"] for block in attachment["blocks"]]
        limits = {"header": 150, "section": 3000}
        is_long = any(len(block["text"]["text"]) > limits[block["type"]] for block in blocks if block["type"] in limits)
        return 400 if is_long or len(blocks) > 50 else None


class Teams(Webhook):
    """Four messages a second, each an Adaptive Card of at most 28 KB."""

    accepted = 202
    per_second = 4

    def refuses(self, body, payload):
        [attachment] = payload["attachments"]
        is_card = (
            payload["type"] == "message" and attachment["contentType"] == "application/vnd.microsoft.card.adaptive"
        )
        return 413 if len(body) > 28_000 else None if is_card else 400


@contextmanager
def listening(webhook, certificate=None):
    """Yields its host and port."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            webhook.paths.append(self.path)
            status = webhook.answer(self.rfile.read(int(self.headers["Content-Length"])))
            body = webhook.body_for(status).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            if status == 429:
                self.send_header("Retry-After", webhook.retry_after)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def self_signed(folder):
    file = folder / "loopback.pem"
    names = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", file, "-out", file, *names]
    subprocess.run(command, check=True, capture_output=True)
    return file


@contextmanager
def smtp_server():
    """Yields a function from a recipient to the Apprise URL, and the mail that has come."""
    inbox = []

    class Handler:
        async def handle_DATA(self, _server, _session, envelope):
            inbox.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    server = Controller(Handler(), hostname="127.0.0.1", port=free_port(), server_hostname="localhost")
    server.start()
    try:
        yield lambda to: f"mailto://127.0.0.1:{server.port}?from=goodspend@example.com&to={to}", inbox
    finally:
        server.stop()


@contextmanager
def alertmanager(folder, receiver):
    """Yields its address. It passes every alert on to the webhook at `receiver`."""
    program = shutil.which("prometheus-alertmanager")
    if not program:
        pytest.skip("prometheus-alertmanager is not installed")
    config = {
        "route": {"receiver": "hook", "group_by": ["..."], "group_wait": "0s"},
        "receivers": [{"name": "hook", "webhook_configs": [{"url": f"http://{receiver}/"}]}],
    }
    (folder / "alertmanager.yml").write_text(json.dumps(config))
    address = f"127.0.0.1:{free_port()}"
    command = [
        program,
        f"--config.file={folder / 'alertmanager.yml'}",
        f"--storage.path={folder / 'alertmanager'}",
        f"--web.listen-address={address}",
        "--cluster.listen-address=",
    ]
    with (folder / "log").open("w") as log, subprocess.Popen(command, stderr=log) as server:
        try:
            wait_until(lambda: server.poll() is not None or _is_ready(address))
            assert server.poll() is None, (folder / "log").read_text()
            yield f"http://{address}"
        finally:
            server.terminate()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def _is_ready(address):
    with suppress(requests.RequestException):
        return requests.get(f"http://{address}/-/ready", timeout=2).ok
    return False
