"""Types and validates a table of any size or origin, and writes its good rows to a Parquet file.

DuckDB streams the rows through one query, `_checked`. If it meets a value that it cannot parse, Python parses a sample
of each format, and the query runs again. If it still stops, it runs on numbered rows so that the bad ones can be named.
"""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

import duckdb

from ingest.files import rules
from ingest.files.batches import batch_of
from ingest.files.gaps import outlier_warnings
from ingest.files.headers import Field, excluded_values
from ingest.files.option_checks import reject_unused_values
from ingest.files.options import ReadOptions
from ingest.files.reading import ReadResult, Word
from ingest.files.rules import text_of
from ingest.files.spool import Spool, read_rows, spool, write_rows
from ingest.files.table import Table
from ingest.files.value_parser import UnparsedValue, ValueParser
from ingest.files.words import choices_of, meanings_of
from ingest.files.workspace import run_prepared, workspace, write_parquet
from models.core.kinds import Kind
from models.core.settings import Settings
from models.core.sql import Connection, Row, literal

_FIRST_PASS_ERRORS = (duckdb.DataError, duckdb.InvalidInputException, duckdb.NotImplementedException)


class Validator:
    def __init__(
        self, table: Table, fields: Sequence[Field], kind: Kind, name: str, options: ReadOptions, settings: Settings
    ) -> None:
        self.table, self.fields, self.kind, self.name = table, fields, kind, name
        self.options, self.settings, self.zone = options, settings, options.zone(settings)
        self.meanings = {one.name: meanings_of(one.column, kind, options.values) for one in fields}
        self.typed_fields = [one for one in fields if one.column.type != "text" or one.column.choices]
        self.read_fields = [one for one in fields if one.position is not None]
        self._is_first_pass = True
        """False once a row was bad, or had a value that only Python could parse."""
        self._point_may_group = table.hints_at_decimal_comma or options.decimal == "comma"
        self._samples: dict[str, dict[str, str]] = {}
        """By column, what each of its samples means."""
        self._scan, self._stored = self._scan_sql(), rules.stored(fields)

    def read(self, *, with_words: bool = False) -> ReadResult:
        """The validated rows, with notes and warnings about the table as a whole."""
        with workspace(self.zone) as con:
            reading = self.validate(con)
            file = Path(reading.batch.rows)
            if self.options.values:
                reject_unused_values(con, self._source, self.fields, self.meanings, self.options.values, self.name)
            reading.notes += [*self._repeated_keys(con, file), *([] if self._scan else self._spool.notes)]
            if not (self.options.first_day and self.options.last_day):
                reading.warnings = outlier_warnings(
                    con, file, self.kind, self.settings, lambda at: self._place(con, at)
                )
            if with_words:
                reading.words = [
                    word for one in self.fields if choices_of(one.column) for word in self._words(con, one)
                ]
        return reading

    def first_pass_rows(self) -> list[Row] | None:
        """The first pass of `validate` on a few rows, with their typed values as text. None if a second is needed.

        Planning the query takes far longer than running it, so it is prepared, and the rows are its parameter.
        """
        cells = ", ".join(f"nullif(cells[{at}], '') as {name}" for at, name in enumerate(self._spool.columns, 1))
        source = f"(select {cells} from (select unnest(from_json($1::varchar, '[[\"varchar\"]]')) as cells))"
        rows = json.dumps([*self._spool.rows], ensure_ascii=False).encode(errors="replace").decode()
        with suppress(*_FIRST_PASS_ERRORS):
            return run_prepared(f"select columns(*)::varchar from ({self._first_pass(source)})", self.zone, rows)
        return None

    def validate(self, con: Connection) -> ReadResult:
        with suppress(*_FIRST_PASS_ERRORS):
            return self._write_good_rows(con, self._first_pass(self._source))
        with suppress(*_FIRST_PASS_ERRORS):
            if self._scan and self.table.is_grid:  # elsewhere a scan cannot tell the number 1.234 from that text
                self._learn_formats(con, f"({self._cells(self._source)})", or_stop=True)
            if self._samples:
                return self._write_good_rows(con, self._first_pass(self._source))
        self._is_first_pass, self._scan, self._samples = False, None, {}
        con.execute(f"create table cells as {self._cells(self._source)}")
        parser = self._learn_formats(con, "cells", or_stop=False)
        unparsed_columns = self._parse_in_python(con, parser)
        con.execute(f"create table checked as {self._checked('cells', unparsed_columns)}; drop table cells")
        reading = self._write_good_rows(con, f"select {self._stored} from checked where reason is null order by row")
        texts = ", ".join(f'{text_of(field)} as "{field.name}"' for field in self.fields)
        bad = f"select row, reason, {texts} from checked where reason is not null order by row"
        reading.bad_file, reading.bad = write_parquet(con, bad)
        reading.questions += parser.questions.values()
        return reading

    def _first_pass(self, source: str) -> str:
        problems = [
            "reason is not null",
            " and ".join(f"{text_of(field)} is null" for field in self.read_fields) or "true",
            *(f'{text_of(field)} is not null and "{field.name}" is null' for field in self.typed_fields),
        ]
        stop = f"case when {' or '.join(problems)} then {rules.STOP} else true end"
        return f"select {self._stored} from {self._rows(source)} where {stop}"

    def _scan_sql(self) -> str | None:
        """DuckDB's own scan of the file. It fails at any row that `table.rows` might skip or read differently."""
        if self.options.leave_out or not (scan := self.table.scan([one.position or 0 for one in self.read_fields])):
            return None
        texts = [f"c{one.position}" for one in self.read_fields if one.column.type == "text"]
        if self.table.is_grid:  # totals and footnotes have no time; comments, and Excel's ="007", need a closer look
            times = [f"c{one.position}" for one in self.read_fields if one.column.type == "time"]
            has_time = " or ".join(f"{time} between '0' and ':' or contains({time}, ':')" for time in times) or "false"
            whole_row = f"concat({', '.join(f'c{one.position}' for one in self.read_fields)})"
            irregular = [f"({has_time}) is not true", "c0 like '#%' or c0 like '/%'"]
            irregular += [f"if({time} like '% % %', {time} = {whole_row}, false)" for time in times]  # a dated footer
            irregular += [f"""{text} like '%"'""" for text in texts]
        else:  # an id that was written as the number 7.0
            irregular = [f"if({text} like '%.0', try_cast({text} as double), null) is not null" for text in texts]
        is_irregular = " or ".join(irregular) or "false"
        return f"select null as row, if({is_irregular}, 'irregular', null) as fault, * from ({scan})"

    @cached_property
    def _spool(self) -> Spool:
        excluded = excluded_values(self.table.headers, self.fields, self.options, self.name)
        return spool(self.table, self.fields, self.kind, excluded)

    @cached_property
    def _spool_file(self) -> Path:
        return write_rows(self._spool.rows)

    @property
    def _source(self) -> str:
        """Each row's number, its fault, and its cells as `c0`, `c1`..."""
        return f"({self._scan})" if self._scan else read_rows(self._spool_file, self._spool.columns)

    def _cells(self, source: str) -> str:
        texts = ", ".join(f"{rules.cell(one, self.meanings[one.name])} as {text_of(one)}" for one in self.fields)
        return f"select row, fault, {texts} from {source}"

    def _rows(self, source: str) -> str:
        return f"({self._checked(f'({self._cells(source)})', ())})" if self._is_first_pass else "checked"

    def _checked(self, cells: str, unparsed_columns: Collection[str]) -> str:
        """Each row's texts, its typed values and, if it is bad, the reason."""
        values, joins, reasons = [], [], ["cells.fault"]
        for field in self.fields:
            value, own = self._parsed(field), f"unparsed_{field.name}"
            if field.name in unparsed_columns:
                joins.append(
                    f"left join (from unparsed where name = '{field.name}') as {own} on {own}.cell = {text_of(field)}"
                )
                reasons.append(f"{own}.reason")
                value = f"coalesce({own}.meaning::{rules.SQL_TYPES[field.column.type]}, {value})"
            values.append(f'{value} as "{field.name}"')
        checks = [
            *rules.row_checks(self.kind, self.fields),
            *rules.implausible_times(self.kind, self.fields, self.settings.limits),
        ]
        faults = [f"when {bad} then {literal(reason)}" for bad, reason in checks]
        return f"""
            select *, case when unparsed is not null then unparsed {" ".join(faults)} end as reason
            from (
                select cells.*, coalesce({", ".join(reasons)}) as unparsed, {", ".join(values)}
                from {cells} as cells {" ".join(joins)}
            )"""

    def _learn_formats(self, con: Connection, cells: str, *, or_stop: bool) -> ValueParser:
        """Has Python parse one sample of each format that DuckDB cannot. `or_stop` fails at a cell that has none."""
        self._point_may_group = True
        keys = ", ".join(
            f'{rules.format_key(one, self._parsed(one), or_stop)} as "{one.name}"' for one in self.typed_fields
        )
        unpivoted = f"unpivot (select {keys} from {cells} where fault is null) on columns(*) into name name value cell"
        con.execute(f"create or replace table formats as select distinct name, cell, 0 as row from ({unpivoted})")
        parser = ValueParser(self.options, self.settings, self.meanings, self.table.hints_at_decimal_comma)
        parser.learn(self._values(con, "from formats"))
        for field in self.typed_fields:
            samples = f"from formats where name = '{field.name}' and cell = {rules.sample(field, 'cell')}"
            if meanings := parser.unambiguous(self._values(con, samples)):
                con.execute(f"create or replace type {field.name}_samples as enum ({literal([*meanings])[1:-1]})")
                self._samples[field.name] = meanings
        return parser

    def _parse_in_python(self, con: Connection, parser: ValueParser) -> set[str]:
        """Fills the table `unparsed` with the values that are left, and returns the names of their columns."""
        left = " union all ".join(
            f"select '{one.name}' as name, {text_of(one)} as cell, min(row) as row from cells "
            f"where cell is not null and ({self._parsed(one)}) is null and fault is null group by cell"
            for one in self.typed_fields
        )
        file = write_rows(parser.read(self._values(con, f"{left} order by row, name")))
        columns = dict.fromkeys(("name", "cell", "meaning", "reason"), "varchar")
        con.execute(f"create table unparsed as from {read_rows(file, columns)}")
        return {name for (name,) in con.execute("select distinct name from unparsed").fetchall()}

    def _values(self, con: Connection, select: str) -> Iterator[UnparsedValue]:
        by_name = {field.name: field for field in self.fields}
        con.execute(select)
        while some := con.fetchmany(10_000):
            yield from ((by_name[name], cell, row) for name, cell, row in some)

    def _parsed(self, field: Field) -> str:
        is_local = self.zone.key != "UTC" and not field.is_in_utc
        value = rules.parsed(field, self.meanings[field.name], is_local=is_local, point_may_group=self._point_may_group)
        if meanings := self._samples.get(field.name):
            return f"coalesce({rules.by_sample(field, meanings, is_local)}, {value})"
        return value

    def _write_good_rows(self, con: Connection, select: str) -> ReadResult:
        file, count = write_parquet(con, select)
        batch = batch_of(self.kind.name, file, self.name, None, self.options, self.settings)
        return ReadResult(batch, count, notes=list(self.table.notes), place=self.table.place)

    def _place(self, con: Connection, position: int) -> str:
        """Where in the table the good row at this position is."""
        if self._scan:
            return f"{self.table.place} {next(islice(self.table.rows(), position, None)).number}"
        numbers = f"select row from {self._rows(self._source)} where reason is null order by row"
        return f"{self.table.place} {con.execute(f'{numbers} limit 1 offset {position}').fetchall()[0][0]}"

    def _repeated_keys(self, con: Connection, file: Path) -> list[str]:
        """A later row replaces an earlier one, which would surprise someone who meant them to add up."""
        names = {field.name for field in self.fields}
        has_tasks = self.kind.name == "outcomes" and "task_id" in names
        whole_key = ("service", "task_id", "attempt") if has_tasks else self.kind.key
        if self.kind.adds_up or not (key := [name for name in whole_key if name in names]):
            return []
        keyed = f"from read_parquet({literal(file)})" + " where task_id is not null" * has_tasks
        hashed = ", ".join(f'"{name}"' for name in key)
        [(repeats,)] = con.execute(f"select count(*) - count(distinct hash({hashed})) {keyed}").fetchall()
        note = f"rows that repeat another's {', '.join(key)}: {repeats:,}. Only the latest of each counts."
        return [note] if repeats else []

    def _words(self, con: Connection, field: Field) -> list[Word]:
        counted = con.execute(f"""
            select min({text_of(field)}), "{field.name}"::varchar, count(*) as rows from {self._rows(self._source)}
            where {text_of(field)} is not null group by lower({text_of(field)}), 2 order by rows desc, 1 limit 25""")
        return [Word(field.name, *word) for word in counted.fetchall()]
