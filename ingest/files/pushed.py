"""A small body of rows that a program sent, through the same typing and checks as a file.

Setting the checks up takes far longer than running them on a row. So they are prepared once for each set of columns,
and bodies that arrive together share a run. Only a body with something odd in it goes the long way, which also words
what is wrong.
"""

import csv
import io
import json
import threading
import unicodedata
from collections.abc import Hashable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from typing import Literal, NamedTuple

from cachetools import LRUCache, TTLCache, cached

from ingest.files import documents, headers, limits, rules
from ingest.files.convert import Conversion
from ingest.files.options import AS_IT_IS
from ingest.files.reading import select_from
from ingest.files.spool import cell_readers
from ingest.files.table import Row, Table
from ingest.files.workspace import workspace
from models.core.errors import Refused
from models.core.kinds import KINDS
from models.core.settings import Settings
from models.core.sql import Connection, literal
from models.core.together import Together

NAME = "The push"
_AS_TEXT = "columns(*)::varchar"
_SMALL_ROWS = 200
_SHAPES = 200
_Cells = list[dict[str, str]]


class Unreadable(Refused):
    """The body is not what its type says."""


class Pushed(NamedTuple):
    rows: list[dict[str, str]]
    ignored_columns: list[str]


class PushReader:
    def __init__(self) -> None:
        self._typed, self._slow, self._resources = Together(self._type_all), threading.Lock(), ExitStack()
        # How far ahead a time may lie is written into the checks, so they do not last.
        self._sessions: TTLCache[str, tuple[Connection, dict[object, str]]] = TTLCache(1, ttl=300)

    def read(self, body: bytes, form: Literal["json", "csv"], kind: str, settings: Settings) -> Pushed:
        table = _table_of(body, form)
        prepared = _conversion_for(tuple(table.headers), kind, settings)
        fields = prepared.fields
        rows = self._plainly(prepared, table)
        rows = rows or self._in_full(Conversion(table, fields, KINDS[kind], NAME, AS_IT_IS, settings))
        used = {field.position for field in fields}
        return Pushed(
            [{name: cell for name, cell in row.items() if cell is not None} for row in rows],
            [header for position, header in enumerate(table.headers) if position not in used],
        )

    def _plainly(self, conversion: Conversion, table: Table) -> list[dict[str, str]] | None:
        readers = cell_readers(conversion.fields)
        cells: _Cells = []
        for row in table.rows():
            if row.fault or len(cells) == _SMALL_ROWS:
                return None
            cells.append({f"c{at}": read(row.cells[at]) for at, read in readers})
            if not all(cell.isprintable() and unicodedata.is_normalized("NFC", cell) for cell in cells[-1].values()):
                return None
        names, found = [field.name for field in conversion.fields], self._typed((conversion, cells))
        rows = [dict(zip(names, values, strict=True)) for is_plain, *values in found if is_plain]
        return rows if len(rows) == len(cells) else None

    def _type_all(self, bodies: list[tuple[Conversion, _Cells]]) -> list[list[tuple[str, ...]]]:
        """A plain cell means the same beside any other, so one body cannot sway the reading of the next."""
        alike: dict[object, list[tuple[Conversion, _Cells]]] = {}
        for conversion, cells in bodies:
            alike.setdefault(_shape(conversion), []).append((conversion, cells))
        typed: dict[object, Iterator[tuple[str, ...]]] = {}
        for shape, same in alike.items():
            con, statement = self._prepared(same[0][0])
            given = json.dumps([row for _, cells in same for row in cells])
            typed[shape] = iter(con.execute(f"execute {statement}({literal(given)})").fetchall())
        return [list(islice(typed[_shape(conversion)], len(cells))) for conversion, cells in bodies]

    def _prepared(self, conversion: Conversion) -> tuple[Connection, str]:
        zone = conversion.zone
        session = self._sessions.get(zone.key)
        if session is None or len(session[1]) > _SHAPES:
            self._resources.close()
            session = self._sessions[zone.key] = self._resources.enter_context(workspace(zone)), {}
            # Only cells that need no tidying come this way, and its pattern would be compiled for every run.
            session[0].execute("set threads = 1; create or replace macro tidied(cell) as cell")
        con, statements = session
        shape = _shape(conversion)
        if shape not in statements:
            columns = json.dumps([{f"c{at}": "varchar" for at, _ in cell_readers(conversion.fields)}])
            source = f"select unnest(from_json($1::varchar, {literal(columns)}), recursive := true)"
            checked, is_doubted = conversion.plainly_checked(source)
            typed = f"select not ({is_doubted}) as is_plain, {rules.stored(conversion.fields)} from ({checked})"
            name = f"shape_{len(statements)}"
            con.execute(f"prepare {name} as select is_plain, columns(* exclude (is_plain))::varchar from ({typed})")
            statements[shape] = name
        return con, statements[shape]

    def _in_full(self, conversion: Conversion) -> list[dict[str, str]]:
        with self._slow:
            reading = conversion.read()
        faults = [f"row {one.row}: {one.text}" if one.row else one.text for one in reading.questions]
        faults += [f"row {row['row']}: {row['reason']}" for row in reading.bad_rows(5)]
        if faults:
            causes = "; ".join(fault.partition(", or pass --")[0] for fault in faults[:5])
            raise Refused(f"{NAME}, {causes}. None of its rows was taken. Mend it, and send it again.")
        return select_from(reading.batch.rows, _AS_TEXT, "")


