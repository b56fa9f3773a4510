"""The result of validating a table, before anything is stored."""

import logging
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import duckdb

from ingest.files.questions import AmbiguousFile, Question
from models.core import sql
from models.core.errors import Flag, Message, Refused
from models.warehouse.batch import Batch

_MAX_ROWS_LISTED = 5


class Word(NamedTuple):
    column: str
    text: str
    meaning: str | None
    rows: int


@dataclass(frozen=True)
class Extent:
    """How much of a log a file holds. A format yields one among its records, and may then have no records at all."""

    warning: str | None = None
    """What is missing, and how to get it. None if nothing is."""
    whole: tuple[datetime, datetime] | None = None
    """The period (UTC) in which nothing is missing, if there is one."""
    listing: Hashable = None
    """The same for the pages of one listing."""
    pages: frozenset[int] = frozenset()
    last_page: int | None = None


@dataclass
class ReadResult:
    batch: Batch
    """The good rows."""
    rows: int
    bad: int = 0
    bad_file: Path | None = None
    questions: list[Question] = field(default_factory=list)
    words: Sequence[Word] = ()
    """The distinct values of the columns that have fixed choices, such as verdict."""
    notes: list[str] = field(default_factory=list)
    place: str = "row"
    warnings: Sequence[str] = ()
    extent: Extent | None = None

    def limit_to(self, extent: Extent) -> None:
        self.extent, self.warnings = extent, [extent.warning] if extent.warning else self.warnings

    def bad_rows(self, limit: int | None = None) -> list[sql.Row]:
        """Each with its number, the reason and its mapped cells."""
        return select_from(self.bad_file, "*", f"limit {sql.literal(limit)}") if self.bad_file else []

    def accepted(self, skip_bad_rows: bool) -> Batch:
        name = self.batch.name
        # An unknown verdict can be skipped as a bad row; an ambiguity in a whole column cannot.
        if questions := [one for one in self.questions if not (skip_bad_rows and one.word)]:
            raise AmbiguousFile(name, questions, self.place)
        if self.bad and not (skip_bad_rows and self.rows):
            lines = [f"{name}, {self._describe(one)}." for one in self.bad_rows(_MAX_ROWS_LISTED)]
            lines.append(f"Bad rows: {self.bad:,} of {self.bad + self.rows:,}, so nothing was loaded. Fix the file.")
            skip = Flag("skip-bad-rows", "Or load the rest <how>.") if self.rows else None
            raise Refused("\n".join(lines), skip, Flag("bad-rows FILE", "List them all <how>."))
        for note in self.notes:
            logging.getLogger("goodspend").info(Message(f"{name}:", note))
        skipped = [f"bad rows skipped: {self.bad:,}, first {self._describe(row)}." for row in self.bad_rows(1)]
        batch = replace(self.batch, warnings=tuple(Message(f"{name}:", one) for one in (*self.warnings, *skipped)))
        if not (self.extent and self.extent.warning):
            return batch
        if not self.rows:
            return replace(batch, covers_from=None, covers_to=None)
        # An incomplete log covers only the period that was read whole.
        start, end = self.extent.whole or (rows_of(batch, 1)[0]["start"],) * 2
        start = max(start, batch.covers_from or start)
        return replace(batch, covers_from=start, covers_to=max(start, min(end, batch.covers_to or end)))

    def _describe(self, bad_row: sql.Row) -> str:
        return f"{self.place} {bad_row['row']}: {bad_row['reason']}"


def rows_of(batch: Batch, limit: int | None = None) -> list[sql.Row]:
    if isinstance(batch.rows, Path):
        return select_from(batch.rows, "*", f"limit {sql.literal(limit)}")
    return list(batch.rows.slice(0, limit).to_pylist())


def services_of(batch: Batch) -> list[str]:
    """The services that a batch of outcomes names."""
    if batch.kind != "outcomes" or not isinstance(batch.rows, Path):
        return []
    return [row["service"] for row in select_from(batch.rows, "distinct service", "order by service")]


def select_from(file: Path, columns: str, rest: str) -> list[sql.Row]:
    with duckdb.cursor() as con:  # starting a database of its own would take longer than most of these queries
        return sql.fetch(con.execute(f"select {columns} from read_parquet({sql.literal(file)}) {rest}"))
