"""5,000 spans a second to the OTLP receiver, in an SDK's batches, while people browse.

`python -m benchmarks.receiver SECONDS VIEWERS`; by default a minute, with two viewers.
"""

import json
import random
import resource
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from benchmarks import spans, viewers
from benchmarks.measuring import goodspend, say
from models.core.home import Home
from models.operations.api import tokens
from models.operations.api.inbox import queued
from models.operations.writer import open_writer
from tests.support.browser import served
from tests.support.build import configure
from tests.traces.exporting import PROTOBUF, as_protobuf

RATE, BATCH, SENDERS = 5000, 512, 20
"""An SDK sends 512 spans at most, and waits for each answer."""
SPANS_PER_TASK, CALLS_PER_TASK = 4, 2
PATIENCE_S = 600
SETTINGS = '[models]\nllama = "prod/ml/llm"\n[teams.search]\nworkloads = ["prod/ml/llm"]\n'
SETTINGS += '[services.agent]\nteam = "search"\n'


def export(number: int, rng: random.Random) -> bytes:
    """An application's spans, each with a prompt of 2 kB. They are one team's, which has more checks to pass."""
    tasks = range(number * BATCH // SPANS_PER_TASK, (number + 1) * BATCH // SPANS_PER_TASK)
    made = [one for task in tasks for one in spans.task(task, spans.START + task * SPANS_PER_TASK / RATE, rng)[0]]
    added = spans.attributes({"service": "agent", "gen_ai.input.messages": "word " * 400})
    for span in made:
        span["attributes"] = [one for one in span["attributes"] if one["key"] not in ("team", "service")] + added
    return as_protobuf({"resourceSpans": [{"scopeSpans": [{"spans": made}]}]})


def send(url: str, token: str, due: list[tuple[float, bytes]]) -> list[float]:
    """One sender's waits. A wait runs from when the export was due, so falling behind shows."""
    waits, headers = [], {"Authorization": f"Bearer {token}", "Content-Type": PROTOBUF}
    for moment, body in due:
        time.sleep(max(0, moment - time.monotonic()))
        with closing(HTTPConnection(url.removeprefix("http://"), timeout=PATIENCE_S)) as connection:
            connection.request("POST", "/v1/traces", body, headers)
            answer = connection.getresponse()
            assert (answer.status, said := answer.read()) == (200, b""), said
        waits.append(time.monotonic() - moment)
    return waits


def server_cpu_s(home: Home, bodies: list[bytes], people: int) -> float:
    """With no bodies, the cost of starting the server and drawing each page once."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with served(home) as url:
        viewers.browse(url, 99, lambda done: done < len(viewers.PAGES))
        if bodies:
            receive(home, url, bodies, people)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def receive(home: Home, url: str, bodies: list[bytes], people: int) -> None:
    token, started = tokens.create(home, "agent", ["search"], can_write=True), time.monotonic()
    due = [(started + number * BATCH / RATE, body) for number, body in enumerate(bodies)]
    with ThreadPoolExecutor(SENDERS + 1) as pool:
        senders = [pool.submit(send, url, token, due[first::SENDERS]) for first in range(SENDERS)]
        views = pool.submit(viewers.crowd, url, people, lambda _: not all(one.done() for one in senders))
        waits = [wait for one in senders for wait in one.result()]
        answered = time.monotonic()
    while waiting := queued(home):
        assert time.monotonic() < answered + PATIENCE_S and not any(one["reason"] for one in waiting), waiting
        time.sleep(1)
    rate = len(bodies) * BATCH / (answered - started)
    say(f"{rate:,.0f} spans a second accepted", f"p50 {statistics.median(waits):.2f} s, at most {max(waits):.2f} s")
    say("From the last answer to published", f"{time.monotonic() - answered:.0f} s")
    say(f"{people} viewers meanwhile", viewers.summary(views.result()))


def main(seconds: int = 60, people: int = 2) -> None:
    rng = random.Random(1)
    bodies = [export(number, rng) for number in range(seconds * RATE // BATCH)]
    with tempfile.TemporaryDirectory() as folder:
        configure(home := Home(Path(folder, "home")), SETTINGS)
        (bill := Path(folder, "bill.json")).write_text(json.dumps({"code": 200, "data": [spans.bill(0)]}))
        goodspend(home.path, "load", "allocations", bill)
        idle_s = server_cpu_s(home, [], people)
        cpu_s = server_cpu_s(home, bodies, people) - idle_s
        with open_writer(home) as writer:
            [(calls,)] = writer.con.execute("select count(*) from raw.requests").fetchall()
    sent = len(bodies) * BATCH
    assert calls == sent // SPANS_PER_TASK * CALLS_PER_TASK, calls
    say("The server's CPU, publishing and pages included", f"{cpu_s:.1f} s, or {cpu_s / sent * 1e6:.0f} µs a span")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
