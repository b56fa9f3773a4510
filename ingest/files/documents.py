"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb

from ingest.files import limits
from ingest.files.delimited import lines_of
from ingest.files.table import Row, Table, path_literal
from models.core.errors import Refused
from models.core.sql import literal

_SAMPLE = 1_000
_VALUE_START = re.compile(r"[^\s\ufeff\x1a]")
_DECODER = json.JSONDecoder(strict=False)


def parse(text: str, name: str, line: int = 1) -> Any:
    """One document; or a list, where several follow one another, as in JSON Lines or the output of `jq`."""
    documents, end = [], 0
    try:
        while start := _VALUE_START.search(text, end):
            document, end = _DECODER.raw_decode(text, start.start())
            documents.append(document)
        return documents if len(documents) != 1 else documents[0]
    except RecursionError:
        raise _too_deep(name) from None
    except json.JSONDecodeError as error:
        raise Refused(
            f"{name}, line {line + error.lineno - 1}: not valid JSON ({error.msg}, at character {error.colno}). "
            "If it is truncated, export it again."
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
    try:
        return bool(second) and first.startswith("{") and isinstance(_DECODER.decode(first.rstrip(",")), dict)
    except (ValueError, RecursionError):
        return second.startswith("{") and first.startswith('{"') and first.endswith("}")


def document_table(document: Any, name: str) -> Table | None:
    if isinstance(document, dict):
        document = _records_in(document)
    if not isinstance(document, list) or not document or not isinstance(document[0], dict):
        return None
    headers = _headers(document, name)
    return Table(headers, lambda: _rows(enumerate(document, 1), headers, name), place="record")


def lines_table(path: Path, name: str) -> Table:
    sample = [record for _, record in islice(numbered_lines(path, name), _SAMPLE)]
    headers = _headers(sample, name)
    source = f"{path_literal(path)}, format = 'newline_delimited', compression = 'uncompressed'"
    if len(sample) == _SAMPLE:
        headers = list(dict.fromkeys([*headers, *_later_headers(source, path, name)]))
        limits.check_width(name, len(headers))

    def scan(positions: Iterable[int]) -> str | None:
        chosen = {position: headers[position] for position in positions}
        if not chosen or any(re.search(r'[."]', header) for header in chosen.values()):
            return None
        types = ", ".join(f"{literal(header)}: 'varchar'" for header in chosen.values())
        names = ", ".join(f'"{header}" as c{position}' for position, header in chosen.items())
        as_given = "auto_detect = false, records = true, hive_partitioning = false"
        return f"select {names} from read_json({source}, columns = {{{types}}}, {as_given})"

    return Table(headers, lambda: _rows(numbered_lines(path, name), headers, name), scan, place="line")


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


def _records_in(document: dict[str, Any]) -> list[Any]:
    """An API wraps its list of objects, and pandas writes a column at a time."""
    members = list(document.values())
    lists = [one for one in members if isinstance(one, list) and one and isinstance(one[0], dict)]
    if len(lists) == 1:
        return lists[0]
    if members and all(isinstance(one, dict) and one and all(map(str.isdigit, one)) for one in members):
        return [{name: cells.get(index) for name, cells in document.items()} for index in members[0]]
    if all(isinstance(one, list) for one in members) and len({len(one) for one in members}) == 1:
        return [dict(zip(document, cells, strict=True)) for cells in zip(*members, strict=True)]
    return [document]


def _later_headers(source: str, path: Path, name: str) -> list[str]:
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
    # `"usage": null` in one row and an object in the next is not a column of its own.
    parents = {header.rpartition(".")[0] for header in seen}
    return [header for header in seen if header not in parents]


def _rows(records: Iterable[tuple[int, Any]], headers: list[str], name: str) -> Iterator[Row]:
    for number, record in records:
        if isinstance(record, dict):
            yield Row(number, list(map(flattened(record, name).get, headers)))
        else:
            yield Row(number, [None] * len(headers), "it is not a JSON object; write one object per row")


def _too_deep(name: str) -> Refused:
    return Refused(f"{name}: the JSON is nested deeper than the limit of {limits.NESTING} levels. Flatten it.")
