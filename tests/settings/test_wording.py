"""No message that can reach a page asks for a command or a flag."""

import ast
import re
from pathlib import Path

import pytest

from app.dashboard.kit.wording import for_a_page

ROOT = Path(__file__).parents[2]
NEVER_ON_A_PAGE = ("launch.py", "starter.py", "wording.py", "analysis.py", "operations/spark/")
OF_OTHER_PROGRAMS = {
    "--data-binary",
    "--enable-metrics",
    "--metrics",
    "--no-cache",
    "--no-log-samples",
    "--save-result",
}


def texts_of(node):
    """Each string but the docstrings, with an X for whatever is filled in."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from texts_of(child)


def messages():
    for file in (file for folder in ("models", "ingest", "app/dashboard") for file in (ROOT / folder).rglob("*")):
        if file.suffix == ".py" and not any(name in file.as_posix() for name in NEVER_ON_A_PAGE):
            yield from texts_of(ast.parse(file.read_text()))
        elif file.suffix == ".sql":
            code = re.sub(r"(?m)^\s*--.*", "", file.read_text())
            yield from (text.replace("''", "'") for text in re.findall(r"'((?:[^'\n]|'')*)'", code))


def test_no_message_keeps_a_command_or_a_flag():
    def asked_for(text):
        return set(re.findall(r"\bgoodspend [a-z]+|(?<![\w(-])--[a-z][a-z-]+", text)) - OF_OTHER_PROGRAMS

    asking = [text for text in messages() if asked_for(text)]
    assert len(asking) > 50
    assert not [text for text in asking if asked_for(for_a_page(text))]


@pytest.mark.parametrize(
    ("message", "on_a_page"),
    [
        (
            "Run `goodspend pull --from 2026-11-02 --to 2026-11-03` while OpenCost still has those hours.",
            "Pull 2026-11-02 to 2026-11-03 under Settings, Sources while OpenCost still has those hours.",
        ),
        (
            "service is empty; fill it in, or pass --set service=VALUE",
            "service is empty; fill it in, or give one service for every row",
        ),
        ("There is no load 7. `goodspend loads` lists them.", "There is no load 7."),
        ("Save it as CSV, or name its encoding with --encoding.", "Save it as CSV."),
        ("Map the model under [models].", "Map the model under Settings, Models."),
        ("Choose with `idle` under `[policy]`.", "Choose with `idle` under Settings, Policies."),
        ("SGLang needs --enable-metrics. team--to [a]", "SGLang needs --enable-metrics. team--to [a]"),
    ],
)
def test_advice_names_a_place_or_is_left_out(message, on_a_page):
    assert for_a_page(message) == on_a_page
