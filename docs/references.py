"""Writes the reference pages from the code: `python -m docs.references`. A test fails if they are stale."""

import ast
import inspect
import json
import re
import tempfile
from collections import defaultdict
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
NOTICE = "<!-- Written by `make docs`. -->"


def commands() -> str:
    return _page(
        "Commands",
        "`goodspend COMMAND --help` explains each option. `--home DIR` and `--version` go before the command.",
        "- Results go to standard output, and notes to standard error. Exit code 1 means refused input or a failed "
        "check, and 2 wrong usage.\n"
        "- Commands that print rows take `--format table|csv|json`. In JSON, numbers are unrounded except on a "
        "statement, times are ISO 8601, and null is unknown.\n"
        "- *Dates* are `--from` and `--to`: days, both included. *Filters* are those, `--cluster`, `--team` and "
        "`--service`.",
        *_groups(typer.main.get_command(cli)),
    )


def _groups(root: Any) -> Iterator[str]:
    groups = {name: command for name, command in root.commands.items() if hasattr(command, "commands")}
    yield "## General"
    yield "\n".join(_entry(name, command) for name, command in root.commands.items() if name not in groups)
    for name, group in groups.items():
        yield f"## {name}"
        own = [_entry(name, group)] if group.invoke_without_command else []
        yield "\n".join([*own, *(_entry(f"{name} {child}", command) for child, command in group.commands.items())])


def _entry(name: str, command: Any) -> str:
    """The command with its arguments, the first paragraph of its help, and its options."""
    arguments, options = [], []
    for one in command.params:
        if one.param_type_name == "argument":
            word = (one.metavar or one.name).upper().strip("[]")
            arguments.append(word if one.required else f"[{word}]")
        elif not one.hidden:
            flag, _ = one.get_help_record(command.context_class(command))
            choices = "".join(re.findall(r"<(.*\|.*)>", flag))
            options.append(f"`{'/'.join([*one.opts, *one.secondary_opts])} {choices}".strip() + "`")
    text = ", ".join(option for option in options if option != "`--format table|csv|json`")
    text = text.replace("`--from`, `--to`, `--cluster`, `--team`, `--service`", "*filters*")
    text = text.replace("`--from`, `--to`", "*dates*")
    summary = " ".join(inspect.cleandoc(command.help or "").partition("\n\n")[0].split())
    return f"- **`{' '.join([name, *arguments])}`** {summary} {text}".strip()


def settings() -> str:
    return _page(
        "Settings",
        "`goodspend init` writes a commented `goodspend.toml` in the home folder. An edit applies from the next "
        "command or page view, and an unknown key is an error. Defaults are in brackets, or bold among choices.",
        *_tables(Settings, "", {}),
    )


def _tables(section: type[Section], title: str, explained: dict[str, str], about: str = "") -> Iterator[str]:
    """`explained` has the table in which each row first appeared, so that a later one can refer to it."""
    rows, children, repeated, docstrings = [], [], defaultdict(list), _field_docstrings(section)
    for name, field in section.model_fields.items():
        meaning = " ".join(docstrings.get(name, "").split())
        if child := _section_in(field.annotation):
            path = f"{title}.{name}".lstrip(".") + (".NAME" if get_origin(field.annotation) is dict else "")
            children.append(_tables(child, path, explained, meaning))
            continue
        default = "required" if field.is_required() else f"`{json.dumps(field.default)}`"
        default = "" if field.default in (None, [], {}, "") else f" ({default})"
        if choices := _choices(field.annotation):
            default = f" ({'/'.join(f'**`{one}`**' if one == field.default else f'`{one}`' for one in choices)})"
        row = f"- `{name}`{default}: {meaning}"
        if explained.setdefault(row, title) == title:
            rows.append(row)
        else:
            repeated[explained[row]].append(f"`{name}`")
    rows += [f"- {', '.join(names)}: As in `[{first}]`." for first, names in repeated.items()]
    heading = f"## `[{title}]`" if title else "## Top level"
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
            about = re.findall(
                r"^-- (?!publish:|needs:|reused by:|with the files of:|view$)(.*)",
                published_tables()[name].select,
                re.M,
            )
            columns = [
                f"`{row['column_name']}` {row['column_type'].lower()}".removesuffix(" varchar")
                for row in snapshot.select(f"describe {name}")
            ]
            sections.append(f"### {name}\n\n{' '.join(about)}\n\n{', '.join(columns)}")
    return introduction + "\n\n".join(sections) + "\n"


def _page(title: str, *parts: str) -> str:
    return "\n\n".join([f"# {title}", NOTICE, *parts]) + "\n"


PAGES = {"commands.md": commands, "settings.md": settings, "tables.md": tables}

if __name__ == "__main__":
    for file_name, write in PAGES.items():
        (FOLDER / file_name).write_text(write(), encoding="utf-8")
