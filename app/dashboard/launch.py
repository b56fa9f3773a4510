"""Starts the server: the dashboard, and the routes beside it."""

import errno
import ipaddress
import os
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from models.core.errors import Refused
from models.core.home import ADDRESS, Home
from models.core.settings.access import Access

SCRIPT = Path(__file__).parent / "script" / "main.py"
LOOPBACK = "127.0.0.1"
_WILDCARDS = {"0.0.0.0": LOOPBACK, "::": "::1"}

_STREAMLIT_CONFIG = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # a full collection after every view took over a third of the server's time
    "server.enableAgentApi": False,
    "server.enableCORS": True,
    "server.enableXsrfProtection": True,
    "server.fileWatcherType": "none",
    "server.headless": True,  # no e-mail prompt; the browser is opened below
}


def serve(
    home: Home,
    port: int,
    *,
    open_browser: bool,
    address: str = LOOPBACK,
    is_open: bool = False,
    pull_every_s: int | None = None,
) -> None:
    """Serves the home until the process is told to stop."""
    access = home.settings().access
    require_sign_in_beyond_loopback(access, address, is_open)
    require_free_port(address, port)
    home.make_private()  # the demo has a home of its own

    import streamlit as st
    from starlette.middleware import Middleware
    from streamlit import net_util

    from app.api.callers import AuthConfig
    from app.api.server import start
    from app.dashboard import scheduler, sign_in
    from app.dashboard.middleware import RequireSignIn, ReturnToLink, SameOriginOnly

    sign_in.required = sign_in.SignIn.of(access.sign_in) if access.sign_in else None
    config: dict[str, Any] = _STREAMLIT_CONFIG | {"server.address": address, "server.port": port}
    if not access.sign_in and not is_open:
        # Prevents DNS rebinding.
        config["server.allowedHosts"] = ["localhost", LOOPBACK, address]
    os.environ["GOODSPEND_HOME"] = str(home.path.absolute())
    # Streamlit asks a public service for this machine's address when a page of another origin calls.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    sys.argv = [str(SCRIPT)]  # Streamlit looks for the theme beside argv[0]

    url = access.oidc.public_url if access.oidc else None
    _record_address(home, url or _url(socket.gethostname() if address in _WILDCARDS else address, port))
    if pull_every_s:
        scheduler.start(Home(home.path.absolute()), pull_every_s)
    threading.Thread(target=_announce, args=(address, port, url, open_browser), daemon=True).start()
    secrets = sign_in.required.secrets if sign_in.required and access.oidc else None
    routes = start(AuthConfig(Home(home.path), bool(access.sign_in), config.get("server.allowedHosts")))
    middleware = [Middleware(SameOriginOnly, url)]
    if sign_in.required:
        middleware.append(Middleware(RequireSignIn, Home(home.path), sign_in.required))
    if access.oidc:
        middleware.append(Middleware(ReturnToLink))
    with suppress(KeyboardInterrupt):
        st.App(SCRIPT, secrets=secrets, routes=routes, middleware=middleware).run(config=config)


def require_sign_in_beyond_loopback(access: Access, address: str, is_open: bool) -> None:
    if is_open and access.sign_in:
        raise Refused("--open is for a dashboard without sign-in, and [access] sets one up. Leave --open out.")
    if not (is_open or access.sign_in or _is_loopback(address)):
        raise Refused(
            f"On {address}, anyone on the network would see every team's bill and could change the "
            "data. Set up sign-in with [access.oidc] or [access.proxy], or add --open to accept that."
        )


def require_free_port(address: str, port: int) -> None:
    try:
        socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refused(
                f"Port {port} is already in use. Stop the program that has it, or choose another with --port."
            ) from None
        raise Refused(f"Cannot listen there: {error.strerror}. Check --address and --port.") from None


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return address == "localhost"


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _record_address(home: Home, url: str) -> None:
    with suppress(OSError):  # a read-only home can still be served
        home.path.mkdir(parents=True, exist_ok=True)
        (home.path / ADDRESS).write_text(url, encoding="utf-8")


def _announce(address: str, port: int, public_url: str | None, open_browser: bool) -> None:
    host = _WILDCARDS.get(address, address)
    while True:
        with suppress(OSError), socket.create_connection((host, port), timeout=1):
            break
        time.sleep(0.05)
    url = public_url or _url(host, port)
    print(f"Goodspend is at {url} (Ctrl+C stops it).", flush=True)
    if open_browser:
        webbrowser.open(url)
