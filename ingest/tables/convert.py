"""Turns a table into typed, checked rows in a Parquet file.

A large, clean file takes one pass in DuckDB. Any other is gone through row by row, by the same rules.
"""

import hashlib
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import duckdb

from ingest.tables import rules, times
from ingest.tables.headers import Field
from ingest.tables.numbers import check_currency
from ingest.tables.odd_values import OddValue, OddValues
from ingest.tables.options import ReadOptions
from ingest.tables.reading import Reading, Word
from ingest.tables.scratch import scratch_file
from ingest.tables.spool import read_rows, spool, write_rows
from ingest.tables.table import Table
from ingest.tables.words import choices_of, meanings_of
from models.days import DAY, start_of
from models.errors import Refused
from models.kinds import Kind
from models.settings import Settings
from models.sql import Connection, literal
from models.warehouse.batch import Batch

_MACROS = Path(__file__).with_name("plain.sql")
_MEMORY = "500MB"


def batch_of(
    kind: str,
    rows: object,
    name: str,
    content: Path,
    options: ReadOptions,
    settings: Settings,
    also: object = "",
) -> Batch:
    how = options.as_import(kind).model_dump_json() + f"{options.zone(settings)}{also}"
    with content.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(how.encode())).hexdigest()
    return Batch(
        kind,
        rows,
        name,
        options.source,
        digest,
        covers_from=start_of(options.first_day, settings.zone) if options.first_day else None,
        covers_to=start_of(options.last_day + DAY, settings.zone) if options.last_day else None,
        replace=options.replace,
    )


