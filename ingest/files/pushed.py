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

from ingest.files import documents, headers, limits, rules, suggestions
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

NAME = "The push"
_AS_TEXT = "columns(*)::varchar"
_SMALL_ROWS, _SMALL_BYTES = 200, 200_000
_SHAPES = 200


class Unreadable(Refused):
    """The body is not what its type says."""


class Body(NamedTuple):
    content: bytes
    form: Literal["json", "csv"]
    kind: str
    settings: Settings


class Pushed(NamedTuple):
    rows: list[dict[str, str]]
    ignored_columns: list[str]


class _Plain(NamedTuple):
    conversion: Conversion
    cells: list[dict[str, str]]


class PushReader:
    def __init__(self) -> None:
        self._slow, self._resources = threading.Lock(), ExitStack()
        # How far ahead a time may lie is written into the checks, so they do not last.
        self._sessions: TTLCache[str, tuple[Connection, dict[object, str]]] = TTLCache(1, ttl=300)

    def plainly(self, bodies: Sequence[Body]) -> list[Pushed | None]:
        """For one thread. None for a body that must go the long way.

        A plain cell means the same beside any other, so one body cannot sway the reading of the next.
        """
        read: list[Pushed | None] = [None] * len(bodies)
        alike: dict[object, dict[int, _Plain]] = {}
        for at, body in enumerate(bodies):
            if plain := _plain_cells(body):
                alike.setdefault(_shape(plain.conversion), {})[at] = plain
        for same in alike.values():
            con, statement = self._prepared(next(iter(same.values())).conversion)
            given = json.dumps([row for plain in same.values() for row in plain.cells])
            typed = iter(con.execute(f"execute {statement}({literal(given)})").fetchall())
            for at, (conversion, cells) in same.items():
                names, found = [field.name for field in conversion.fields], [*islice(typed, len(cells))]
                if all(is_plain for is_plain, *_ in found):
                    read[at] = _pushed(conversion, [dict(zip(names, row[1:], strict=True)) for row in found])
        return read

    def the_long_way(self, body: Body) -> Pushed:
        table = _table_of(body.content, body.form)
        fields = _conversion_for(tuple(table.headers), body.kind, body.settings).fields
        conversion = Conversion(table, fields, KINDS[body.kind], NAME, AS_IT_IS, body.settings)
        _reject_misspelled(table, conversion)
        return _pushed(conversion, self._in_full(conversion))

    def _prepared(self, conversion: Conversion) -> tuple[Connection, str]:
        zone = conversion.zone
        session = self._sessions.get(zone.key)
        if session is None or len(session[1]) > _SHAPES:
            self._resources.close()
            session = self._sessions[zone.key] = self._resources.enter_context(workspace(zone)), {}
            # Only cells that need no tidying come this way, and its pattern would be compiled for every run.
            session[0].execute("create temp macro tidied(cell) as cell")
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


def _plain_cells(body: Body) -> _Plain | None:
    if len(body.content) > _SMALL_BYTES:
        return None
    try:
        table = _table_of(body.content, body.form)
        conversion = _conversion_for(tuple(table.headers), body.kind, body.settings)
        _reject_misspelled(table, conversion)
        readers, rows = cell_readers(conversion.fields), [*islice(table.rows(), _SMALL_ROWS + 1)]
        if not 0 < len(rows) <= _SMALL_ROWS or any(row.fault for row in rows):
            return None
        cells = [{f"c{at}": read(row.cells[at]) for at, read in readers} for row in rows]
    except Exception:  # it is raised again on the long way, to this body's sender alone
        return None
    texts = (cell for row in cells for cell in row.values())
    is_tidy = all(cell.isprintable() and unicodedata.is_normalized("NFC", cell) for cell in texts)
    return _Plain(conversion, cells) if is_tidy else None


def _reject_misspelled(table: Table, conversion: Conversion) -> None:
    positions = {field.name: field.position for field in conversion.fields}
    for theirs, ours in suggestions.misspelled(table.headers, conversion.fields, conversion.kind).items():
        at, our_at = table.headers.index(theirs), positions.get(ours)
        # Beside our own column it is only an extra one, as `service_id` is beside `service`.
        if our_at is None or any(row.cells[at] is not None and row.cells[our_at] is None for row in table.rows()):
            raise Refused(
                f"{NAME} has the column {theirs[:60]!r}, which looks like a misspelling of {ours}. "
                "No rows were stored. Rename or remove the column, and send it again."
            )


def _pushed(conversion: Conversion, rows: list[dict[str, str]]) -> Pushed:
    used = {field.position for field in conversion.fields}
    return Pushed(
        [{name: cell for name, cell in row.items() if cell is not None} for row in rows],
        [header for position, header in enumerate(conversion.table.headers) if position not in used],
    )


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
