"""Starts the server's scheduled pulls. Each has its own process, so it cannot slow down or crash the pages."""

import logging
import os
import subprocess
import sys
import threading
import time
from datetime import timedelta

from ingest.pull.status import record_failure, record_next_pull, source_names
from models.core import days
from models.core.errors import Refused
from models.core.home import Home
from models.core.settings import Settings

log = logging.getLogger("goodspend")
_TIMEOUT_S = 6 * 3600
"""A longer pull is taken to hang. The next one continues from what it stored."""
is_running = False


def start(home: Home, interval_s: int) -> None:
    global is_running
    is_running = True
    # The same modules as this process, whatever the working directory holds.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    threading.Thread(target=_loop, args=(home, interval_s, environment), name="scheduler", daemon=True).start()


def _loop(home: Home, interval_s: int, environment: dict[str, str]) -> None:
    """Pulls at start, after each interval, and as soon as the settings change."""
    while True:
        settings = _valid_settings(home)
        try:
            if settings:
                _pull(home, settings, environment)
                record_next_pull(home, source_names(settings), days.now() + timedelta(seconds=interval_s))
        except Exception as error:  # the schedule must outlive any failure
            log.error("The scheduled pull failed. %s", error, exc_info=not isinstance(error, Refused))
        due = time.monotonic() + interval_s
        while time.monotonic() < due and _valid_settings(home) == settings:
            time.sleep(1)


def _valid_settings(home: Home) -> Settings | None:
    try:
        return home.settings()
    except Refused:  # the file may be in mid-edit, and the pages show the error
        return None


def _pull(home: Home, settings: Settings, environment: dict[str, str]) -> None:
    names = source_names(settings)
    record_next_pull(home, names, days.now())
    command = [sys.executable, "-P", "-m", "app.cli.scheduled_pull", str(home.path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as process:
        try:
            code = process.wait(_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            process.kill()
            code = process.wait()
    if code:
        cause = "It was killed, as it ran out of memory or time." if code < 0 else "The server's log says why."
        record_failure(home, names, f"{cause} What it stored is kept, and the next pull continues from there.")
        raise Refused(f"Its exit code was {code}.")
