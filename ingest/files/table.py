"""A table of any format: its headers, and its rows with their places in the file."""

import glob
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from models.core.sql import literal


class Row(NamedTuple):
    number: int
    cells: Sequence[object]
    """One for each header. In a grid, those that a short row lacks are None."""
    fault: str = ""


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Callable[[], Iterator[Row]]
    scan: Callable[[Iterable[int]], str | None] = lambda _positions: None
    """SQL that reads the columns at these positions straight from the file, as text `c0`, `c1`..., if DuckDB can."""
    hints_at_decimal_comma: bool = False
    is_grid: bool = False
    """A sheet or CSV file, which may have totals among its rows."""
    notes: Sequence[str] = ()
    place: str = "row"
    """What a row's number counts."""
    sheet: str | None = None


@lru_cache(maxsize=10_000)
def normalised(header: str) -> str:
    """`Solved at`, `solvedAt` and `SOLVED-AT` are all `solved_at`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header))
    return "_".join(re.findall(r"[^\W_]+", spaced.casefold()))


@lru_cache(maxsize=10_000)
def header_key(header: str) -> str:
    """The form in which headers are compared."""
    return normalised(header).replace("_", "")


def path_literal(path: Path) -> str:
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
