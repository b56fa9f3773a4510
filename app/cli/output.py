"""Results on standard output; notes on standard error."""

import re
import sys
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain, repeat
from typing import Annotated, Literal

from app.exports.plain import Rows, as_csv, as_json, iso
from app.reports.declaration import Result
from app.reports.parameters import Param

Format = Literal["table", "csv", "json"]
FORMAT = Param("The output format.", name="format")
OutputFormat = Annotated[Format, FORMAT]


def show(rows: Rows, output: Format, columns: Sequence[str] = (), if_empty: str = Result.if_empty) -> None:
    """`columns` narrows the table for people; CSV and JSON always carry every column."""
    if output != "table":
        sys.stdout.write(Result(rows, columns).export(output).decode())
    elif rows:
        _print_table(rows, columns or list(rows[0]))
    elif if_empty:
        note(if_empty)


def show_pages(pages: Iterator[Rows], output: Format) -> None:
    """Like `show`, for more rows than memory holds. A table repeats its header on every page."""
    first = next(pages, [])
    if output == "json" and first:
        for before, page in zip(chain("[", repeat(",")), chain([first], pages), strict=False):
            sys.stdout.write(before + as_json(page).removeprefix("[").removesuffix("\n]\n"))
        sys.stdout.write("\n]\n")
        return
    show(first, output)
    for page in pages:
        if output == "csv":
            sys.stdout.write(as_csv(page).removeprefix(as_csv([], list(page[0]))))
        else:
            show(page, output)


def note(*messages: object) -> None:
    for message in messages:
        print(message, file=sys.stderr)


def _print_table(rows: Rows, columns: Sequence[str]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        is_number = any(isinstance(row[column], int | float | Decimal) for row in rows)
        table.add_column(Text(column), justify="right" if is_number else "left", max_width=90, overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(row[column])) for column in columns))
    # As wide as it needs: a figure squeezed to fit the terminal could be misread.
    Console(width=10_000).print(table)


def _cell(value: object) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.2f}" if abs(value) >= 1 or value == 0 else format(Decimal(f"{value:#.3g}"), "f")
    if isinstance(value, int | Decimal):
        return f"{Decimal(value):,f}"
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    return iso(value) if isinstance(value, date) else re.sub(r"[\x00-\x1f\x7f]", " ", str(value))
