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
from app.cli.output import FORMAT
from app.reports.parameters import FILTERS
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
        "Results go to standard output, and notes to standard error. Exit code 1 means refused input or a failed "
        "check, and 2 wrong usage. A shared option is explained where it first appears.",
        "- `--home DIR` and `--version` go before the command, and `--help` after it.\n"
        "- Commands that print rows take `--format table|csv|json`. In JSON, numbers are unrounded except on a "
        "statement, times are ISO 8601, and null is unknown.\n"
        "- *Dates* are `--from` and `--to`, as YYYY-MM-DD and inclusive. *Filters* add the repeatable `--cluster`, "
        "`--team` and `--service`.",
        *_groups(typer.main.get_command(cli)),
    )


def _groups(root: Any) -> Iterator[str]:
    groups = {name: command for name, command in root.commands.items() if hasattr(command, "commands")}
    sections = {"General": {name: command for name, command in root.commands.items() if name not in groups}}
    for name, group in groups.items():
        own = {name: group} if group.invoke_without_command else {}
        sections[name] = own | {f"{name} {child}": command for child, command in group.commands.items()}
    explained: set[tuple[str, str]] = set()
    for title, members in sections.items():
        yield f"## {title}"
        yield "\n".join(_entry(name, command, explained) for name, command in members.items())


def _entry(name: str, command: Any, explained: set[tuple[str, str]]) -> str:
    """The command's usage and help, then its options. One that is in `explained` is only named."""
    arguments, named, meanings = [], [], defaultdict(list)
    for one in command.params:
        if one.param_type_name == "argument":
            word = (one.metavar or one.name).upper().strip("[]")
            arguments.append(word if one.required else f"[{word}]")
            if one.help and not one.required:
                meanings[one.help].append(f"`{word}`")
        elif one.hidden or one.help == FORMAT.help:
            continue
        elif (_usage(one, command), one.help) in explained or _is_filter(one):
            named.append(f"`{one.opts[0]}`")
        else:
            explained.add((_usage(one, command), one.help))
            default = f" Default: {one.default}." if one.default and not one.is_flag else ""
            meanings[re.sub(r"(?<!\S)--[a-z-]*[a-z]", r"`\g<0>`", one.help) + default].append(_usage(one, command))
    shared = ", ".join(named).replace("`--from`, `--to`, `--cluster`, `--team`, `--service`", "*filters*")
    shared = shared.replace("`--from`, `--to`", "*dates*")
    summary = " ".join((command.help or "").split())
    head = f"- **`{' '.join([name, *arguments])}`** {summary} {shared and f'({shared})'}".strip()
    return "\n".join([head, *(f"  - {', '.join(options)}: {meaning}" for meaning, options in meanings.items())])


def _is_filter(option: Any) -> bool:
    """Or a narrowing option whose help only repeats its name."""
    flag = option.opts[0].removeprefix("--")
    return option.help in [f"Only this {flag}.", *(one.help for one in FILTERS.values())]


def _usage(option: Any, command: Any) -> str:
    flag, _ = option.get_help_record(command.context_class(command))
    value = option.metavar or "".join(re.findall(r"<(.*\|.*)>", flag)) or ("" if option.is_flag else "VALUE")
    return f"`{'/'.join([*option.opts, *option.secondary_opts])} {value}".strip() + "`"


def settings() -> str:
    return _page(
        "Settings",
        "`goodspend init` writes a commented `goodspend.toml` in the home folder. An edit applies from the next "
        "command or page view, and an unknown key is an error. Defaults are in brackets, or bold among choices.",
        *_tables(Settings, "", {}),
    )


def _tables(section: type[Section], title: str, explained: dict[str, str], about: str = "") -> Iterator[str]:
    """A key without a docstring shares the next one. `explained` has the table in which each row first appeared."""
    rows, keys, children, repeated, docstrings = [], [], [], defaultdict(list), _field_docstrings(section)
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
        keys.append(f"`{name}`{default}")
        if meaning:
            row, keys = f"- {', '.join(keys)}: {meaning}", []
            if explained.setdefault(row, title) == title:
                rows.append(row)
            else:
                repeated[explained[row]].append(f"`{name}`")
    if keys:
        raise ValueError(f"{section.__name__} needs a docstring for {keys}.")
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
            by_type = defaultdict(list)
            for row in snapshot.select(f"describe {name}"):
                by_type[re.sub(r"\(.*", "", row["column_type"].lower())].append(f"`{row['column_name']}`")
            columns = "; ".join(f"{kind} {', '.join(names)}" for kind, names in by_type.items())
            sections.append(f"### {name}\n\n{' '.join(about)}\n\n{columns}")
    return introduction + "\n\n".join(sections) + "\n"


def _page(title: str, *parts: str) -> str:
    return "\n\n".join([f"# {title}", NOTICE, *parts]) + "\n"


PAGES = {"commands.md": commands, "settings.md": settings, "tables.md": tables}

if __name__ == "__main__":
    for file_name, write in PAGES.items():
        (FOLDER / file_name).write_text(write(), encoding="utf-8")
