"""Starts the dashboard's server."""

import os
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from models.errors import Refused
from models.home import Home

SCRIPT = Path(__file__).with_name("main.py")
LOOPBACK = "127.0.0.1"

_QUIET_AND_PRIVATE = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "runner.magicEnabled": False,
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.headless": True,  # no e-mail prompt; the browser is opened below
}


def refuse_if_taken(address: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        socket.create_server((address, port), family=family).close()
    except OSError as error:
        raise Refused(
            f"Cannot listen on {address}, port {port}: {os.strerror(error.errno or 0)}. "
            "Stop the program that is using it, or choose another with --port."
        ) from None


def serve(home: Home, port: int, *, open_browser: bool, address: str = LOOPBACK) -> None:
    """Serves the home until the process is told to stop."""
    import streamlit as st
    from streamlit import net_util

    refuse_if_taken(address, port)
    os.environ["GOODSPEND_HOME"] = str(home.path.absolute())
    # Streamlit asks a public service for this machine's address when a page of another origin calls.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None
    sys.argv = [str(SCRIPT)]  # the theme is looked for beside the first argument
    threading.Thread(target=_announce, args=(address, port, open_browser), daemon=True).start()
    with suppress(KeyboardInterrupt):
        st.App(SCRIPT).run(config=_QUIET_AND_PRIVATE | {"server.address": address, "server.port": port})


def _announce(address: str, port: int, open_browser: bool) -> None:
    while True:
        with suppress(OSError), socket.create_connection((address, port), timeout=1):
            break
        time.sleep(0.05)
    url = f"http://{address}:{port}"
    print(f"Goodspend is at {url} (Ctrl+C stops it).", flush=True)
    if open_browser:
        webbrowser.open(url)
