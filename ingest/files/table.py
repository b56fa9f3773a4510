"""A table of any format: its headers, and its rows with their places in the file."""

import glob
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from models.core.sql import Connection, literal


class Row(NamedTuple):
    number: int
    cells: Sequence[object]
    """One for each header. In a grid, those that a short row lacks are None."""
    fault: str = ""


class Lines(NamedTuple):
    """The lines below a text file's header, as DuckDB reads them."""

    path: Path
    source: str
    header_number: int


class Typed(NamedTuple):
    select: str
    types: Mapping[int, str]
    """By position, the columns that are not text: `timestamp`, `timestamptz`, `bigint` or `double`."""


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Callable[[], Iterator[Row]]
    direct: Callable[[Iterable[int]], str | None] = lambda _positions: None
    """SQL by which DuckDB reads the columns at these positions by itself, as `c0`, `c1`..., if it can."""
    hints_at_decimal_comma: bool = False
    is_grid: bool = False
    """Laid out for people, so there may be totals among the rows."""
    notes: Sequence[str] = ()
    place: str = "row"
    """What a row's number counts."""
    typed: Callable[[Connection, Mapping[int, str]], Typed | None] = lambda _con, _wanted: None
    """Like `direct`, given our type for each position, where times and numbers need not pass through text."""
    lines: Lines | None = None


@lru_cache(maxsize=10_000)
def normalised(header: str) -> str:
    """`Solved at`, `solvedAt` and `SOLVED-AT` are all `solved_at`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header))
    return "_".join(re.findall(r"[^\W_]+", spaced.casefold()))


def squashed(header: str) -> str:
    """The form in which headers are compared."""
    return normalised(header).replace("_", "")


def exactly(path: Path) -> str:
    """SQL for this one file, though its name may hold what DuckDB takes for wildcards."""
    return literal(glob.escape(str(path.absolute())))


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return str(int(value)) if value.is_integer() and abs(value) < 2**53 else repr(float(value))
        case Decimal():
            return f"{value:f}" if abs(value.adjusted()) < 100 else str(value)
        case date() | time():
            return value.isoformat()
        case timedelta():
            return f"{value.total_seconds():f} s"
        case dict() | list():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
