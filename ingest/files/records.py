"""Records from a source or another tool's format, through the same typing and checks as a file."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ingest.files.batches import digest_of
from ingest.files.convert import Conversion
from ingest.files.headers import by_our_names, fields_of, with_currency
from ingest.files.options import AS_IT_IS, ReadOptions
from ingest.files.reading import Reading
from ingest.files.table import Row, Table, squashed
from models.core.errors import Refused
from models.core.kinds import KINDS
from models.core.settings import Settings
from models.warehouse.batch import Batch

Records = Iterable[Mapping[str, object]]
_ADDED_IN_FORMAT_2 = {"requests": tuple(column.name for column in KINDS["requests"].columns[18:])}


class _RecordConversion(Conversion):
    def _digest(self, content: Path) -> str:
        """Records fill in every column. Blank new ones do not count, so that a file stored before them is a repeat."""
        added = _ADDED_IN_FORMAT_2.get(self.kind.name, ())
        headers = [(one.name, one.header) for one in self.fields if one.name not in added]
        blanks = sum(one.name in added and one.position is not None for one in self.fields)
        return digest_of(content, self.options, self.settings, headers, blanks)


def from_records(
    kind: str, records: Records, *, name: str, settings: Settings, options: ReadOptions = AS_IT_IS
) -> Batch:
    """Values or text under our column names, or those of `options.map`. No records make an empty batch.

    A time without a zone, `datetime` or text, is local as in a file: give UTC times their zone.
    """
    return examine_records(kind, records, name, settings, options).accepted(options.skip_bad_rows)


def examine_records(kind: str, records: Records, name: str, settings: Settings, options: ReadOptions) -> Reading:
    mapped = by_our_names(options.map, KINDS[kind], "--map")
    wanted = [mapped.get(column.name) or column.name for column in KINDS[kind].columns]
    wanted += [*filter(None, mapped.values()), *options.leave_out]
    headers = list({squashed(header): header for header in wanted}.values())
    fields = fields_of(headers, KINDS[kind], options, name)
    if any(field.column.type == "money" and field.unit.currency for field in fields):
        # Every one of our columns is looked for, so only a mapped or given currency is known to be there.
        told = [one for one in fields if one.name != "currency" or one.constant or "currency" in mapped]
        named = with_currency(told, KINDS[kind], settings.currency, name)
        fields = named if any(one.name == "currency" for one in named) else fields
    seen: set[str] = set()
    table = Table(headers, lambda: _rows(records, headers, seen), place="record")
    reading = _RecordConversion(table, fields, KINDS[kind], name, options, settings).read()
    given = {field.name for field in fields if field.constant is not None or squashed(field.header) in seen}
    for ours, theirs in mapped.items():
        if seen and theirs and ours not in given:
            raise Refused(f"{name} has no column {theirs!r}, which is mapped to {ours}. Correct the mapping.")
    for column in options.leave_out:
        if seen and squashed(mapped.get(column) or column) not in seen:
            raise Refused(f"{name} has no column {column!r} to leave rows out by. Correct --leave-out.")
    for need in KINDS[kind].needs:
        if seen and given.isdisjoint(need):
            raise Refused(f"{name} has no column for {' or '.join(need)}. Add one, or map one to it.")
    return reading


def _rows(records: Records, headers: list[str], seen: set[str]) -> Iterator[Row]:
    shape: tuple[str, ...] | None = None
    keys: list[str] = []
    for number, record in enumerate(records, 1):
        if tuple(record) != shape:
            shape, spelled = tuple(record), {squashed(key): key for key in record}
            keys = [spelled.get(squashed(header), header) for header in headers]
            seen.update(spelled)
        yield Row(number, list(map(record.get, keys)))