@dataclass
class Conversion:
    table: Table
    fields: Sequence[Field]
    kind: Kind
    name: str
    options: ReadOptions
    settings: Settings

    def __post_init__(self) -> None:
        for field in self.fields:
            if field.column.type == "money" and field.unit.currency:
                try:
                    check_currency(field.unit.currency, self.settings.currency)
                except ValueError as reason:
                    raise Refused(f"{self.name}: the column {field.header!r} {reason}.") from None

    def in_one_pass(self, content: Path) -> Reading | None:
        """None unless every row is good and every value plainly written."""
        source = self.table.direct({field.position for field in self.fields if field.position is not None})
        if source is None:
            return None
        doubts_points = self.table.hints_at_decimal_comma or self.options.decimal == "comma"
        typed = ", ".join(f'{self._plain(field, doubts_points)} as "{field.name}"' for field in self.fields)
        odd = [
            (f'{_text(field)} is not null and "{field.name}" is null', "odd") for field in self._typed_fields
        ]
        fault = rules.first_of([*odd, *rules.faults(self.kind, self.fields)])
        rows = f"select *, {typed} from (select {self._cells} from ({source}))"
        with self._connected() as con:
            try:
                file, count = _write(
                    con,
                    f"select {rules.stored(self.fields)} from ({rows}) where case when {fault} is null then true else error('not plain') end",
                )
            except duckdb.Error:
                return None
        return Reading(self._batch(file, content), count, place=self.table.place)

    def row_by_row(self) -> Reading:
        spooled, columns, totals = spool(self.table, self.fields)
        with self._connected() as con:
            con.execute(
                f"create table cells as select row, fault, {self._cells} from {read_rows(spooled, columns)}"
            )
            odd = self._read_odd_values(con)
            con.execute(f"create table checked as {self._checked(con)}")
            file, good = _write(
                con, f"select {rules.stored(self.fields)} from checked where reason is null order by row"
            )
            cells = ", ".join(f'{_text(field)} as "{field.name}"' for field in self.fields)
            bad_file, bad = _write(
                con, f"select row, reason, {cells} from checked where reason is not null order by row"
            )
            words = [word for field in self.fields if choices_of(field.column) for word in _words(con, field)]
        notes = [f"left out as totals: row {', '.join(map(str, totals[:10]))}."] if totals else []
        questions = list(odd.questions.values())
        return Reading(
            self._batch(file, spooled), good, bad, bad_file, questions, words, notes, self.table.place
        )

    def _read_odd_values(self, con: Connection) -> OddValues:
        """Makes the table `odd`: each value that is not plainly written, and what it means."""
        by_name = {field.name: field for field in self._typed_fields}
        con.execute("create table unread (name varchar, cell varchar, row bigint)")
        shown = {}
        for field in by_name.values():
            cell, value = _text(field), self._plain(field, doubts_points=True)
            con.execute(
                f"insert into unread select {literal(field.name)}, {cell}, min(row) from cells "
                f"where {cell} is not null and ({value}) is null and fault is null group by {cell}"
            )
            pointed = f"from cells where contains({cell}, '.') and ({value}) is not null limit 1"
            if field.column.type in rules.NUMERIC and con.execute(pointed).fetchall():
                shown[field.name] = {"point"}

        def values() -> Iterator[OddValue]:
            con.execute("from unread order by row, name")
            while some := con.fetchmany(10_000):
                yield from ((by_name[name], cell, row) for name, cell, row in some)

        usual_mark = None if self.table.hints_at_decimal_comma else "point"
        odd = OddValues(self.options, self.settings, self._meanings, shown, usual_mark)
        read = write_rows(odd.read(values))
        con.execute(
            f"create table odd as from {read_rows(read, dict.fromkeys(('name', 'cell', 'meaning', 'reason'), 'varchar'))}"
        )
        return odd

    def _checked(self, con: Connection) -> str:
        with_odd = {name for (name,) in con.execute("select distinct name from odd").fetchall()}
        values, joins, reasons = [], [], ["cells.fault"]
        for field in self.fields:
            value, odd = self._plain(field, doubts_points=False), f"odd_{field.name}"
            if field.name in with_odd:
                joins.append(
                    f"left join (from odd where name = {literal(field.name)}) as {odd} on {odd}.cell = {_text(field)}"
                )
                reasons.append(f"{odd}.reason")
                value = f"case when {odd}.cell is null then {value} else {odd}.meaning::{rules.SQL_TYPES[field.column.type]} end"
            values.append(f'{value} as "{field.name}"')
        typed = f"select cells.*, coalesce({', '.join(reasons)}) as unread, {', '.join(values)} from cells {' '.join(joins)}"
        return f"select *, coalesce(unread, {rules.first_of([*rules.faults(self.kind, self.fields)])}) as reason from ({typed})"

    @cached_property
    def _meanings(self) -> dict[str, dict[str, str]]:
        return {
            field.name: meanings_of(field.column, self.kind, self.options.values) for field in self.fields
        }

    @property
    def _typed_fields(self) -> list[Field]:
        return [field for field in self.fields if field.column.type != "text" or field.column.choices]

    @property
    def _cells(self) -> str:
        return ", ".join(
            f"{rules.cell(one, self._meanings[one.name])} as {_text(one)}" for one in self.fields
        )

    @cached_property
    def _is_local(self) -> bool:
        return self.options.zone(self.settings).key != "UTC"

    def _plain(self, field: Field, doubts_points: bool) -> str:
        meanings = self._meanings[field.name]
        return rules.plain(
            field, _text(field), meanings, is_local=self._is_local, doubts_points=doubts_points
        )

    def _batch(self, file: Path, content: Path) -> Batch:
        headers = [(field.name, field.header) for field in self.fields]
        return batch_of(self.kind.name, file, self.name, content, self.options, self.settings, headers)

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        with (
            tempfile.TemporaryDirectory(prefix="goodspend-") as spill,
            duckdb.connect(config={"memory_limit": _MEMORY, "temp_directory": spill}) as con,
        ):
            offsets = times.daily_offsets(self.options.zone(self.settings)) if self._is_local else "0"
            con.execute(f"set variable daily_offsets = try_cast(string_split('{offsets}', ',') as integer[])")
            con.execute(f"set enable_progress_bar = false; {_MACROS.read_text(encoding='utf-8')}")
            yield con


def _text(field: Field) -> str:
    return f"{field.name}_text"


def _write(con: Connection, select: str) -> tuple[Path, int]:
    file = scratch_file(".parquet")
    [(count,)] = con.execute(
        f"copy ({select}) to {literal(file)} (format parquet, use_tmp_file false)"
    ).fetchall()
    return file, count


def _words(con: Connection, field: Field) -> list[Word]:
    counted = f'select min({_text(field)}), "{field.name}"::varchar, count(*) as n from checked'
    rest = f"where {_text(field)} is not null group by lower({_text(field)}), 2 order by n desc, 1 limit 50"
    return [Word(field.name, *found) for found in con.execute(f"{counted} {rest}").fetchall()]
