"""`load`, `loads` and `undo`, and saved mappings."""

import csv
import subprocess
import sys
import tomllib

import pytest

from models.core.errors import Refused
from models.core.settings import read_settings
from tests.support.build import configure, load, pod

TICKETS = "Ticket;Closed;Rating;Email\n007;02.11.2026 13:10;Good;a@example.com\n7;02.11.2026 13:20;Bad;\n"
MAPPING = [
    *("--map", "task_id=Ticket", "--map", "finished_at=Closed", "--map", "verdict=Rating"),
    *("--value", "Good=pass", "--value", "Bad=fail", "--set", "service=llm", "--timezone", "Europe/Berlin"),
]


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write


def test_a_foreign_file_is_mapped_saved_corrected_and_undone(home, goodspend, file):
    def cost_per_verified():
        return goodspend.json("report", "outcomes")[0]["cost_per_verified"]

    configure(home, "# Ours\ncurrency = 'USD'\n")
    load(home, allocations=[pod(cost=3.6)])
    first = goodspend("load", "outcomes", file("a.csv", TICKETS), *MAPPING, "--save-import", "help desk")
    assert "2 rows added, 0 replaced" in first.out and "not stored: Email" in first.err
    assert cost_per_verified() == 3.6
    saved = home.settings_file.read_text()
    assert saved.startswith("# Ours\n")
    assert tomllib.loads(saved)["imports"]["help desk"]["values"] == {"Good": "pass", "Bad": "fail"}

    again = goodspend("load", "outcomes", file("a.csv", TICKETS), "--import", "help desk")
    assert "already load 2" in again.out
    corrected = ("load", "outcomes", file("b.csv", TICKETS.replace("Bad", "Good")), "--import", "help desk")
    assert "would add 0 rows and replace 2" in goodspend(*corrected, "--dry-run").out
    assert "Load 3: b.csv, outcomes: 0 rows added, 2 replaced" in goodspend(*corrected).out
    assert cost_per_verified() == 1.8

    goodspend("undo", 3)
    assert cost_per_verified() == 3.6
    assert [(row["id"], row["kind"], row["rows"]) for row in goodspend.json("loads")] == [
        (1, "allocations", 1),
        (2, "outcomes", 2),
    ]
    assert [bool(row["undone_at"]) for row in goodspend.json("loads", "--all")] == [False, False, True]
    assert "already undone" in goodspend("undo", 3, code=1).err

    misnamed = goodspend(*corrected, "--set", "service=llms")
    assert "'llms' has no cost" in misnamed.err and "Did you mean 'llm'?" in misnamed.err


def test_one_bad_file_keeps_all_out_until_its_rows_are_skipped(home, goodspend, file, tmp_path):
    configure(home, 'timezone = "Europe/Berlin"')
    bad = file("bad.csv", TICKETS.replace("007", "8") + "=1+1;soon;Good;b@example.com\n")
    command = ("load", "outcomes", file("good.csv", TICKETS), bad, *MAPPING)
    refusal = goodspend(*command, "--bad-rows", tmp_path / "out.csv", code=1)
    assert "bad.csv, row 4: finished_at 'soon' is not a time" in refusal.err
    assert not home.warehouse_file.exists()
    [listed] = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert (listed["file"], listed["row"], listed["task_id"]) == ("bad.csv", "4", "'=1+1")
    assert "example.com" not in str(listed)

    loaded = goodspend(*command, "--skip-bad-rows", "--from", "2026-11-01", "--to", "2026-11-02")
    assert "bad rows skipped: 1" in loaded.err
    assert [(row["rows"], row["covers_from"], row["covers_to"]) for row in goodspend.json("loads")] == [
        (2, "2026-10-31T23:00:00Z", "2026-11-02T23:00:00Z")
    ] * 2


def test_wrong_usage_exits_2_and_refused_input_1(goodspend, file, tmp_path):
    tickets = file("a.csv", TICKETS)
    goodspend("load", "outcome", tickets, code=2)
    goodspend("load", "outcomes", tickets, "--map", "verdict", code=2)
    goodspend("load", "outcomes", tickets, "--bad-rows", tickets, code=2)
    goodspend("load", "outcomes", tickets, "--from", "2026-11-02", "--to", "2026-11-01", code=2)
    assert "No such file" in goodspend("load", "outcomes", tmp_path / "gone.csv", code=1).err
    assert "directory" in goodspend("load", "outcomes", tmp_path, code=1).err
    assert "no [imports.x]" in goodspend("load", "outcomes", tickets, "--import", "x", code=1).err


def test_a_piped_file_is_read_without_pandas():
    script = """
import sys, pathlib
from ingest.intake import read_file
from ingest.files.reading import rows_of
from models.core.settings import Settings
print(len(rows_of(read_file(pathlib.Path("/dev/stdin"), "outcomes", Settings()))), "pandas" in sys.modules)"""
    content = "service,finished_at,verdict\na,02.11.2026,pass\n"
    done = subprocess.run([sys.executable, "-c", script], input=content, capture_output=True, text=True)
    assert done.stdout == "1 False\n", done.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_editors_save_them(tmp_path, encoding):
    (tmp_path / "s.toml").write_bytes('[services.a]\r\nteam\xa0= "Café"\r\n'.encode(encoding))
    assert read_settings(tmp_path / "s.toml").services["a"].team == "Café"


def test_curly_quotes_in_settings_are_named(file):
    with pytest.raises(Refused, match=r"line 1.*straight quotes"):
        read_settings(file("s.toml", "currency = “EUR”"))
