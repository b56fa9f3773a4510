"""Turns a table into typed, checked rows in a Parquet file.

Every table goes through the query `_checked`. A large file streams through it for as long as all is plain and good;
any other is first copied with its rows' numbers, so that odd values can be read and bad rows named.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import duckdb

from ingest.files import rules
from ingest.files.batches import batch_of, digest_of
from ingest.files.gaps import stray_rows
from ingest.files.headers import Field, unwanted_cells
from ingest.files.odd_values import OddValue, OddValues
from ingest.files.options import ReadOptions
from ingest.files.questions import Question
from ingest.files.reading import Reading, Word
from ingest.files.rules import text_of
from ingest.files.spool import ends_in_total, read_rows, spool, write_rows
from ingest.files.table import Table
from ingest.files.words import choices_of, meanings_of
from ingest.files.workspace import widen, workspace, write_parquet
from models.core.kinds import Kind
from models.core.settings import Settings
from models.core.sql import Connection, literal

LARGE_BYTES = 200_000


class Conversion:
    def __init__(
        self, table: Table, fields: Sequence[Field], kind: Kind, name: str, options: ReadOptions, settings: Settings
    ) -> None:
        self.table, self.fields, self.kind, self.name = table, fields, kind, name
        self.options, self.settings, self.zone = options, settings, options.zone(settings)
        self.meanings = {one.name: meanings_of(one.column, kind, options.values) for one in fields}
        self.typed_fields = [one for one in fields if one.column.type != "text" or one.column.choices]
        self.cells = ", ".join(f"{rules.cell(one, self.meanings[one.name])} as {text_of(one)}" for one in fields)

    def read(self, content: Path | None = None) -> Reading:
        """`content` is the table's file, if it may be streamed."""
        with workspace(self.zone) as con:
            # A totals row could pass for data where `--set` gives the time.
            if content and content.stat().st_size >= LARGE_BYTES and not ends_in_total(content):
                widen(con)
                for conversion, source in self._sources(con):
                    with suppress(duckdb.Error):
                        return conversion._streamed(con, source, content)
            return self._spooled(con)

    def plainly_checked(self, source: str) -> tuple[str, str]:
        """A SELECT that types the cells `c0`, `c1`... of another, and the condition that a row is odd or bad."""
        read = [field for field in self.fields if field.position is not None]
        doubts = [
            "reason is not null",
            " and ".join(f"{text_of(field)} is null" for field in read),
            *(f'{text_of(field)} is not null and "{field.name}" is null' for field in self.typed_fields),
        ]
        checked = self._checked(f"(select null as fault, {self.cells} from ({source}))", (), self._doubts_points)
        return checked, " or ".join(doubts)

    def _sources(self, con: Connection) -> Iterator[tuple["Conversion", str]]:
        """The ways to stream the table, the quickest first."""
        read = [(field.position, field) for field in self.fields if field.position is not None]
        if not read or self.options.leave_out:
            return
        wanted = {at: self._wanted_as(field) for at, field in read}
        if len(wanted) == len(read) and (typed := self.table.typed(con, wanted)):
            arriving = {field.name: typed.types.get(at) for at, field in read}
            fields = [replace(field, arrives_as=arriving.get(field.name)) for field in self.fields]
            yield Conversion(self.table, fields, self.kind, self.name, self.options, self.settings), typed.select
        if source := self.table.direct([*wanted]):
            yield self, source

    def _wanted_as(self, field: Field) -> str:
        """Its own type, unless its value depends on how it is spelled."""
        is_odd_number = self._doubts_points or field.unit.scale != 1 or field.name == "le"
        is_spelled = self.meanings[field.name] or (field.column.type in rules.NUMERIC and is_odd_number)
        return "text" if is_spelled else field.column.type

    @property
    def _doubts_points(self) -> bool:
        return self.table.hints_at_decimal_comma or self.options.decimal == "comma"

    def _streamed(self, con: Connection, source: str, content: Path) -> Reading:
        checked, is_doubted = self.plainly_checked(source)
        is_plain = f"case when {is_doubted} then error('not plain') else true end"
        with ThreadPoolExecutor(1) as beside:
            digest = beside.submit(self._digest, content)
            file, good = write_parquet(con, f"select {rules.stored(self.fields)} from ({checked}) where {is_plain}")
        reading = self._reading(file, good, digest.result())
        reading.warnings = self._strays(con, reading, lambda at: next(islice(self.table.rows(), at, None)).number)
        return reading

    def _spooled(self, con: Connection) -> Reading:
        unwanted = unwanted_cells(self.table.headers, self.fields, self.options, self.name)
        spooled, columns, notes = spool(con, self.table, self.fields, self.kind, unwanted)
        if spooled.stat().st_size >= LARGE_BYTES:
            widen(con)
        con.execute(f"create table cells as select row, fault, {self.cells} from {read_rows(spooled, columns)}")
        odd_names, questions = self._read_odd_values(con)
        con.execute(f"create table checked as {self._checked('cells', odd_names, False)}; drop table cells")
        written = ", ".join(f'{text_of(field)} as "{field.name}"' for field in self.fields)
        good = f"select {rules.stored(self.fields)} from checked where reason is null order by row"
        bad = f"select row, reason, {written} from checked where reason is not null order by row"
        reading = self._reading(*write_parquet(con, good), self._digest(spooled))
        reading.bad_file, reading.bad = write_parquet(con, bad)
        reading.questions += questions
        reading.words = [word for field in self.fields if choices_of(field.column) for word in _words(con, field)]
        reading.notes += self._repeated_keys(con) + notes
        numbers = "select row from checked where reason is null order by row limit 1 offset ?"
        reading.warnings = self._strays(con, reading, lambda at: con.execute(numbers, [at]).fetchall()[0][0])
        return reading

    def _read_odd_values(self, con: Connection) -> tuple[set[str], list[Question]]:
        """Names the columns with values that are not plainly written. If any, the table `odd` says what each means."""
        odd = OddValues(self.options, self.settings, self.meanings, {}, self.table.hints_at_decimal_comma)
        con.execute("create table unread (name varchar, cell varchar, row bigint, stand_in varchar)")
        derived = "case when false then ''"
        for field in self.typed_fields:
            name, cell, value = literal(field.name), text_of(field), self._plain(field, doubts_points=True)
            stand_in, meaning = rules.by_stand_in(field, self._is_local(field))
            derived += f" when name = {name} then ({meaning})::varchar"
            con.execute(f"""
                insert into unread select {name}, {cell} as cell, min(row), {stand_in} from cells
                where {cell} is not null and ({value}) is null and fault is null group by {cell}""")
            with_point = f"from cells where contains({cell}, '.') and ({value}) is not null limit 1"
            if field.column.type in rules.NUMERIC and con.execute(with_point).fetchall():
                odd.shown[field.name] = {"point"}

        names = {name for (name,) in con.execute("select distinct name from unread").fetchall()}
        if not names:
            return names, []

        def values(select: str) -> Iterator[OddValue]:
            by_name = {field.name: field for field in self.fields}
            con.execute(select)
            while some := con.fetchmany(10_000):
                yield from ((by_name[name], cell, row) for name, cell, row in some)

        columns = dict.fromkeys(("name", "cell", "meaning", "reason"), "varchar")
        odd.learn(values("select distinct name, coalesce(stand_in, cell), 0 from unread"))
        read = write_rows(odd.settled(values("select distinct name, stand_in, 0 from unread where stand_in > ''")))
        con.execute(f"""
            create table odd as
            with stand_ins as (select name, cell as stand_in, meaning as its_meaning from {read_rows(read, columns)})
            select name, cell, row, {derived} end as meaning, null::varchar as reason
            from unread left join stand_ins using (name, stand_in)""")
        read = write_rows(odd.read(values("select name, cell, row from odd where meaning is null order by row, name")))
        con.execute("drop table unread; delete from odd where meaning is null")
        con.execute(f"insert into odd by name from {read_rows(read, columns)}")
        return names, list(odd.questions.values())

    def _checked(self, cells: str, odd_names: Collection[str], doubts_points: bool) -> str:
        """Each row's texts, its typed values and, if it is bad, the reason."""
        values, joins, reasons = [], [], ["cells.fault"]
        for field in self.fields:
            value, odd = self._plain(field, doubts_points), f"odd_{field.name}"
            if field.name in odd_names:
                own = f"(from odd where name = {literal(field.name)})"
                joins.append(f"left join {own} as {odd} on {odd}.cell = {text_of(field)}")
                reasons.append(f"{odd}.reason")
                meaning = f"{odd}.meaning::{rules.SQL_TYPES[field.column.type]}"
                value = f"case when {odd}.cell is null then {value} else {meaning} end"
            values.append(f'{value} as "{field.name}"')
        ways = [*rules.faults(self.kind, self.fields), *rules.slips(self.kind, self.fields, self.settings.limits)]
        faults = [f"when {bad} then {literal(reason)}" for bad, reason in ways]
        return f"""
            select *, case when unread is not null then unread {" ".join(faults)} end as reason
            from (
                select cells.*, coalesce({", ".join(reasons)}) as unread, {", ".join(values)}
                from {cells} as cells {" ".join(joins)}
            )"""

    def _repeated_keys(self, con: Connection) -> list[str]:
        """A later row takes an earlier one's place, which would surprise someone who meant them to add up."""
        names = {field.name for field in self.fields}
        has_tasks = self.kind.name == "outcomes" and "task_id" in names
        whole_key = ("service", "task_id", "attempt") if has_tasks else self.kind.key
        if self.kind.adds_up or not (key := [name for name in whole_key if name in names]):
            return []
        keyed = "from checked where reason is null" + " and task_id is not null" * has_tasks
        hashed = ", ".join(f'"{name}"' for name in key)
        [(repeats,)] = con.execute(f"select count(*) - count(distinct hash({hashed})) {keyed}").fetchall()
        note = f"rows that repeat another's {', '.join(key)}: {repeats:,}. Only the latest of each counts."
        return [note] if repeats else []

    def _strays(self, con: Connection, reading: Reading, number_of: Callable[[int], int]) -> list[str]:
        if self.options.first_day and self.options.last_day:
            return []
        file, place = Path(reading.batch.rows), self.table.place
        return stray_rows(con, file, self.kind.name, self.settings, lambda at: f"{place} {number_of(at)}")

    def _is_local(self, field: Field) -> bool:
        return self.zone.key != "UTC" and not field.is_in_utc

    def _plain(self, field: Field, doubts_points: bool) -> str:
        is_local = self._is_local(field)
        return rules.plain(field, self.meanings[field.name], is_local=is_local, doubts_points=doubts_points)

    def _digest(self, content: Path) -> str:
        return digest_of(content, self.options, self.settings, [(one.name, one.header) for one in self.fields])

    def _reading(self, file: Path, rows: int, digest: str) -> Reading:
        batch = batch_of(self.kind.name, file, self.name, digest, self.options, self.settings)
        return Reading(batch, rows, notes=list(self.table.notes), place=self.table.place)


def _words(con: Connection, field: Field) -> list[Word]:
    cell = text_of(field)
    counted = con.execute(f"""
        select min({cell}), "{field.name}"::varchar, count(*) as rows from checked
        where {cell} is not null group by lower({cell}), 2 order by rows desc, 1 limit 25""")
    return [Word(field.name, *word) for word in counted.fetchall()]
