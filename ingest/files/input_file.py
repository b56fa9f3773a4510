"""An input file, decompressed and decoded, readable as a table, JSON or an archive."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from ingest.files import documents, limits, unpack
from ingest.files.delimited import delimited_table
from ingest.files.options import DEFAULT_OPTIONS, ReadOptions
from ingest.files.parquet import parquet_table
from ingest.files.table import Table, as_text, normalised
from ingest.files.text import as_utf8
from models.core.errors import Message, Refused


class InputFile:
    def __init__(self, path: Path, options: ReadOptions = DEFAULT_OPTIONS, name: str | None = None) -> None:
        self.name, self._options = (name or path.name).encode(errors="replace").decode(), options
        self.warnings: list[str] = []
        self.notes: list[str] = []
        """Warnings and notes that a format's reader adds."""
        self.used_options: set[str] = set()
        """Of those that only some formats take, such as `map` and `score`."""
        self.encoding = options.as_import().encoding
        try:
            self.path = unpack.unpacked(path, self.name)
            """The content: unpacked, and in UTF-8 without a byte order mark if it is text."""
            if is_text := not unpack.start_of(self.path).startswith((unpack.ZIP, unpack.PARQUET, unpack.OLD_EXCEL)):
                self.path, self.encoding = as_utf8(self.path, self.name, self.encoding)
        except OSError as error:
            raise Refused(f"{name or path}: {error.strerror or error}. Check the path and its permissions.") from None
        self._start = unpack.start_of(self.path, 65_536)
        self.head = self._start.decode(errors="ignore") if is_text else ""
        """The first 64 kB of a text file; empty for Parquet, a workbook or an archive."""
        if is_text and not self.head.strip() and len(self._start) < 65_536:
            raise Refused(f"{self.name} is empty. Export it again.")

    def warn(self, *parts: object) -> None:
        self.warnings.append(Message(*parts))

    @property
    def is_json(self) -> bool:
        return bool(re.match(r'\s*(\{|\[\s*([\[\]{"\d]|$))', self.head))

    @cached_property
    def is_json_lines(self) -> bool:
        return self.is_json and documents.has_lines(self.path)

    @cached_property
    def table(self) -> Table | None:
        expected = list(self._options.map.values())
        if self._start.startswith(unpack.PARQUET):
            return parquet_table(self.path, self.name)
        if self._start.startswith(unpack.OLD_EXCEL) or {"[Content_Types].xml", "mimetype"} & {*self.members}:
            from ingest.files.sheets import sheet_table

            return sheet_table(self.path, self.name, expected, self._options.sheet)
        if self.is_json_lines:
            return documents.lines_table(self.path, self.name)
        if self.is_json:
            return documents.document_table(self.document, self.name)
        if not self.head or re.match(r"\s*<[!?a-zA-Z]|%PDF", self.head):
            return None
        return delimited_table(self.path, self.name, self.head, expected)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The headers, with `Solved at` and `solvedAt` as `solved_at`. None, unless it reads as a table."""
        try:
            return tuple(map(normalised, self.table.headers)) if self.table else ()
        except Refused:
            return ()

    def table_rows(self) -> Iterator[dict[str, str]]:
        """Each row as trimmed text by `columns`, with "" for an empty cell."""
        columns = self.columns
        for row in self.table.rows() if self.table else ():
            if row.fault:
                raise Refused(f"{self.name}, row {row.number}: {row.fault}.")
            yield dict(zip(columns, map(as_text, row.cells), strict=True))

    def content(self) -> bytes:
        if self.path.stat().st_size > limits.IN_MEMORY_BYTES:
            raise limits.too_large(self.name, "the document", limits.IN_MEMORY_BYTES)
        return self.path.read_bytes()

    @cached_property
    def document(self) -> Any:
        """The one JSON document; None if the file is JSON Lines or not JSON at all."""
        if not self.is_json or self.is_json_lines:
            return None
        return documents.parse(self.content().decode(), self.name)

    def json_lines(self) -> Iterator[Any]:
        """Each line's value. A file that is one JSON document yields that."""
        if self.is_json_lines:
            yield from (value for _, value in documents.numbered_lines(self.path, self.name))
        elif self.is_json:
            yield self.document

    def member_json(self, name: str) -> Any:
        if self.members[name] > limits.IN_MEMORY_BYTES:
            raise limits.too_large(self.name, name, limits.IN_MEMORY_BYTES)
        with unpack.rejecting_corruption(self.name):
            content = b"".join(unpack.chunks(self._archive.open(name)))
        return documents.parse(content.decode("utf-8-sig", "replace"), f"{self.name}, {name}")

    @cached_property
    def members(self) -> dict[str, int]:
        """The names in a zip archive, with their sizes; none for any other file."""
        if not self._start.startswith(unpack.ZIP):
            return {}
        self._archive, members = unpack.archive(self.path)
        if sum(members.values()) > (limit := limits.max_unpacked(self.path.stat().st_size)):
            raise limits.too_large(self.name, "the unpacked size", limit)
        return members
