"""What came of reading a table, before anything is stored."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import duckdb

from ingest.files.questions import Question, Unsettled
from models.core import sql
from models.core.errors import Refused
from models.warehouse.batch import Batch

_ROWS_NAMED = 5
# Pairs of Windows' rarer signs (Œ to ™), as Shift-JIS and UTF-8 leave them, or a run of accents, as other scripts do.
_GARBLED = r".*(?:\x{FFFD}|[ÂÃâ][¡-¿Œ-™]|[Œ-™][Œ-™]|([ŒŠŽƒ-™][^\x00-?]){2}|[¡-ÿ]{4}).*"
_ENCODINGS = {"cp932": "Shift-JIS", "gb18030": "Chinese", "cp949": "Korean", "cp1251": "Cyrillic", "cp1252": "as shown"}


class Word(NamedTuple):
    column: str
    text: str
    meaning: str | None
    rows: int


@dataclass
class Reading:
    batch: Batch
    """The good rows."""
    rows: int
    bad: int = 0
    bad_file: Path | None = None
    questions: list[Question] = field(default_factory=list)
    words: Sequence[Word] = ()
    """The distinct values of the columns that hold a verdict or a like choice."""
    notes: list[str] = field(default_factory=list)
    place: str = "row"
    warnings: Sequence[str] = ()

    def bad_rows(self, limit: int | None = None) -> list[sql.Row]:
        """Each with its number, the reason and its mapped cells."""
        return _select(self.bad_file, "*", f"limit {sql.literal(limit)}") if self.bad_file else []

    def accepted(self, skip_bad_rows: bool) -> Batch:
        name = self.batch.name
        # A stray word among the verdicts is a bad row like any other; a doubt about a whole column is not.
        if questions := [one for one in self.questions if not (skip_bad_rows and one.word)]:
            raise Unsettled(name, questions, self.place)
        if self.bad and not (skip_bad_rows and self.rows):
            lines = [f"{name}, {self._placed(one)}." for one in self.bad_rows(_ROWS_NAMED)]
            skip = ", or pass --skip-bad-rows to load the rest" if self.rows else ""
            lines.append(
                f"Bad rows: {self.bad:,} of {self.bad + self.rows:,}, so nothing was loaded. "
                f"Mend the file{skip}; --bad-rows FILE lists them."
            )
            raise Refused("\n".join(lines))
        log = logging.getLogger("goodspend")
        for note in self.notes:
            log.info(f"{name}: {note}")
        for warning in self.warnings:
            log.warning(f"{name}: {warning}")
        if self.bad:
            log.warning(f"{name}: bad rows skipped: {self.bad:,}, first {self._placed(self.bad_rows(1)[0])}.")
        return self.batch

    def _placed(self, bad_row: sql.Row) -> str:
        return f"{self.place} {bad_row['row']}: {bad_row['reason']}"


def rows_of(batch: Batch, limit: int | None = None) -> list[sql.Row]:
    if isinstance(batch.rows, Path):
        return _select(batch.rows, "*", f"limit {sql.literal(limit)}")
    return list(batch.rows.slice(0, limit).to_pylist())


def services_of(batch: Batch) -> list[str]:
    """The services that a batch of outcomes names."""
    if batch.kind != "outcomes" or not isinstance(batch.rows, Path):
        return []
    return [row["service"] for row in _select(batch.rows, "distinct service", "order by service")]


def garbled_names(batch: Batch) -> list[Question]:
    """For a file that was taken for Windows-1252: asks about a stored text that no Western language writes."""
    if not isinstance(batch.rows, Path):
        return []
    first = f"min(regexp_extract(columns(*)::varchar, {sql.literal(_GARBLED)}).nullif(''))"
    [found] = _select(batch.rows, first, "")
    doubts = [f"{name} {text[:60]!r} looks like text in another encoding" for name, text in found.items() if text]
    return [Question("encoding", doubt, _ENCODINGS) for doubt in doubts[:1]]


def _select(file: Path, columns: str, rest: str) -> list[sql.Row]:
    with duckdb.connect() as con:
        return sql.fetch(con.execute(f"select {columns} from read_parquet({sql.literal(file)}) {rest}"))
