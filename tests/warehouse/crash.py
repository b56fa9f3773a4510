"""A writer that comes to grief: `python -m tests.warehouse.crash HOME OPERATION NUMBER`.

It is sent SIGKILL at that one of its calls into DuckDB or the file system. With 0 it lives, and prints those calls.
"""

import os
import signal
import sys
import threading
from pathlib import Path

from app.cli.main import run
from models.core.home import Home
from models.warehouse import connection
from tests.support.build import at, load, pod, request

DURABLE = {"execute", "commit", "replace", "fsync", "unlink"}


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


def main(folder, operation, number):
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
        OPERATIONS[operation](Home(Path(folder)))
    finally:
        sys.setprofile(None)
        print("\ncalls:", *calls)


if __name__ == "__main__":
    main(*sys.argv[1:3], int(sys.argv[3]))
