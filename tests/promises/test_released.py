"""What a release offered is still offered. `format_1.json` lists the names that the first release printed."""

import csv
import json
import shlex
from importlib.metadata import version
from pathlib import Path

import pytest
import typer

from app.cli.main import cli
from models.core.kinds import KINDS
from models.core.settings import Settings
from tests.support.cli import Goodspend
from tests.support.demo import copy_of_demo

RELEASED = json.loads(Path(__file__).with_name("format_1.json").read_text(encoding="utf-8"))


def test_every_command_keeps_its_flags():
    for path, flags in RELEASED["flags"].items():
        command = typer.main.get_command(cli)
        for name in path.split()[1:]:
            command = command.commands[name]
        assert set(flags) <= {flag for one in command.params for flag in one.opts + one.secondary_opts}, path


def test_version_prints_the_installed_one(goodspend):
    assert goodspend("--version").out == f"goodspend {version('goodspend')}\n"


def test_every_setting_keeps_its_name_and_choices():
    schema = Settings.model_json_schema()

    def names(part, path):
        part = schema["$defs"][part["$ref"].rpartition("/")[2]] if "$ref" in part else part
        yield from (f"{path}={choice}" for choice in part.get("enum", []))
        for name, inner in part.get("properties", {}).items():
            yield from (full := f"{path}.{name}".lstrip("."), *names(inner, full))
        for inner in [*part.get("anyOf", []), part.get("additionalProperties"), part.get("items")]:
            if isinstance(inner, dict):
                yield from names(inner, path)

    released = {f"{section}.{key}".lstrip(".") for section, keys in RELEASED["settings"].items() for key in keys}
    assert released - set(names(schema, "")) == set()


def test_every_kind_keeps_its_columns():
    for kind, columns in RELEASED["inputs"].items():
        assert set(columns) <= {column.name for column in KINDS[kind].columns}, kind


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    goodspend = Goodspend(copy_of_demo(tmp_path_factory, tmp_path_factory.mktemp("released") / "home"))
    goodspend("close", "2026-11")
    return goodspend


@pytest.mark.parametrize("command", RELEASED["outputs"])
def test_every_output_keeps_its_columns_and_any_documented_order(demo, command):
    heading = next(csv.reader(demo(*shlex.split(command), "--format", "csv").out.splitlines()))
    if command == "chargeback 2026-12":
        heading.remove("hosted_api")  # an open statement has a column for each family, before its adjustment
        heading.remove("tariff")  # and this one in a month that has a tariff
    released = RELEASED["outputs"][command]
    assert set(released) <= set(heading)
    if command.startswith(("chargeback", "query")):
        assert heading[: len(released)] == released
