"""Finds the table among the titles, empty rows and repeated headers of a sheet or a CSV file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat

from ingest.files import limits
from ingest.files.numbers import is_unit
from ingest.files.table import Row, as_text, header_key
from models.core.errors import Refused
from models.core.kinds import KINDS

TOP_ROWS = 100
_OUR_NAMES = {header_key(column.name) for kind in KINDS.values() for column in kind.columns}
_NOT_A_NAME = re.compile(r"[\W\d]*$|\d{1,4}[-/.]\d")
_RULE = re.compile(r"[-=:+|` ]*")
_FOOTNOTE = re.compile(r"[^\W\d]: |\S \S+ \S|\d (rows?|records?)\b|^(confidential|end)\b", re.I)


def header_among(top: Sequence[Row], expected: Iterable[str]) -> tuple[Row | None, tuple[int, int]]:
    """The row that is most like a header, and its score: the names that we know, then all its names."""
    known = _OUR_NAMES | {header_key(name) for name in expected}
    filled = [
        (row, cells) for row in top if (cells := [t for one in row.cells[: limits.COLUMNS + 1] if (t := as_text(one))])
    ]
    widths = sorted(len(cells) for _, cells in filled)
    best, best_score = None, (0, 0)
    for row, cells in filled:
        names = {header_key(cell) for cell in cells if len(cell) < 200 and not _NOT_A_NAME.match(cell)}
        recognised = len(names & known)
        is_wide = len(cells) >= widths[len(widths) // 2] and len(names) > len(cells) / 2
        # One known word may be chance: a title's `Team:`, or a cell that says `service`.
        score = (recognised if recognised > 1 else int(is_wide and len(cells) > 1), len(names))
        if names and (score[0] > best_score[0] or (score[0] == 0 == best_score[0] and score > best_score)):
            best, best_score = row, score
        if best_score[0] and any(_NOT_A_NAME.match(cell) for cell in cells) and is_wide and row is not best:
            break  # the data has begun
    return best and _with_units(best, top), best_score


def headers_of(header: Row) -> list[str]:
    names = [" ".join(as_text(cell).replace("\ufeff", "").split()) for cell in header.cells]
    while names and not names[-1]:
        names.pop()
    return names


def body(rows: Iterable[Row], header: Row, name: str) -> Iterator[Row]:
    """The rows below the header that hold data, each as wide as the header."""
    headers = headers_of(header)
    width = len(headers)
    lead = next(position for position, one in enumerate(headers) if one)
    spellings = {spelled for one in headers if one for spelled in (one, one.lower(), one.upper())}
    footnotes: list[Row] = []
    for row in rows:
        if row.number <= header.number:
            continue
        cells = row.cells
        first = as_text(cells[lead]).lstrip("\ufeff") if len(cells) > lead else ""
        is_ordinary = len(cells) == width and first[:1].isalnum() and any(cells[lead + 1 :])
        if first in spellings or not is_ordinary:
            if (fitted := _at_header_width(row, headers, name)) is None:
                continue
            row, filled = fitted, [text for cell in cells if (text := as_text(cell))]
            if len(filled) == 1 < width and _FOOTNOTE.search(filled[0][:200]):
                footnotes.append(row)
                continue
        if footnotes:  # more data follows, so they were rows after all
            yield from footnotes
            footnotes.clear()
        yield row


def _at_header_width(row: Row, headers: list[str], name: str) -> Row | None:
    """The row at the header's width; None for an empty row, a rule, a comment or the header again."""
    texts, width = [as_text(cell) for cell in row.cells], len(headers)
    filled = [text for text in texts if text]
    if all(_RULE.fullmatch(text) for text in filled):
        return None
    if len(filled) < width and filled[0].startswith(("# ", "// ")):
        return None
    fault = row.fault
    if not _NOT_A_NAME.match(filled[0]) and len(filled) == sum(map(bool, headers)):
        names, own = [header_key(one) for one in headers if one], [header_key(text[:200]) for text in filled]
        if own == names:
            return None
        if sorted(own) == sorted(names):
            raise Refused(f"{name}, row {row.number}: the column order changes here. Split the file.")
    if any(texts[width:]):
        fault = f"it has {len(texts)} cells and the header {width}; quote the cells that hold the separator"
    return Row(row.number, [*row.cells[:width], *[None] * (width - len(texts))], fault)


def _with_units(header: Row, top: Sequence[Row]) -> Row:
    """A row of units right below the header becomes part of it: `latency (s)`."""
    below = next((row for row in top if row.number == header.number + 1), Row(0, []))
    units = [as_text(cell).strip("-–") for cell in below.cells]  # a dash says that a column has none
    if not any(units) or not all(is_unit(unit) for unit in units if unit):
        return header
    pairs = zip(header.cells, chain(units, repeat("")), strict=False)
    return Row(below.number, [f"{name} ({unit.strip('()[]')})" if unit else name for name, unit in pairs])
