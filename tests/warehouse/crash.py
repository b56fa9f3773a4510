"""A writer that comes to grief, in a process of its own."""

import multiprocessing
import os
import signal
import sys
import threading

from app.cli.main import run
from models.core.home import Home
from models.warehouse import connection
from tests.support.build import at, load, pod, request

DURABLE = {"execute", "commit", "replace", "fsync", "unlink"}
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "pandas"])  # importing is half of a small command


def load_more(home):
    requests = [request(at(seconds=second), at(seconds=second + 1), team="b") for second in range(1800)]
    load(home, allocations=[pod(cost=8)], requests=requests)


def migrate(home):
    later = home.path.parent / "later.sql"
    later.write_text("create table raw.later as from raw.allocations; update raw.loads set name = 'migrated';")
    known = connection.migrations()
    connection.migrations = lambda: known | {max(known) + 1: [later]}
    run(["--home", str(home.path), "rebuild"])


OPERATIONS = {
    "load": load_more,
    "publish": lambda home: run(["--home", str(home.path), "rebuild"]),
    "close": lambda home: run(["--home", str(home.path), "close", "2026-11", "--force"]),
    "compact": lambda home: run(["--home", str(home.path), "compact", "--keep-days", "0"]),
    "migrate": migrate,
}


def suffer(home, operation, number):
    """Its exit code, after SIGKILL at that one of its calls into DuckDB or the file system.

    With 0 it lives, and lists those calls in the home's file `calls`.
    """
    writer = _FORKS.Process(target=_write, args=(home.path, operation, number))
    writer.start()
    writer.join()
    return writer.exitcode


def _write(folder, operation, number):
    calls = []

    def watch(_frame, event, function):
        if event == "c_call" and function.__name__ in DURABLE and not isinstance(function.__self__, str):
            calls.append(function.__name__)
            if len(calls) == number:
                # An odd call dies part of the way in, an even one just before it.
                dying = threading.Timer(number % 2 * 0.002, os.kill, (os.getpid(), signal.SIGKILL))
                dying.start()
                dying.join(0 if number % 2 else None)
        elif event == "c_return" and 0 < number <= len(calls):  # the call was too quick for that
            os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(watch)
    try:
        OPERATIONS[operation](Home(folder))
    finally:
        sys.setprofile(None)
        (folder / "calls").write_text(" ".join(calls))
