"""The README's own commands, on the files beside it."""

import re
import shlex
from pathlib import Path

import pytest

from ingest.intake import read_file
from models.core.kinds import KINDS
from models.operations import writer

FOLDER = Path(__file__).parents[2] / "sample_data"


def test_a_file_of_each_kind_makes_one_ledger_and_the_helpdesk_export_moves_it(home, goodspend, monkeypatch):
    files = {kind: next(FOLDER.glob(f"{kind}.*")) for kind in KINDS}
    writer.load(home, [read_file(file, kind, home.settings()) for kind, file in files.items()])

    states = {row["state"]: row["cost"] for row in goodspend.json("report", "ledger", "--by", "state")}
    assert sum(states.values()) == pytest.approx(32)
    assert states["prewarm_miss"] == pytest.approx(3.2 * 900 / 3600)
    assert "unmeasured" not in states
    assert sum(row["total"] for row in goodspend.json("chargeback", "2026-11")) == pytest.approx(34.5 - 1.5)

    def chat_agent():
        return next(row for row in goodspend.json("report", "outcomes") if row["service"] == "chat-agent")

    before = chat_agent()
    readme = (FOLDER / "README.md").read_text(encoding="utf-8").replace("\\\n", "")
    monkeypatch.chdir(FOLDER.parent)
    goodspend(*shlex.split(re.search(r"goodspend (load outcomes .*helpdesk.*)", readme)[1]))
    after = chat_agent()
    assert (before["verified"], after["verified"], after["tasks"]) == (7, 9, 12)
    assert after["cost_per_verified"] == pytest.approx(before["cost_per_verified"] * 7 / 9)
