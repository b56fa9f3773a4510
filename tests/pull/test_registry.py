import subprocess
import sys

import pytest

import ingest.sources
from tests.support.build import configure

MODULE = """
from ingest.remote.source import Check

KINDS, TITLE, TYPES = ("jobs",), "a queue's dump", ("queue",)

def recognises(file):
    return file.head.startswith("QUEUE")

def records(file, kind, options, settings):
    times = {"runtime_minutes": 5, "earliest_start": "2026-11-02T12:00Z", "deadline": "2026-11-02T13:00Z"}
    return ({"job_id": name, "gpus": 1} | times for name in file.head.split()[1:])

class connect:
    def __init__(self, name, home, settings):
        self.name, self.warnings = name, []

    def probe(self):
        return [Check("found", "The queue answers.")]
"""


@pytest.fixture
def one_more_module(tmp_path, monkeypatch):
    (tmp_path / "a_queue.py").write_text(MODULE)
    monkeypatch.setattr(ingest.sources, "__path__", [*ingest.sources.__path__, str(tmp_path)])
    monkeypatch.setattr(ingest.sources, "_modules", ingest.sources._modules.__wrapped__)


def test_one_module_adds_a_format_and_a_source(one_more_module, home, goodspend, tmp_path):
    configure(home, '[sources.batch]\ntype = "queue"')
    assert "The queue answers." in goodspend("init").out
    (tmp_path / "dump").write_text("QUEUE a b")
    assert "2 rows added" in goodspend("load", "jobs", tmp_path / "dump").out


def test_commands_start_without_the_registry_and_the_registry_without_drivers():
    script = """
import sys, app.cli.main
assert "ingest.sources" not in sys.modules
import ingest.sources
ingest.sources.formats()
assert not {"sqlalchemy", "requests"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", script], check=True)
