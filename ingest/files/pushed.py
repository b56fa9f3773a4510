"""The bodies of pushes, validated as files are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Literal, NamedTuple

from ingest.files import documents, headers, suggestions
from ingest.files.delimited import delimited_table
from ingest.files.options import DEFAULT_OPTIONS
from ingest.files.reading import select_from
from ingest.files.scratch import scratch_file
from ingest.files.table import Table
from ingest.files.validator import Validator
from ingest.files.workspace import workspace
from models.core import sql
from models.core.errors import Refused
from models.core.kinds import KINDS, Kind
from models.core.settings import Settings

NAME = "The push"


class Unreadable(Refused):
    """The body is not in the format that its content type says."""


class Body(NamedTuple):
    content: bytes
    form: Literal["json", "csv"]
    kind: str
    settings: Settings


class Pushed(NamedTuple):
    rows: list[dict[str, str]]
    ignored_columns: list[str]


def read_pushes(bodies: Sequence[Body]) -> list[Pushed | Exception]:
    """Bodies with the same columns are validated in one run."""
    results: dict[int, Pushed | Exception] = {}
    groups = defaultdict[object, dict[int, Table]](dict)
    for at, body in enumerate(bodies):
        try:
            one = _table_of(body)
            groups[body.kind, id(body.settings), one.is_grid, one.hints_at_decimal_comma, *one.headers][at] = one
        except Exception as error:
            results[at] = error
    for group in groups.values():
        first = bodies[min(group)]
        results.update(zip(group, _validate([*group.values()], KINDS[first.kind], first.settings), strict=True))
    return [results[at] for at in range(len(bodies))]


def _validate(tables: Sequence[Table], kind: Kind, settings: Settings) -> list[Pushed | Exception]:
    rows = [[*one.rows()] for one in tables]
    table = replace(tables[0], rows=lambda: chain(*rows), scan=lambda _: None)
    try:
        fields = _fields_of(table, kind, settings)
        validator = partial(Validator, table, fields, kind, NAME, DEFAULT_OPTIONS, settings)
        typed = validator().first_pass_rows() or (_second_pass(validator()) if len(tables) == 1 else [])
    except Exception as error:
        if len(tables) == 1:
            return [error]
        typed = []
    # One body must not fail another, nor decide how its 02/11/2026 is read.
    if len(tables) > 1 and len(typed) != sum(map(len, rows)):
        return [result for one in tables for result in _validate([one], kind, settings)]
    used = {field.position for field in fields}
    ignored = [header for at, header in enumerate(table.headers) if at not in used]
    filled = ({name: cell for name, cell in row.items() if cell is not None} for row in typed)
    return [Pushed([*islice(filled, len(some))], ignored) if typed else _no_rows() for some in rows]


def _second_pass(validator: Validator) -> list[sql.Row]:
    with workspace(validator.zone) as con:
        reading = validator.validate(con)
    faults = [f"row {one.row}: {one.text}" for one in reading.questions]
    if faults := faults + [f"row {row['row']}: {row['reason']}" for row in reading.bad_rows(5)]:
        raise Refused(f"{NAME}, {'; '.join(faults[:5])}. No rows were stored. Fix them and send it again.")
    return select_from(reading.batch.rows, "columns(*)::varchar", "")


def _fields_of(table: Table, kind: Kind, settings: Settings) -> list[headers.Field]:
    fields = headers.fields_of(table.headers, kind, DEFAULT_OPTIONS, NAME)
    positions = {field.name: field.position for field in fields}
    for theirs, ours in suggestions.misspelled(table.headers, fields, kind).items():
        at, our_at = table.headers.index(theirs), positions.get(ours)
        # Beside our own column it is only an extra one, as `service_id` is beside `service`.
        if our_at is None or any(row.cells[at] is not None and row.cells[our_at] is None for row in table.rows()):
            raise Refused(
                f"{NAME} has the column {theirs[:60]!r}, which looks like a misspelling of {ours}. "
                "No rows were stored. Rename or remove the column, and send it again."
            )
    if missing := headers.missing_required(positions, kind):
        needed = "; ".join(" or ".join(need) for need in missing)
        raise Refused(f"{NAME} lacks what {kind.name} need: {needed}. It has: {headers.listed(table.headers)}.")
    return headers.with_currency(fields, kind, settings.currency, NAME)


def _table_of(body: Body) -> Table:
    try:
        text = body.content.decode("utf-8-sig")
        if body.form == "csv":
            (file := scratch_file()).write_bytes(text.encode())
            table = delimited_table(file, NAME, text[:65_536], ())
        else:
            records = documents.parse(text, NAME)
            table = documents.document_table([records] if isinstance(records, dict) else records, NAME)
        rows = [*table.rows()] if table else []
    except UnicodeError as error:
        raise Unreadable(f"{NAME} is not {body.form.upper()} in UTF-8: {error}.") from None
    except Refused as refusal:
        raise Unreadable(refusal) from None
    if not (table and rows):
        raise _no_rows()
    return replace(table, rows=lambda: iter(rows))


def _no_rows() -> Refused:
    return Refused(
        f"{NAME} has no rows. Send a JSON object, a list of them, JSON Lines, or CSV with a header. "
        "With curl, send a file as `--data-binary @FILE`, since `-d` drops its line breaks."
    )
