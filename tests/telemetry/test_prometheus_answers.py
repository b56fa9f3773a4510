"""What Thanos, VictoriaMetrics and proxies answer, which a plain Prometheus cannot be made to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise
from urllib.parse import parse_qs

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from ingest.sources.prometheus.api import Api
from ingest.sources.prometheus.labels import Pod, PodSeries
from ingest.sources.prometheus.samples import Samples, downsampled
from models.core.errors import Refused
from models.core.settings.telemetry import Profile, Prometheus
from tests.support.build import at

SERIES = {"metric": {"pod": 'odd "values":[[ name'}, "values": [[1.5, "2"], [16.5, "+Inf"]]}
ANSWER = {"status": "success", "data": {"resultType": "matrix", "result": [SERIES]}}


def ask(body):
    """The series that a server's answer is read as, and the form that it was sent."""
    forms = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            forms.append(parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        endpoint = Prometheus(url=f"http://127.0.0.1:{server.server_port}", retries=0)
        return Api(endpoint).raw("up", at(), at(60)), forms[0]


@pytest.mark.parametrize("indent", [None, 2])
def test_whole_raw_answers_are_asked_for_and_read(indent):
    [series], form = ask(json.dumps(ANSWER, indent=indent))
    assert (series.labels, list(series.times), list(series.values)) == (
        SERIES["metric"],
        [1500, 16500],
        [2, np.inf],
    )
    assert (form["partial_response"], form["deny_partial_response"]) == (["false"], ["1"])


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (json.dumps(ANSWER | {"warnings": ["store 2 is down"]}), "partial answer .store 2 is down"),
        (json.dumps(ANSWER | {"isPartial": True}), "partial answer"),
        (json.dumps({"status": "error", "error": "no org id"}), "no org id"),
        (json.dumps(ANSWER)[:-12], "did not return a Prometheus"),
        (json.dumps(ANSWER).replace("+Inf", "lots"), "did not return a Prometheus"),
        ("<html>Sign in</html>", "did not return a Prometheus"),
    ],
    ids=["thanos", "victoria", "error", "cut", "words", "page"],
)
def test_partial_or_malformed_responses_are_refused(body, said):
    with pytest.raises(Refused, match=said):
        ask(body)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 40), st.integers(0, 30)), min_size=1, max_size=40))
def test_downsampling_keeps_every_slots_increase(steps):
    times, values = np.cumsum([gap for gap, _ in steps]), np.array([value for _, value in steps], float)
    full = Samples.of("total", [PodSeries({}, times, values, Pod(None, None, "a"), "")])

    def increases(samples):
        slots = {}
        for (_, before), (time, value) in pairwise(zip(samples.times, samples.values, strict=True)):
            slot = (time - 1) // 100
            slots[slot] = slots.get(slot, 0) + (value - before if value >= before else value)
        return slots

    assert increases(downsampled(full, 100)) == increases(full)


def test_settings_take_only_names_and_matchers():
    assert Prometheus(url="http://prometheus", selector='{a="b", c=~"d|e"}').selector == 'a="b", c=~"d|e"'
    with pytest.raises(ValidationError, match="label matchers"):
        Prometheus(url="http://prometheus", selector="cluster=eu")
    with pytest.raises(ValidationError, match="leave out labels"):
        Profile(running=["sum(up)"])
