"""200 single-row pushes a second for a minute while people browse.

`python -m benchmarks.pushes DAYS VIEWERS` stores that many days of the fleet first; by default one, with two viewers.
"""

import json
import resource
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from http.client import HTTPConnection
from pathlib import Path

from benchmarks import viewers
from benchmarks.fleet_data import EPOCH, Stretch
from benchmarks.measuring import fill, say
from models.core.days import now
from models.core.filters import EVERYTHING
from models.core.home import Home
from models.operations.api import tokens
from models.operations.api.inbox import queued
from models.operations.current import open_snapshot
from models.reports.outcomes import outcomes
from tests.support.browser import served
from tests.support.build import configure

RATE, SECONDS, CONNECTIONS = 200, 60, 40
PUSHES = RATE * SECONDS
KINDS = ("outcomes", "requests", "outcomes", "holds")
PATIENCE_S = 600


def row(number: int, hour: datetime) -> dict[str, str]:
    """In the bill's last hour, so that every batch rebuilds a whole day of the fleet."""
    start = hour + timedelta(seconds=number / RATE)
    span = {"pod": f"llm0-{number % 10}", "start": f"{start}Z", "end": f"{start + timedelta(seconds=2)}Z"}
    return {"service": "llm0"} | {
        "outcomes": {"task_id": f"pushed-{number}", "finished_at": span["end"], "verdict": "pass"},
        "requests": {"request_id": f"pushed-{number}", **span},
        "holds": {"hold_id": f"pushed-{number}", "kind": "prewarm", "result": "expired", **span},
    }[KINDS[number % len(KINDS)]]


def send(url: str, token: str, hour: datetime, started: float, first: int) -> list[float]:
    """One connection's waits. A wait runs from when the push was due, so falling behind shows."""
    waits = []
    with closing(HTTPConnection(url.removeprefix("http://"), timeout=PATIENCE_S)) as connection:
        for number in range(first, PUSHES, CONNECTIONS):
            due = started + number / RATE
            time.sleep(max(0, due - time.monotonic()))
            headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": str(number)}
            body = json.dumps(row(number, hour)).encode()
            connection.request("POST", f"/api/v1/loads/{KINDS[number % len(KINDS)]}", body, headers)
            with connection.getresponse() as answer:
                said = answer.read()
            assert answer.status == 202, (answer.status, said)
            waits.append(time.monotonic() - due)
    return waits


@contextmanager
def browsed(home: Home, people: int) -> Iterator[str]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with served(home) as url, ThreadPoolExecutor(1) as background:
        viewers.browse(url, 99, lambda done: done < len(viewers.PAGES))
        until = time.monotonic() + SECONDS
        views = background.submit(viewers.crowd, url, people, lambda _: time.monotonic() < until)
        yield url
        say(f"{people} viewers during the pushes", viewers.summary(views.result()))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    say("The server's CPU, from its start", f"{sum(after[:2]) - sum(before[:2]):.0f} s")


def push(home: Home, url: str, hour: datetime) -> None:
    token = tokens.create(home, "runtime", ["team-0"], can_write=True)  # a team's pushes have more checks to pass
    started, longest = time.monotonic(), timedelta()
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        senders = [pool.submit(send, url, token, hour, started, first) for first in range(CONNECTIONS)]
        while not all(one.done() for one in senders) or queued(home):
            waiting = queued(home)
            assert time.monotonic() < started + PATIENCE_S and not any(one["reason"] for one in waiting), waiting
            longest = max([longest, *(now() - one["first_at"] for one in waiting)])
            time.sleep(1)
    waits = [wait for one in senders for wait in one.result()]
    cuts = statistics.quantiles(waits, n=100)
    say(f"{PUSHES:,} pushes accepted", f"p50 {cuts[49]:.3f} s, p99 {cuts[98]:.2f} s, at most {max(waits):.2f} s")
    say("From accepted to published, at most", f"{longest.total_seconds():.0f} s")


def counted(home: Home) -> Counter[str]:
    snapshot = open_snapshot(home)
    [loads] = snapshot.select("select count(*) as loads, sum(rows) as rows from loads")
    return Counter(loads | {"tasks": sum(one["tasks"] for one in outcomes(snapshot, EVERYTHING))})


def main(days: int = 1, people: int = 2) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder, "home"))
        configure(home, '[services.llm0]\nteam = "team-0"\n')
        fill(home.path, Stretch(0, 24 * days))
        before = counted(home)
        with browsed(home, people) as url:
            push(home, url, EPOCH + timedelta(days=days, hours=-1))
        added = counted(home) - before
        assert (added["rows"], added["tasks"]) == (PUSHES, PUSHES // 2), added
        say("Loads made", added["loads"])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
