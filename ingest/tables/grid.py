"""Finds the table among the titles, empty rows and repeated headers of a sheet or a CSV file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from ingest.tables.table import Row, as_text, squashed
from models.kinds import KINDS

TOP_ROWS = 100
_NOT_A_NAME = re.compile(r"[\W\d]*$|\d{1,4}[-/.]\d")
_RULE = re.compile(r"[-=:+| ]*")


@cache
def _our_names() -> frozenset[str]:
    return frozenset(squashed(column.name) for kind in KINDS.values() for column in kind.columns)


def header_among(top: Sequence[Row], expected: Iterable[str]) -> tuple[Row | None, tuple[int, int]]:
    """The row that is most like a header, and its merit: the names that we know, then all its names."""
    known = _our_names() | {squashed(name) for name in expected}
    filled = [(row, cells) for row in top if (cells := [t for one in row.cells if (t := as_text(one))])]
    widths = sorted(len(cells) for _, cells in filled)
    best, best_merit = None, (0, 0)
    for row, cells in filled:
        names = {squashed(cell) for cell in cells if len(cell) < 200 and not _NOT_A_NAME.match(cell)}
        recognised = len(names & known)
        is_wide = len(cells) >= widths[len(widths) // 2] and len(names) > len(cells) / 2
        # One known word may be chance: a title's `Team:`, or a cell that says `service`.
        merit = (recognised if recognised > 1 else int(is_wide and len(cells) > 1), len(names))
        if names and (merit[0] > best_merit[0] or (merit[0] == 0 == best_merit[0] and merit > best_merit)):
            best, best_merit = row, merit
        if best_merit[0] and any(_NOT_A_NAME.match(cell) for cell in cells) and is_wide and row is not best:
            break  # the data has begun
    return best, best_merit


def headers_of(header: Row) -> list[str]:
    names = [" ".join(as_text(cell).replace("\ufeff", "").split()) for cell in header.cells]
    while names and not names[-1]:
        names.pop()
    return names


def body(rows: Iterable[Row], header: Row) -> Iterator[Row]:
    """The rows below the header that hold data, each as wide as the header."""
    headers = headers_of(header)
    width, names = len(headers), {squashed(name) for name in headers if name}
    telling = next(position for position, name in enumerate(headers) if name)
    spellings = {spelled for name in headers if name for spelled in (name, name.lower(), name.upper())}
    notes: list[Row] = []
    for row in rows:
        if row.number <= header.number:
            continue
        cells = row.cells
        first = as_text(cells[telling]).lstrip("\ufeff") if len(cells) > telling else ""
        is_full = len(cells) == width > 1 and cells[-1] not in ("", None)
        if not (is_full and first[:1].isalnum()) or first in spellings:
            texts = [as_text(cell) for cell in cells]
            filled = [text for text in texts if text]
            if all(_RULE.fullmatch(text) for text in filled):
                continue
            if first in spellings and {squashed(text) for text in filled} == names:
                if [squashed(text) for text in texts[:width]] != [squashed(name) for name in headers]:
                    yield Row(row.number, [""] * width, "the columns change order here; split the file")
                continue
            if len(filled) == 1 < width and filled[0].startswith(("# ", "//")):
                continue
            if any(texts[width:]):
                fault = (
                    f"it has {len(texts)} cells, and the header {width}; quote cells that hold the separator"
                )
                row = row._replace(fault=row.fault or fault)
            row = row._replace(cells=[*cells[:width], *[""] * (width - len(cells))])
            if len(filled) == 1 < width and re.search(r"[^\W\d]{3}\W* \S|\d rows", filled[0]):
                notes.append(row)  # a footnote, unless more data follows
                continue
        if notes:
            yield from notes
            notes.clear()
        yield row
