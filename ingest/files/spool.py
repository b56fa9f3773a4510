"""Copies the mapped cells of any table into one tidy CSV file, which DuckDB then reads."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import duckdb

from ingest.files import limits, unpack
from ingest.files.headers import Field
from ingest.files.rules import NUMERIC
from ingest.files.scratch import scratch_file
from ingest.files.table import Row, Table, as_text
from models.core.kinds import Kind
from models.core.names import some_of
from models.core.settings import name_key
from models.core.sql import Connection, literal

_TOTAL = re.compile(r"\b(sub-?)?totals?\b|\b(sum|summe|gesamt\w*|average)\b", re.I)
_FIGURE = re.compile(r"[\W\d]*([A-Za-z]{1,7}\W*)?\d[\W\d]*[A-Za-z]{0,7}|\W*")
_LONGEST = limits.STORED_CHARACTERS + 1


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


def spool(
    con: Connection, table: Table, fields: Sequence[Field], kind: Kind, unwanted: Mapping[int, Collection[str]]
) -> tuple[Path, dict[str, str], list[str]]:
    """The file, its columns, and notes on the rows that were left out: totals, and those with `unwanted` cells."""
    kinds = {field.position: field.column.type for field in fields if field.position is not None}
    times = [position for position, type_ in kinds.items() if type_ in ("time", "month", "day")]
    readers = cell_readers(fields)
    # Some programs drop a row's last empty cells, but a row that stops before its verdict is broken.
    needed = [[one.position for one in fields if one.name in need] for need in kind.needs]
    last_needed = max((min(at or 0 for at in some) for some in needed if some), default=0)
    totals: list[int] = []
    left_out = Counter({(at, word): 0 for at, words in unwanted.items() for word in words})

    def tidy() -> Iterator[list[object]]:
        for row in table.rows():
            cells = row.cells
            may_be_total = table.is_grid and not (times and str(cells[times[0]])[:1].isdigit())
            if may_be_total and _is_total(row, times):
                totals.append(row.number)
            elif unwanted and (
                found := [one for at in unwanted if (one := (at, name_key(_text(cells[at])))) in left_out]
            ):
                left_out[found[0]] += 1
            else:
                is_short = table.is_grid and cells[last_needed] is None
                fault = row.fault or ("it has fewer cells than the header; add the missing ones" if is_short else "")
                yield [row.number, fault, *[read(cells[at]) for at, read in readers]]

    columns = {"row": "bigint", "fault": "varchar"} | {f"c{position}": "varchar" for position in kinds}
    file = (times and not unwanted and _in_bulk(con, table, [*kinds], times[0])) or write_rows(tidy())
    notes = [f"rows left out as {table.headers[at]} is {word!r}: {rows:,}." for (at, word), rows in left_out.items()]
    if totals:
        notes.append(f"left out as totals: row {some_of(totals, 10)}.")
    return file, columns, notes


def _in_bulk(con: Connection, table: Table, positions: Sequence[int], time: int) -> Path | None:
    """The same bytes, which a load's digest is of, by DuckDB. None unless each line is one row with nothing to mend."""
    if not (lines := table.lines):
        return None
    lead, *later = (f"c{at}" for at in range(len(table.headers)) if any(table.headers[: at + 1]))
    label = f"coalesce(c{time}, concat_ws(' ', {', '.join([lead, *later])}))"
    is_ordinary = rf"""
        ({lead} between 'a' and 'zz' or {lead} between 'A' and 'ZZ' or regexp_matches({lead}, '^[\pL\d]'))
        and lower({lead}) not in ({", ".join(literal(header.lower()) for header in table.headers)})
        and coalesce({", ".join([*later, "null"])}) is not null
        and (c{time} between '0' and '99' or not regexp_matches({label}, {literal(_TOTAL.pattern)}, 'i'))
        and strlen(joined) < {_LONGEST} and not regexp_matches(joined, '["\p{{Cc}}\x{{feff}}]|\|\pZ|\pZ\|')"""
    joined = f"concat_ws('|', '', {', '.join(f'c{at}' for at in positions)}, '')"
    cells = ", ',', ".join(f"""if(contains(c{at}, ','), '"' || c{at} || '"', c{at})""" for at in positions)
    line = f"concat({lines.header_number} + row_number() over (), ',,', {cells})"
    rows = f"select if({is_ordinary}, {line}, error('not ordinary')) from (select *, {joined} as joined {lines.source})"
    file, as_lines = scratch_file(".csv"), "header false, quote '', new_line '\r\n', use_tmp_file false"
    with suppress(duckdb.Error):
        [(count,)] = con.execute(f"copy ({rows}) to {literal(file)} ({as_lines})").fetchall()
        if _last_line(lines.path) == lines.header_number + count:
            return file
    return None


def _last_line(path: Path) -> int:
    """The number of the last line that is not empty."""
    breaks, chunk = 0, b""
    for chunk in unpack.chunks(path.open("rb")):
        breaks += chunk.count(b"\n")
    return breaks - chunk[len(chunk.rstrip(b"\r\n")) :].count(b"\n") + 1


def cell_readers(fields: Sequence[Field]) -> list[tuple[int, Callable[[object], str]]]:
    """For each column that is read, its position and what turns its cells into text."""
    types = {field.position: field.column.type for field in fields if field.position is not None}
    return [(at, _number if type_ in NUMERIC else _text) for at, type_ in types.items()]


def ends_in_total(content: Path) -> bool:
    with content.open("rb") as file:
        file.seek(max(file.seek(0, 2) - 4096, 0))
        last_lines = file.read().decode(errors="ignore").strip().splitlines()[-3:]
    return any(_TOTAL.match(line.lstrip('",;|\t ').removeprefix("Grand ")) for line in last_lines)


def _text(value: object) -> str:
    text = (value.strip() if type(value) is str else as_text(value))[:_LONGEST]
    return text[2:-1] if text[:2] == '="' and text[-1] == '"' else text  # how Excel is told to keep 007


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
