"""Writes the reference pages from the code: `python -m docs.references`. A test fails if they are stale."""

import ast
import inspect
import json
import re
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import typer

from app.cli.main import cli
from models.core.home import Home
from models.core.settings import Settings
from models.core.settings.base import Section
from models.ledger.steps import published_tables
from models.operations.current import open_snapshot
from models.published.analysis import DOCUMENTED

FOLDER = Path(__file__).parent
NOTICE = "<!-- Written by `make docs`. Edit the code, not this page. -->"


def commands() -> str:
    return _page(
        "Commands",
        "Results go to standard output, progress and warnings to standard error. Exit code 0 is success, "
        "1 refused input or a failed check, 2 wrong usage. `--from` and `--to` are days, both included. "
        "In JSON, numbers are unrounded except on a statement, times are ISO 8601, and null is unknown. "
        "An option that several commands share is explained where it first appears.",
        *_helps(typer.main.get_command(cli), "goodspend", None, set()),
    )


def _helps(command: Any, name: str, parent: Any, explained: set[tuple[str, str]]) -> Iterator[str]:
    context = command.context_class(command, info_name=name, parent=parent)
    records = [record for one in command.params if (record := one.get_help_record(context))]
    usage = [piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
    lines = [f"- `{flag}` {meaning}".strip() for flag, meaning in records if (flag, meaning) not in explained]
    if shared := [f"`{flag.split()[0]}`" for flag, meaning in records if (flag, meaning) in explained and "--" in flag]:
        lines.append(f"- {', '.join(shared)}")
    explained.update(records)
    children = getattr(command, "commands", {})
    yield f"## {' '.join([context.command_path, *([] if children else usage)])}"
    yield from filter(None, [inspect.cleandoc(command.help or ""), "\n".join(lines)])
    for child_name, child in children.items():
        yield from _helps(child, child_name, context, explained)


def settings() -> str:
    return _page(
        "Settings",
        "`goodspend.toml` lies in the home folder, and `goodspend init` writes a commented one. Every setting "
        "is optional, an unknown one is an error, and the next command or page view after an edit sees its effect. "
        "Defaults are in brackets.",
        *_tables(Settings, ""),
    )


def _tables(section: type[Section], title: str, about: str = "") -> Iterator[str]:
    rows, children, docstrings = [], [], _field_docstrings(section)
    for name, field in section.model_fields.items():
        meaning = " ".join(docstrings.get(name, "").split())
        if child := _section_in(field.annotation):
            path = f"{title}.{name}".lstrip(".") + (".NAME" if get_origin(field.annotation) is dict else "")
            children.append(_tables(child, path, meaning))
            continue
        default = "required" if field.is_required() else f"`{json.dumps(field.default)}`"
        default = "" if field.default in (None, [], {}, "") else f" ({default})"
        if choices := _choices(field.annotation):
            meaning += f" One of {', '.join(f'`{choice}`' for choice in choices)}."
        rows.append(f"- `{name}`{default}: {meaning}")
    heading = f"## `[{title}]`" if title else "## At the top"
    yield "\n\n".join(filter(None, [heading, about, "\n".join(rows)]))
    for child_tables in children:
        yield from child_tables


def _field_docstrings(section: type[Section]) -> dict[str, str]:
    """Read here, since pydantic would parse the source for them at the start of every command."""
    return {
        field.target.id: below.value.value
        for base in reversed(section.mro())
        if issubclass(base, Section)
        for field, below in pairwise(ast.parse(inspect.getsource(base)).body[0].body)
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr)
    }


def _section_in(annotation: Any) -> type[Section] | None:
    if isinstance(annotation, type) and issubclass(annotation, Section):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)


def _choices(annotation: Any) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return next(filter(None, map(_choices, get_args(annotation))), ())


def tables() -> str:
    """The page's own text, then a section a table."""
    introduction = (FOLDER / "tables.md").read_text(encoding="utf-8").partition("<!--")[0]
    sections = ["<!-- The rest is written by `make docs`. -->"]
    with tempfile.TemporaryDirectory() as folder:
        snapshot = open_snapshot(Home(Path(folder)))
        for name in DOCUMENTED:
            about = re.findall(r"^-- (?!publish:|view$)(.*)", published_tables()[name].select, re.M)
            columns = [
                f"`{row['column_name']}` {row['column_type'].lower()}" for row in snapshot.select(f"describe {name}")
            ]
            sections.append(f"### {name}\n\n{' '.join(about)}\n\n{', '.join(columns)}")
    return introduction + "\n\n".join(sections) + "\n"


def _page(title: str, *parts: str) -> str:
    return "\n\n".join([f"# {title}", NOTICE, *parts]) + "\n"


PAGES = {"commands.md": commands, "settings.md": settings, "tables.md": tables}

if __name__ == "__main__":
    for file_name, write in PAGES.items():
        (FOLDER / file_name).write_text(write(), encoding="utf-8")
