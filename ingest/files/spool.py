"""Hands the mapped cells of a table's rows to DuckDB as text."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from ingest.files import limits
from ingest.files.headers import Field
from ingest.files.rules import NUMERIC
from ingest.files.scratch import scratch_file
from ingest.files.table import Row, Table, as_text
from models.core.kinds import Kind
from models.core.names import some_of
from models.core.settings import name_key
from models.core.sql import literal

_TOTAL = re.compile(r"\b(sub-?)?totals?\b|\b(sum|summe|gesamt\w*|average)\b", re.I)
_FIGURE = re.compile(r"[\W\d]*([A-Za-z]{1,7}\W*)?\d[\W\d]*[A-Za-z]{0,7}|\W*")
_MAX_LENGTH = limits.STORED_CHARACTERS + 1


class Spool(NamedTuple):
    columns: dict[str, str]
    """The types of a row's number, its fault, and its cells `c0`, `c1`..."""
    rows: Iterator[list[object]]
    notes: list[str]
    """Complete once the rows have been read."""


def write_rows(rows: Iterable[Sequence[object]]) -> Path:
    path = scratch_file(".csv")
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read_rows(path: Path, columns: dict[str, str]) -> str:
    types = ", ".join(f"{name}: '{type_}'" for name, type_ in columns.items())
    return (
        f"read_csv({literal(path)}, auto_detect = false, header = false, delim = ',', quote = '\"', "
        f"escape = '\"', new_line = '\\r\\n', columns = {{{types}}}, hive_partitioning = false)"
    )


def spool(table: Table, fields: Sequence[Field], kind: Kind, excluded: Mapping[int, Collection[str]]) -> Spool:
    """Leaves out totals, and the rows with an `excluded` cell."""
    kinds = {field.position: field.column.type for field in fields if field.position is not None}
    times = [position for position, type_ in kinds.items() if type_ in ("time", "month", "day")]
    readers = [(at, _number if type_ in NUMERIC else _text) for at, type_ in kinds.items()]
    # Some programs drop a row's last empty cells, but a row that stops before its verdict is broken.
    needed = [[one.position for one in fields if one.name in need] for need in kind.needs]
    last_needed = max((min(at or 0 for at in some) for some in needed if some), default=0)
    totals: list[int] = []
    left_out = Counter({(at, word): 0 for at, words in excluded.items() for word in words})
    notes: list[str] = []

    def kept_rows() -> Iterator[list[object]]:
        for row in table.rows():
            cells = row.cells
            may_be_total = table.is_grid and not (times and str(cells[times[0]])[:1].isdigit())
            if may_be_total and _is_total(row, times):
                totals.append(row.number)
            elif excluded and (
                found := [one for at in excluded if (one := (at, name_key(_text(cells[at])))) in left_out]
            ):
                left_out[found[0]] += 1
            else:
                is_short = table.is_grid and cells[last_needed] is None
                fault = row.fault or ("it has fewer cells than the header; add the missing ones" if is_short else "")
                yield [row.number, fault, *[read(cells[at]) for at, read in readers]]
        notes.extend(f"rows left out as {table.headers[at]} is {word!r}: {n:,}." for (at, word), n in left_out.items())
        if totals:
            notes.append(f"left out as totals: row {some_of(totals, 10)}.")

    return Spool({"row": "bigint", "fault": "varchar"} | {f"c{at}": "varchar" for at in kinds}, kept_rows(), notes)


def _text(value: object) -> str:
    text = (value.strip() if type(value) is str else as_text(value))[:_MAX_LENGTH]
    return text[2:-1] if text[:2] == '="' and text[-1] == '"' else text  # how Excel is chosen to keep 007


def _number(value: object) -> str:
    text = _text(value)
    # A fourth decimal shows that the point of a typed 1.234 is not a thousands separator.
    return f"{text}0" if isinstance(value, float | Decimal) and text[-4:-3] == "." else text


def _is_total(row: Row, times: Sequence[int]) -> bool:
    """It is labelled as one, has no time, and holds nothing else but figures."""
    texts = [as_text(cell) for cell in row.cells]
    label = next((at for at, text in enumerate(texts) if text and not text[0].isdigit()), None)
    if label is None or not _TOTAL.search(texts[label]) or any(texts[at] for at in times if at != label):
        return False
    return all(_FIGURE.fullmatch(text[:100]) for at, text in enumerate(texts) if at != label)
