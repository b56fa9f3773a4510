"""CSV, TSV and other delimited text."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TextIO

from ingest.files import grid, limits
from ingest.files.table import Row, Table, path_literal
from models.core.errors import Refused
from models.core.sql import literal

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\s]*$', re.I)
csv.field_size_limit(limits.LINE_CHARACTERS)


def delimited_table(path: Path, name: str, head: str, expected: Iterable[str]) -> Table | None:
    declared = _DECLARED.match(re.split(r"[\r\n]", head, maxsplit=1)[0])
    candidates = []
    for separator in declared[1] if declared else [one for one in _SEPARATORS if one in head] or ",":
        top: list[Row] = []
        with suppress(Refused):  # quotes can make no sense under the wrong separator
            top.extend(islice(_rows(path, name, separator), bool(declared), grid.TOP_ROWS))
        candidates.append((*grid.header_among(top, expected), separator))
    header, _, separator = max(candidates, key=lambda candidate: candidate[1])
    if header is None:
        next(_rows(path, name, separator), None)  # raises if the quoting is broken
        return None
    headers = grid.headers_of(header)
    limits.check_width(name, len(headers))
    columns = ", ".join(f"c{position}: 'varchar'" for position in range(len(header.cells)))
    source = (
        f"from read_csv({path_literal(path)}, auto_detect = false, compression = 'none', header = true, "
        f"skip = {header.number - 1}, delim = {literal(separator)}, quote = '\"', escape = '\"', "
        f"columns = {{{columns}}}, hive_partitioning = false)"
    )
    # DuckDB may count a title's lines differently if it has quotes or old Mac line ends.
    title = "".join(head.splitlines(keepends=True)[: header.number - 1])
    has_padded_quotes = re.search(rf'[{re.escape(separator)}\n]( +"|"?=")', head)
    can_scan = not (re.search(r'"|\r(?!\n)', title) or has_padded_quotes)
    return Table(
        headers,
        lambda: grid.body(_rows(path, name, separator, len(headers)), header, name),
        lambda _positions: source if can_scan else None,
        hints_at_decimal_comma=separator == ";",
        is_grid=True,
    )


def lines_of(file: TextIO, name: str) -> Iterator[str]:
    while line := file.readline(limits.LINE_CHARACTERS):
        if len(line) == limits.LINE_CHARACTERS:
            raise limits.too_large(name, "a line", limits.LINE_CHARACTERS, "Leave out the longest columns.")
        yield line


def _rows(path: Path, name: str, separator: str, width: int = 0) -> Iterator[Row]:
    """Numbered as a spreadsheet would number them."""
    padding = re.compile(rf'(?<=[^"{re.escape(separator)}]") +(?={re.escape(separator)}|\r?$)')
    last_line, number = "", 0

    def lines(file: TextIO) -> Iterator[str]:
        nonlocal last_line
        for last_line in lines_of(file, name):
            line = last_line if last_line[-1] == "\n" else last_line.rstrip("\x1a\0")
            line = line.replace("\0", "")
            yield padding.sub("", line) if '" ' in line else line

    with path.open(encoding="utf-8", newline="") as file:
        reader = csv.reader(lines(file), delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for number, cells in enumerate(reader, 1):
                if len(cells) < width and not last_line.endswith(("\n", "\r")):
                    yield Row(
                        number, cells, f"it has only {len(cells)} of {width} cells, and the file seems truncated there"
                    )
                else:
                    yield Row(number, cells)
        except csv.Error as error:
            raise Refused(
                f"{name}, row {number + 1}: a quoted cell is not closed properly ({error}). "
                'If the file is truncated, export it again; a quote inside a cell is written "".'
            ) from None
