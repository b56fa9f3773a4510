"""Records from a source or another tool's format, through the same typing and checks as a file."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from ingest.files.batches import digest_of
from ingest.files.headers import fields_of, resolve_columns, with_currency
from ingest.files.options import DEFAULT_OPTIONS, ReadOptions
from ingest.files.reading import ReadResult
from ingest.files.table import Row, Table, header_key
from ingest.files.validator import Validator
from models.core.errors import Flag, Refused
from models.core.kinds import KINDS
from models.core.settings import Settings
from models.warehouse.batch import Batch

Records = Iterable[Mapping[str, object]]


def from_records(
    kind: str, records: Records, *, name: str, settings: Settings, options: ReadOptions = DEFAULT_OPTIONS
) -> Batch:
    """Values or text under our column names, or those of `options.map`. No records make an empty batch.

    A time without a zone, `datetime` or text, is local as in a file: give UTC times their zone.
    """
    return accepted_batch(validate_records(kind, records, name, settings, options), settings, options)


def accepted_batch(reading: ReadResult, settings: Settings, options: ReadOptions = DEFAULT_OPTIONS) -> Batch:
    """Records have no file, so their digest is of the validated rows."""
    batch = reading.accepted(options.skip_bad_rows)
    return replace(batch, digest=digest_of(batch.rows, options, settings))


def validate_records(
    kind: str, records: Records, name: str, settings: Settings, options: ReadOptions, with_words: bool = False
) -> ReadResult:
    mapped = resolve_columns(options.map, KINDS[kind], "--map")
    wanted = [mapped.get(column.name) or column.name for column in KINDS[kind].columns]
    wanted += [*filter(None, mapped.values()), *options.leave_out]
    headers = list({header_key(header): header for header in wanted}.values())
    fields = fields_of(headers, KINDS[kind], options, name)
    if any(field.column.type == "money" and field.unit.currency for field in fields):
        # Every one of our columns is looked for, so only a mapped or given currency is known to be there.
        chosen = [one for one in fields if one.name != "currency" or one.constant or "currency" in mapped]
        named = with_currency(chosen, KINDS[kind], settings.currency, name)
        fields = named if any(one.name == "currency" for one in named) else fields
    seen: set[str] = set()
    table = Table(headers, lambda: _rows(records, headers, seen), place="record")
    reading = Validator(table, fields, KINDS[kind], name, options, settings).read(with_words=with_words)
    given = {field.name for field in fields if field.constant is not None or header_key(field.header) in seen}
    for ours, theirs in mapped.items():
        if seen and theirs and ours not in given:
            raise Refused(f"{name} has no column {theirs!r}, which is mapped to {ours}. Correct the mapping.")
    for column in options.leave_out:
        if seen and header_key(mapped.get(column) or column) not in seen:
            raise Refused(f"{name} has no column {column!r} to filter rows by.", Flag("leave-out", "Correct it <how>."))
    for need in KINDS[kind].needs:
        if seen and given.isdisjoint(need):
            raise Refused(f"{name} has no column for {' or '.join(need)}. Add one, or map one to it.")
    return reading


def _rows(records: Records, headers: list[str], seen: set[str]) -> Iterator[Row]:
    shape: tuple[str, ...] | None = None
    keys: list[str] = []
    for number, record in enumerate(records, 1):
        if tuple(record) != shape:
            shape, spelled = tuple(record), {header_key(key): key for key in record}
            keys = [spelled.get(header_key(header), header) for header in headers]
            seen.update(spelled)
        yield Row(number, list(map(record.get, keys)))
