"""JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from ingest.tables import limits
from ingest.tables.delimited import lines_of
from ingest.tables.table import Row, Table
from models.errors import Refused
from models.sql import literal

Numbered = Callable[[], Iterator[tuple[int, Any]]]
_SAMPLE = 1_000
_DECODER = json.JSONDecoder(strict=False)


def parse(text: str, name: str, line: int = 1) -> Any:
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise _too_deep(name) from None
    except json.JSONDecodeError as error:
        place = f"line {line + error.lineno - 1}" if "\n" in text.rstrip() else f"line {line}"
        raise Refused(
            f"{name}, {place}: not valid JSON ({error.msg}, at character {error.colno}). "
            "If the file is truncated, export it again."
        ) from None
    except ValueError:
        raise Refused(f"{name}, line {line}: a number has thousands of digits. Put it in quotes.") from None


def numbered_lines(path: Path, name: str) -> Iterator[tuple[int, Any]]:
    with path.open(encoding="utf-8") as file:
        for number, line in enumerate(lines_of(file, name), 1):
            if line := line.strip("\ufeff\x1a\x1e \t\n").removesuffix(","):
                yield number, parse(line, name, number)


def has_lines(path: Path) -> bool:
    """Whether the first line is a whole object, with more to come."""
    with path.open(encoding="utf-8") as file:
        lines = filter(str.strip, iter(lambda: file.readline(limits.LINE_CHARACTERS), ""))
        first, second = next(lines, "").strip(), next(lines, "").strip()
    return bool(re.fullmatch(r"\{.*\},?", first, re.S) and second)


def document_table(document: Any, name: str) -> Table | None:
    """A list of objects: the document itself, or its one such member, as an API wraps it."""
    if isinstance(document, dict):
        lists = [
            one for one in document.values() if isinstance(one, list) and one and isinstance(one[0], dict)
        ]
        document = lists[0] if len(lists) == 1 else [document]
    if not isinstance(document, list) or not document or not isinstance(document[0], dict):
        return None
    headers = _headers(document, name)
    return Table(headers, lambda: _rows(enumerate(document, 1), headers, name), place="record")


def lines_table(path: Path, name: str) -> Table:
    sample = [record for _, record in islice(numbered_lines(path, name), _SAMPLE)]
    headers = _headers(sample, name)
    source = f"{literal(path)}, format = 'newline_delimited', compression = 'uncompressed'"
    if len(sample) == _SAMPLE:
        headers = list(dict.fromkeys([*headers, *_later_headers(source, path, name)]))
        limits.check_width(name, len(headers))

    def direct(positions: Iterable[int]) -> str | None:
        chosen = {position: headers[position] for position in positions}
        if not chosen or any(re.search(r'[."]', header) for header in chosen.values()):
            return None
        types = ", ".join(f"{literal(header)}: 'varchar'" for header in chosen.values())
        names = ", ".join(f'"{header}" as c{position}' for position, header in chosen.items())
        return f"select {names} from read_json({source}, columns = {{{types}}}, hive_partitioning = false)"

    return Table(headers, lambda: _rows(numbered_lines(path, name), headers, name), direct, place="line")


def flattened(record: Mapping[str, Any], name: str, prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """`{"a": {"b": 1}}` has the column `a.b`."""
    if depth > limits.NESTING:
        raise _too_deep(name)
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= flattened(value, name, f"{prefix}{key}.", depth + 1)
        else:
            flat[prefix + key] = value
    return flat


def _later_headers(source: str, path: Path, name: str) -> list[str]:
    import duckdb

    keys = f"select distinct unnest(json_keys(json)) as key from read_json_objects({source}) order by key"
    try:
        with duckdb.connect() as con:
            return [key for (key,) in con.execute(f"{keys} limit {limits.COLUMNS + 1}").fetchall()]
    except duckdb.Error:
        return _headers((record for _, record in numbered_lines(path, name)), name)


def _headers(records: Iterable[Any], name: str) -> list[str]:
    seen: dict[str, Any] = {}
    for record in records:
        if isinstance(record, dict):
            seen |= flattened(record, name)
            limits.check_width(name, len(seen))
    return list(seen)


def _rows(records: Iterable[tuple[int, Any]], headers: list[str], name: str) -> Iterator[Row]:
    for number, record in records:
        if isinstance(record, dict):
            yield Row(number, list(map(flattened(record, name).get, headers)))
        else:
            yield Row(number, [None] * len(headers), "it is not a JSON object; write one object a row")


def _too_deep(name: str) -> Refused:
    return Refused(
        f"{name}: the JSON is nested deeper than the limit of {limits.NESTING} levels. Flatten it."
    )
