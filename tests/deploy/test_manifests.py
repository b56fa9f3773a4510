"""The manifests' own commands, settings and probes, run outside a container."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests

from ingest.pull.journal import read_journal
from ingest.pull.status import failures
from tests.support.browser import PATIENCE_S, free_port
from tests.support.build import configure

ROOT = Path(__file__).parents[2]
DASHBOARD, SETTINGS, DOCKERFILE = (
    (ROOT / name).read_text(encoding="utf-8")
    for name in ("deploy/dashboard.yaml", "deploy/goodspend.toml", "Dockerfile")
)


def listed(text, key):
    return json.loads(re.search(rf"{key} (\[.*\])$", text, re.M)[1])


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextmanager
def running(arguments, environment):
    process = subprocess.Popen([sys.executable, "-m", "app", *arguments], cwd=ROOT, env=environment)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def until(process, has_happened):
    deadline = time.monotonic() + 5 * PATIENCE_S  # a pull yields to all else
    while not has_happened():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.2)


def test_the_image_is_not_root_and_its_command_needs_sign_in(goodspend, monkeypatch):
    monkeypatch.delattr("streamlit.App")
    assert int(re.search(r"^USER (\d+)", DOCKERFILE, re.M)[1]) > 0
    assert listed(DOCKERFILE, "CMD") == listed(DASHBOARD, "args:")
    assert "sign-in" in goodspend(*listed(DOCKERFILE, "CMD"), code=1).err


def test_the_one_pod_pulls_and_passes_its_probes_though_two_sources_fail(home, goodspend, closed_port):
    # The example's servers become a closed port, and a drop folder gives the pull something to load.
    settings = re.sub(r"https?://[^/\"]+", f"http://127.0.0.1:{closed_port}", SETTINGS)
    settings = settings.replace('cluster = "prod"', "retries = 0")
    configure(home, f'{settings}\n[sources.drop]\ntype = "folder"\nkind = "allocations"\npath = "drop"\n')
    dropped = home.path / "drop/allocations.json"
    dropped.parent.mkdir()
    dropped.write_bytes((ROOT / "sample_data/allocations.json").read_bytes())
    os.utime(dropped, (time.time() - 3600,) * 2)
    secrets = dict.fromkeys(("GOODSPEND_CLIENT_SECRET", "GOODSPEND_COOKIE_SECRET"), "s" * 32)
    environment, port = os.environ | secrets | {"GOODSPEND_HOME": str(home.path)}, free_port()
    serve = [
        *(word.replace("0.0.0.0", "127.0.0.1") for word in listed(DASHBOARD, "args:")),
        "--port",
        str(port),
    ]
    (path,) = set(re.findall(r"httpGet: \{path: ([^,]+),", DASHBOARD))

    def dashboard_is_alive():
        try:
            return requests.get(f"http://127.0.0.1:{port}{path}", timeout=10).text == "ok"
        except requests.ConnectionError:
            return False

    with running(serve, environment) as dashboard:
        until(dashboard, lambda: "tried_at" in read_journal(home, "drop"))
        until(dashboard, dashboard_is_alive)
        assert sorted(failures(home, home.settings())) == ["opencost", "prometheus"]
        assert [row["cost"] for row in goodspend.json("report", "ledger", "--by", "cluster")] == [32]
        dashboard.terminate()
        dashboard.wait(PATIENCE_S)
