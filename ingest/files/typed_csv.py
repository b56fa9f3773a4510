"""Types a huge CSV's times and numbers as it is split. Arrow does so, since DuckDB would guess at odd ones."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ingest.files.table import Row, Typed
from models.core.sql import Connection

HUGE_BYTES = 20_000_000
"""Below this, importing Arrow takes longer than it saves."""
_CLOCK = r"20\d\d-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,6})?"
_SPELLINGS = {
    "time": {"timestamp": _CLOCK, "timestamptz": rf"{_CLOCK}(Z|[+-]\d\d:?\d\d)"},
    "integer": {"bigint": r"\d+"},
    "number": {"double": r"-?\d+(\.\d+)?([eE][+-]?\d+)?"},
}


def typed_csv(
    con: Connection, path: Path, separator: str, first_rows: Iterable[Row], wanted: Mapping[int, str]
) -> Typed | None:
    """`first_rows` begin with the header. A column that is plain in them is taken to be plain throughout."""
    if path.stat().st_size < HUGE_BYTES or not _is_simple(path):
        return None
    header, *top = first_rows
    types = {
        at: sql_type
        for at, our_type in wanted.items()
        for sql_type, spelling in _SPELLINGS.get(our_type, {}).items()
        if (cells := [str(cell) for row in top for cell in row.cells[at : at + 1] if cell])
        and all(re.fullmatch(spelling, cell) for cell in cells)
    }
    if not types:
        return None

    import pyarrow as pa
    from pyarrow import csv

    arrow_types = {
        "timestamp": pa.timestamp("us"),
        "timestamptz": pa.timestamp("us", "UTC"),
        "bigint": pa.int64(),
        "double": pa.float64(),
    }
    names = [f"c{at}" for at in range(len(header.cells))]
    columns = {names[at]: arrow_types[types[at]] if at in types else pa.string() for at in wanted}
    try:
        reader = csv.open_csv(
            pa.input_stream(path, compression=None),
            csv.ReadOptions(use_threads=False, skip_rows=header.number, column_names=names),
            csv.ParseOptions(delimiter=separator, quote_char=False),
            csv.ConvertOptions(
                column_types=columns, include_columns=[*columns], null_values=[""], strings_can_be_null=True
            ),
        )
    except pa.ArrowInvalid:
        return None
    con.register("typed_rows", _Stream(reader))
    return Typed("from typed_rows", types)


class _Stream:
    """DuckDB would scan Arrow's own reader through a dataset, which reads ahead without limit."""

    def __init__(self, reader: Any) -> None:
        self.__arrow_c_stream__, self.__arrow_c_schema__ = reader.__arrow_c_stream__, reader.schema.__arrow_c_schema__


def _is_simple(path: Path) -> bool:
    """No quotes and one kind of line end, since Arrow passes over faults in both."""
    with path.open("rb") as file:
        has_returns = file.readline(1 << 20).endswith(b"\r\n")
        while block := file.read(1 << 16) + file.readline(1 << 20):
            is_mixed = block.count(b"\r") != block.count(b"\n") if has_returns else b"\r" in block
            if is_mixed or b'"' in block:
                return False
    return True
