"""An accepted push counts exactly once, through kills, backups and restores."""

import os
import signal
import subprocess
import sys
import zipfile
from datetime import timedelta

import pytest
import requests

from models.core.days import now
from models.core.home import Home
from models.operations.api import tokens
from models.operations.api.inbox import queued
from models.operations.api.publishing import publish_waiting
from models.warehouse.lock import locked
from tests.api.calling import PASSED, bearer, client_of, tasks
from tests.real_parts.programs import wait_until
from tests.support.browser import ROOT, served
from tests.support.build import configure, load, pod
from tests.support.cli import Goodspend

OUTCOMES = "/api/v1/loads/outcomes"
KILLED_AT = """
import os, pathlib, signal, sys
from models.core.home import Home
from models.operations.api import publishing

def kill_after(real):
    def call(*arguments):
        real(*arguments)
        os.kill(os.getpid(), signal.SIGKILL)
    return call

owner, name = sys.argv[2].split(".")
setattr(getattr(publishing, owner), name, kill_after(getattr(getattr(publishing, owner), name)))
publishing.publish_waiting(Home(pathlib.Path(sys.argv[1])))
"""


def test_accepted_pushes_outlive_a_killed_server(shop, goodspend):
    admin = bearer(shop, "admin")

    def push(url, number):
        headers = admin | {"Idempotency-Key": str(number)}
        return requests.post(url + OUTCOMES, json=PASSED, headers=headers, timeout=60)

    with locked(shop, 1), served(shop) as url:  # it can publish nothing, and is then sent SIGKILL
        assert {push(url, number).status_code for number in range(20)} == {202}
    assert tasks(goodspend) == {}
    with served(shop) as url:
        assert push(url, 19).json()["is_repeat"]
        wait_until(lambda: not queued(shop), "the pushes to be published")
        assert [row["tasks"] for row in requests.get(f"{url}/api/v1/reports/outcomes", timeout=60).json()] == [20]


@pytest.mark.parametrize("step", ["_Round._add", "_Round._store_waiting", "Writer.publish"])
def test_a_kill_while_publishing_neither_loses_nor_doubles(client, shop, goodspend, step):
    admin = bearer(shop, "admin")
    client.post(OUTCOMES, json=PASSED | {"count": 7}, headers=admin)
    assert subprocess.run([sys.executable, "-c", KILLED_AT, shop.path, step], cwd=ROOT).returncode == -signal.SIGKILL
    client.post(OUTCOMES, json=PASSED | {"count": 100}, headers=admin)
    publish_waiting(shop)
    assert tasks(goodspend) == {"chat": 107} and queued(shop) == []


def test_a_backup_has_the_tokens_and_the_waiting_pushes(client, shop, goodspend, tmp_path):
    kept, leaked = bearer(shop, "kept"), bearer(shop, "leaked")

    def push(count, to=client):
        return to.post(OUTCOMES, json=PASSED | {"count": count}, headers=kept | {"Idempotency-Key": str(count)}).json()

    push(1)
    goodspend("backup", backup := tmp_path / "backup.zip")
    assert "api.sqlite" in zipfile.ZipFile(backup).namelist()
    push(10)
    publish_waiting(shop)
    push(100)
    tokens.revoke(shop, "leaked")

    goodspend("restore", backup, "--force")  # beneath the running routes
    assert client.get("/metrics", headers=leaked).status_code == 401
    assert [push(count)["is_repeat"] for count in (1, 10, 100)] == [True, False, True]
    publish_waiting(shop)
    assert tasks(goodspend) == {"chat": 111}

    elsewhere = Goodspend(Home(tmp_path / "elsewhere"))
    elsewhere("restore", backup)
    with client_of(elsewhere.home) as there:
        assert push(1, there)["is_repeat"]
    elsewhere("pushes", "publish")
    assert tasks(elsewhere) == {"chat": 1}


def test_the_example_runtime_needs_no_file(home, goodspend):
    shared = '[teams.support]\nworkloads = ["reasoner"]\n'
    configure(home, '[services.support-agent]\nteam = "support"\n[api]\npublish_every_s = 1\n' + shared)
    load(home, allocations=[pod("reasoner-0", window=now() - timedelta(minutes=30))])
    token = goodspend("token", "create", "agent", "--team", "support", "--write").out.strip()
    with served(home) as url:
        environment = os.environ | {"GOODSPEND_URL": url, "GOODSPEND_TOKEN": token}
        subprocess.run([sys.executable, ROOT / "examples/agent_runtime.py"], env=environment, check=True)
        wait_until(lambda: not queued(home), "the pushes to be published")
    [row] = goodspend.json("report", "prewarms")
    assert (row["team"], row["hits"], row["misses"]) == ("support", 1, 1)
    assert tasks(goodspend) == {"support-agent": 2}
