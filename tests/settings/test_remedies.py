"""A message names a command or a flag only as a typed remedy, which each surface words for itself."""

import ast
import pickle
import re
from pathlib import Path

import pytest

from app.api.reports import for_route
from app.dashboard.kit.remedies import for_page
from models.core.errors import Command, Flag, Message, Refused, Setting

ROOT = Path(__file__).parents[2]
NEVER_ON_A_PAGE = (
    *("launch.py", "starter.py", "errors.py", "analysis.py", "backup.py", "unbalanced_clusters.sql"),
    *("operations/spark/", "operations/api/publishing.py"),
)
OF_OTHER_PROGRAMS = {
    "--data-binary",
    "--enable-metrics",
    "--metrics",
    "--no-cache",
    "--no-log-samples",
    "--save-result",
}


def texts_of(node):
    """Each string but docstrings, log lines and remedies' names, with an X for whatever is filled in."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("Command", "Flag", "log.info"):
        yield from (text for argument in node.args[1:] for text in texts_of(argument))
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from texts_of(child)


def files():
    found = (file for folder in ("models", "ingest", "app/dashboard") for file in (ROOT / folder).rglob("*"))
    return [file for file in found if not any(name in file.as_posix() for name in NEVER_ON_A_PAGE)]


def messages(file):
    if file.suffix == ".py":
        yield from texts_of(ast.parse(file.read_text()))
    elif file.suffix == ".sql":
        code = re.sub(r"(?m)^\s*--.*|'[^'\n]*'(?=[^'\n]* as (command|flag)\b)", "", file.read_text())
        yield from re.findall(r"'((?:[^'\n]|'')*)'", code)


def test_no_plain_text_names_a_command_or_a_flag():
    def named(text):
        return set(re.findall(r"\bgoodspend [a-z]+|(?<![\w(-])--[a-z][a-z-]+", text)) - OF_OTHER_PROGRAMS

    texts = [(file.name, text) for file in files() for text in messages(file)]
    assert sum("<how>" in text for _, text in texts) > 50
    assert not [(name, text) for name, text in texts if named(text) and " " in text and text[:2] != "--"]


def test_no_plain_text_says_where_a_setting_is_made():
    """A bad row's reason is a cell of a CSV file, and `[limits]` is only in the settings file."""
    place = r"\b[Uu]nder (\[(?!limits)|Settings, )"
    shared = [
        file for file in files() if "app/dashboard" not in file.as_posix() and "core/settings" not in file.as_posix()
    ]
    assert not [(file.name, text) for file in shared for text in messages(file) if re.search(place, text)]


def test_a_finding_has_a_place_for_its_remedy_exactly_if_it_names_one():
    for file in (ROOT / "models/reports/findings").rglob("*.sql"):
        assert ("<how>" in file.read_text()) == bool(re.search(r" as (command|flag|setting)\b", file.read_text())), file


@pytest.mark.parametrize(
    ("kind", "name", "command", "page", "route"),
    [
        (Command, "pull --to 2026-11-03", "with `goodspend pull --to 2026-11-03`", "under Settings, Sources", None),
        (Command, "plan recommend", "with `goodspend plan recommend`", "on Plan", "with GET /api/v1/recommendations"),
        (Command, "rebuild", "with `goodspend rebuild`", "on the command line", None),
        (Flag, "set service=NAME", "with --set service=NAME", "in the upload form", ""),
        (Flag, "bad-rows FILE", "with --bad-rows FILE", "", ""),
        (Setting, 'services."a b"', 'under [services."a b"]', "under Settings, Services", None),
        (Setting, "sources.NAME", "under [sources.NAME]", "under Settings, Sources", None),
        (Setting, "hosts", "under [hosts]", "under [hosts] in the settings file", None),
    ],
)
def test_each_surface_words_the_remedy_and_keeps_the_cause(kind, name, command, page, route):
    cause = "The team `goodspend pull` --force under [models] <how> is unknown."  # a user's text stays as it is
    error = Refused(cause, kind(name, "Fix it <how>."))
    cached = pickle.loads(pickle.dumps(Message(error)))
    expected = [
        f"{cause} Fix it {how}." if how else cause for how in (command, page, command if route is None else route)
    ]
    assert [str(error), for_page(cached), for_route(error)] == expected