def _what_it_depends_on(names: tuple[str, ...], kind: str, settings: Settings) -> Hashable:
    return names, kind, settings.currency, settings.timezone, settings.limits.model_dump_json()


@cached(LRUCache(_SHAPES), key=_what_it_depends_on, lock=threading.Lock())
def _conversion_for(names: tuple[str, ...], kind: str, settings: Settings) -> Conversion:
    """Of these columns, without any rows."""
    fields = headers.fields_of(list(names), KINDS[kind], AS_IT_IS, NAME)
    if lacks := headers.lacking((field.name for field in fields), KINDS[kind]):
        needed = "; ".join(" or ".join(need) for need in lacks)
        raise Refused(f"{NAME} lacks what {kind} need: {needed}. It has: {headers.listed(list(names))}.")
    fields = headers.with_currency(fields, KINDS[kind], settings.currency, NAME)
    return Conversion(Table(list(names), lambda: iter(())), fields, KINDS[kind], NAME, AS_IT_IS, settings)


def _shape(conversion: Conversion) -> object:
    return conversion.kind.name, conversion.zone, conversion.settings.limits.model_dump_json(), *conversion.fields


def _table_of(body: bytes, form: str) -> Table:
    try:
        text = body.decode("utf-8-sig").strip()
        table = _csv_table(text) if form == "csv" else _json_table(text)
    except (UnicodeError, csv.Error) as error:
        raise Unreadable(f"{NAME} is not {form.upper()} in UTF-8: {error}.") from None
    except Refused as refusal:
        raise Unreadable(str(refusal).removesuffix(" If the file is truncated, export it again.")) from None
    if table is None:
        raise Refused(
            f"{NAME} has no rows. Send a JSON object, a list of them, one a line, or CSV with a header. "
            "With curl, send a file as `--data-binary @FILE`, since `-d` drops its line breaks."
        )
    return table


def _json_table(text: str) -> Table | None:
    lines = text.split("\n")
    if len(lines) > 1 and lines[0].rstrip().endswith("}") and lines[1].lstrip()[:1] in "{" and text[0] == "{":
        records = [documents.parse(line, NAME, number) for number, line in enumerate(lines, 1) if line.strip()]
    else:
        records = documents.parse(text, NAME) if text else []
    return documents.document_table([records] if isinstance(records, dict) else records, NAME)


def _csv_table(text: str) -> Table | None:
    names, *body = [*filter(None, csv.reader(io.StringIO(text, newline=""), strict=True))] or [[]]
    limits.check_width(NAME, len(names))

    def rows() -> Iterator[Row]:
        for number, cells in enumerate(body, 2):
            fits: Sequence[object] = cells if len(cells) == len(names) else [None] * len(names)
            yield Row(number, fits, "" if fits is cells else f"it has {len(cells)} cells, and the header {len(names)}")

    return Table([name.strip() for name in names], rows) if body else None
