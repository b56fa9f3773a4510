import shutil
import ssl
import subprocess
import time
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from ingest.remote.http import Client, HttpError
from ingest.remote.source import TooLarge
from models.core.errors import Refused
from models.core.settings import Settings
from models.core.settings.sources import Endpoint, without_secrets
from tests.support.opencost_server import Answer, OpenCostServer

OK = Answer(200, b"fine")


def ask(server, *answers, can_halve=False, **settings):
    queue = list(answers)
    server.fault = lambda asked: queue.pop(0) if queue[1:] else queue[0]
    return Client(Endpoint(**{"url": server.url} | settings)).get("/x", can_halve=can_halve)


def test_failures_are_retried_with_longer_waits(server, waits):
    assert ask(server, Answer(503), Answer(502, b"<html>"), Answer(200, b"cut off", sent=3), OK) == b"fine"
    assert waits == [0.5, 1, 2]


def test_retry_after_is_honoured_in_seconds_or_as_a_date(server, waits):
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=200), usegmt=True)
    ask(server, *(Answer(429, headers=[("Retry-After", wait)]) for wait in (7, later, "soon")), OK)
    assert waits == [7, pytest.approx(170, abs=31), 2]


def test_it_gives_up_with_the_servers_message(server):
    with pytest.raises(Refused, match="answered 500: no Prometheus"):
        ask(server, Answer(500, b'{"code":500,"message":"no Prometheus"}'), retries=2)
    assert len(server.asked) == 3


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Answer(400, b'Invalid window\n{"code":200}'), r"400: Invalid window\. "),
        (Answer(401), "token_env"),
        (Answer(404), "port and path"),
        (Answer(302, headers=[("Location", "/login?next=1")]), "points to /login:"),
        (Answer(429, headers=[("Retry-After", 86_400)]), "pull again later"),
    ],
)
def test_permanent_errors_are_not_retried(server, answer, words):
    with pytest.raises(Refused, match=words):
        ask(server, answer)
    assert len(server.asked) == 1


@pytest.mark.parametrize(
    "answer",
    [
        Answer(504, b"<html>"),
        Answer(422, b'{"error":"would load too many samples"}'),
        Answer(200, b"ab", sent=1),
        Answer(422, b'{"error":"the query exceeded the maximum number of chunks (err-mimir-max-chunks-per-query)"}'),
        Answer(422, b'{"error":"%b cannot select more than -search.maxSamplesPerQuery=1000"}' % (b"context " * 60)),
        Answer(422, b'{"error":"expanding series: rpc error: code = ResourceExhausted desc = limit 9 violated"}'),
    ],
)
def test_an_overloaded_server_is_asked_for_a_smaller_window_at_once(server, answer):
    with pytest.raises(TooLarge):
        ask(server, answer, can_halve=True)
    assert len(server.asked) == 1


def test_another_query_error_is_no_reason_to_halve(server):
    with pytest.raises(HttpError, match="same labelset"):
        ask(server, Answer(422, b'{"error":"vector cannot contain metrics with the same labelset"}'), can_halve=True)


def test_a_silent_server_times_out(server):
    server.fault = lambda asked: time.sleep(2)
    with pytest.raises(TooLarge, match=r"no answer in 0\.1 s"):
        Client(Endpoint(url=server.url, timeout_s=0.1, retries=0)).get("/x")


def test_logins_and_headers_are_sent(server, monkeypatch):
    monkeypatch.setenv("SECRET", "s3cret\n")
    ask(server, OK, token_env="SECRET", headers={"X-Org": "a"}, headers_env={"X-Key": "SECRET"})
    ask(server, OK, username="me", password_env="SECRET")
    ask(server, OK, url=server.url.replace("//", "//me:s%33cret@"))
    bearer, basic, in_url = (one.headers for one in server.asked)
    assert (bearer["Authorization"], bearer["X-Org"], bearer["X-Key"]) == ("Bearer s3cret", "a", "s3cret")
    assert basic["Authorization"] == in_url["Authorization"] == f"Basic {b64encode(b'me:s3cret').decode()}"


def test_a_missing_variable_is_named(server):
    with pytest.raises(Refused, match="variable NOT_SET_HERE, which token_env names, is not set"):
        ask(server, OK, token_env="NOT_SET_HERE")


def test_no_error_holds_a_secret(server, monkeypatch):
    monkeypatch.setenv("SECRET", "s3cret")
    monkeypatch.setenv("BROKEN", "s3cret\ns3cret")
    url = server.url.replace("//", "//me:s3cret@") + "?key=s3cret"
    with OpenCostServer() as stopped:
        pass
    unreachable = stopped.url.replace("//", "//me:s3cret@") + "?key=s3cret"
    for settings in (
        {"token_env": "SECRET"},
        {"token_env": "BROKEN"},
        {"headers": {"X-Key": "s3cret"}},
        {"url": url},
        {"url": unreachable},
    ):
        with pytest.raises(Refused) as refusal:
            ask(server, Answer(403, b"s3cret is no good"), **settings)
        assert "s3cret" not in str(refusal.value)
    assert "connection refused" in str(refusal.value)


def test_stored_settings_hold_no_secret():
    database = {"type": "litellm", "url": "postgresql+psycopg://me:s3/c@ret@db/logs?password=s3cret"}
    settings = Settings(
        opencost={"url": "http://me:s3cret@host", "headers": {"X-Key": "s3cret"}},
        sources={"gateway": database},
    )
    assert "s3" not in settings.model_dump_json() + repr(settings)
    assert without_secrets(database["url"]) == "postgresql+psycopg://db/logs"


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_private_authority_is_trusted_only_through_ca_bundle(tmp_path):
    pem, key = tmp_path / "ca.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", key, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem, key)
    with OpenCostServer(tls=tls) as server:
        assert ask(server, OK, ca_bundle=str(pem)) == b"fine"
        with pytest.raises(Refused, match="set ca_bundle"):
            ask(server, OK)
