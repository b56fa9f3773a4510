"""An OpenID Connect provider and a signing-in proxy, both on loopback."""

import json
import select
import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey


@contextmanager
def _running(server):
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_address[1]}"
    finally:
        server.shutdown()
        server.server_close()


def static_page(html):
    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(html.encode())

    return _running(ThreadingHTTPServer(("127.0.0.1", 0), Page))


def oidc_provider(people):
    """Its sign-in page has a link for each of `people`, a name to the claims of their ID token."""
    key, granted = RSAKey.generate_key(2048, auto_kid=True), {}

    class Provider(BaseHTTPRequestHandler):
        @property
        def issuer(self):
            return f"http://127.0.0.1:{self.server.server_address[1]}"

        def do_GET(self):
            asked = urlsplit(self.path)
            if asked.path == "/authorize":
                query = dict(parse_qsl(asked.query))
                self.answer("".join(self.link(name, query) for name in people), "text/html")
            elif asked.path == "/keys":
                self.answer(json.dumps({"keys": [key.as_dict(private=False)]}))
            else:
                routes = {
                    "authorization_endpoint": "/authorize",
                    "token_endpoint": "/token",
                    "jwks_uri": "/keys",
                }
                self.answer(json.dumps({"issuer": self.issuer} | {k: self.issuer + v for k, v in routes.items()}))

        def link(self, name, query):
            code = f"{name}-{query['state']}"
            granted[code] = {"sub": name, "aud": query["client_id"], "nonce": query["nonce"]} | people[name]
            back = urlencode({"code": code, "state": query["state"]})
            return f'<p><a href="{query["redirect_uri"]}?{back}">{name}</a></p>'

        def do_POST(self):
            form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            claims = {"iss": self.issuer, "iat": int(time.time()), "exp": int(time.time()) + 600}
            token = jwt.encode({"alg": "RS256", "kid": key.kid}, claims | granted.pop(form["code"]), key)
            self.answer(json.dumps({"access_token": "unused", "token_type": "Bearer", "id_token": token}))

        def answer(self, text, content_type="application/json"):
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    return _running(ThreadingHTTPServer(("127.0.0.1", 0), Provider))


def proxy(upstream, headers):
    """Adds `headers` to every request, WebSocket handshakes included, as if one person had signed in."""

    class Relay(socketserver.StreamRequestHandler):
        rbufsize = 0

        def handle(self):
            lines = list(iter(lambda: self.rfile.readline().decode().strip(), ""))
            if not any(line.lower() == "upgrade: websocket" for line in lines):
                # One request a connection, so that each gets the headers.
                lines = [line for line in lines if not line.lower().startswith("connection:")]
                lines.append("Connection: close")
            lines += [f"{name}: {value}" for name, value in headers.items()]
            with (
                suppress(OSError),
                socket.create_connection(("127.0.0.1", urlsplit(upstream).port)) as server,
            ):
                server.sendall("\r\n".join([*lines, "", ""]).encode())
                other = {server: self.request, self.request: server}
                while data := (ready := select.select(other, [], [])[0][0]).recv(65_536):
                    other[ready].sendall(data)

    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay)
    server.daemon_threads, server.request_queue_size = True, 128
    server.server_activate()
    return _running(server)
