"""Workbooks: xlsx, and xls and ods, which calamine reads too."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ingest.files import grid, limits, unpack
from ingest.files.questions import AmbiguousFile, Question
from ingest.files.table import Row, Table
from models.core.errors import Flag, Refused
from models.core.names import some_of


def sheet_table(path: Path, name: str, expected: Iterable[str], wanted: str | None) -> Table | None:
    errors = _check_size_and_find_errors(path, name)
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = {title: book.get_sheet_by_name(title) for title in _titles(book, name, wanted)}
    except CalamineError as error:
        raise Refused(
            f"{name} cannot be read as a workbook ({error}). Save it again as xlsx, without a password."
        ) from None
    found = {
        title: grid.header_among(list(islice(_rows(sheet), grid.TOP_ROWS)), expected) for title, sheet in sheets.items()
    }
    most = max((score[0] for _, score in found.values()), default=0)
    best = {title: header for title, (header, score) in found.items() if header and score[0] == most}
    if len(best) > 1:
        text = f"the sheets {', '.join(map(repr, best))} all look like the table"
        raise AmbiguousFile(name, [Question("sheet", text, {title: title for title in best})])
    if not best:
        return None
    [(title, header)] = best.items()
    headers = grid.headers_of(header)
    limits.check_width(name, len(headers))
    notes = [f"cells with a formula's error are read as empty: {some_of(errors, 10)}."] if errors else []
    return Table(headers, lambda: grid.body(_rows(sheets[title]), header, name), is_grid=True, notes=notes, sheet=title)


def _titles(book: CalamineWorkbook, name: str, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if titles := [sheet.name for sheet in sheets if sheet.name.strip().lower() == wanted.strip().lower()]:
        return titles
    raise Refused(
        f"{name} has no sheet {wanted!r}. It has: {', '.join(book.sheet_names)}.", Flag("sheet", "Choose one <how>.")
    )


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is not None:
        yield from (Row(number, cells) for number, cells in enumerate(sheet.iter_rows(), 1))


def _check_size_and_find_errors(path: Path, name: str) -> list[str]:
    """Checks the workbook's size, and finds the cells that hold errors such as #DIV/0!."""
    errors: list[str] = []
    if not unpack.start_of(path).startswith(unpack.ZIP):
        return errors
    archive, members = unpack.archive(path)
    limit = min(limits.IN_MEMORY_BYTES, limits.max_unpacked(path.stat().st_size))
    if sum(members.values()) > limit:
        raise limits.too_large(name, "the unpacked workbook", limit, "Save it as CSV.")
    for member in (one for one in members if "worksheets/" in one):
        width = height = 0
        with unpack.rejecting_corruption(name):
            for chunk in unpack.chunks(archive.open(member)):
                columns = set(re.findall(rb' r="([A-Z]{1,3})\d', chunk))
                width = max([width, *map(_column_number, columns)])
                height = max([height, *map(int, re.findall(rb'row r="(\d{1,9})"', chunk))])
                if b' t="e"' in chunk:
                    errors += map(bytes.decode, re.findall(rb'<c r="(\w+)"[^<>]* t="e"', chunk))
        # A sheet is held as a full rectangle, so one stray cell far away could take all of the memory.
        if width * height > limits.SHEET_CELLS:
            raise Refused(
                f"{name}: a sheet spans {height:,} rows of {width:,} columns, over the limit of "
                f"{limits.SHEET_CELLS:,} cells. Delete stray cells far from the table, or save it as CSV."
            )
    return errors


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
