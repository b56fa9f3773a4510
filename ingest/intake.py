"""From a file of any kind and format to a batch that is ready to load."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import duckdb

from ingest.files import headers, suggestions
from ingest.files.batches import batch_of, digest_of
from ingest.files.input_file import InputFile
from ingest.files.option_checks import VALUE_OPTIONS, reject_unused_options
from ingest.files.options import DEFAULT_OPTIONS, ReadOptions
from ingest.files.reading import Extent, ReadResult
from ingest.files.records import validate_records
from ingest.files.table import Table
from ingest.files.text import WINDOWS
from ingest.files.trials import reject_unnamed_trials
from ingest.files.validator import Validator
from ingest.sources import Format, recognised, traces
from models.core.errors import Flag, Message, Refused
from models.core.kinds import KINDS
from models.core.settings import Settings
from models.warehouse.batch import Batch

__all__ = ["OPENCOST_KINDS", "ReadOptions", "format_of", "likely_kind", "read_file", "table_of", "validate_file"]

OPENCOST_KINDS = ("allocations", "assets")


def read_file(path: Path, kind: str, settings: Settings, options: ReadOptions = DEFAULT_OPTIONS) -> Batch:
    """The batch's temporary file is removed once nothing refers to the batch."""
    return validate_file(InputFile(path, options), kind, settings, options).accepted(options.skip_bad_rows)


def validate_file(
    file: InputFile, kind: str, settings: Settings, options: ReadOptions, *, with_words: bool = False
) -> ReadResult:
    """Keeps the bad rows and open questions. `with_words` also counts the distinct values of choice columns."""
    try:
        if kind in OPENCOST_KINDS:
            reject_unused_options(
                file, kind, options, "an OpenCost export", ("leave_out", "skip_bad_rows", *VALUE_OPTIONS)
            )
            return _opencost(file, kind, settings, options)
        native = format_of(file, kind, options)
        if native and native.TITLE == traces.TITLE and kind == "requests":
            reject_unused_options(file, kind, options, native.TITLE, VALUE_OPTIONS)
            reading = traces.read_file(file, options, settings)
        elif native:
            reading = _native(file, native, kind, settings, options, with_words)
        else:
            reading = _table(file, kind, settings, options, with_words)
    except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
        raise Refused(
            f"{file.name} could not be read: {error}. Check the free space for temporary files (TMPDIR)."
        ) from None
    except UnicodeEncodeError as error:
        raise Refused(f"{file.name} contains an invalid character ({error}). Export it again.") from None
    reject_unused_options(file, kind, options, native.TITLE if native else None)
    if not (reading.rows or reading.bad or reading.extent):
        raise Refused(f"{file.name} has no rows of {kind}. Check the export's period and filters.")
    if file.encoding == WINDOWS and not options.encoding:
        cause = "it is not UTF-8, so it is read as Windows-1252."
        fix = Flag("encoding", "If names look wrong, name another <how>.")
        reading.warnings = [*reading.warnings, Message(cause, fix)]
    return reading


def format_of(file: InputFile, kind: str, options: ReadOptions) -> Format | None:
    """The other tool's format that the file is in, unless it has our columns or is mapped to them."""
    # Traces come first, since their lines are too large to sample as a table's.
    if kind in traces.KINDS and not options.map and traces.recognises(file):
        return cast(Format, traces)
    try:
        fields = headers.fields_of(file.table.headers, KINDS[kind], options, file.name) if file.table else []
    except Refused:
        fields = []
    if not headers.missing_required((field.name for field in fields), KINDS[kind]):
        return None
    native = recognised(file, kind)
    if native and kind not in native.KINDS:
        raise _wrong_kind(file, native.TITLE, kind, native.KINDS)
    return native


def likely_kind(file: InputFile) -> str | None:
    """Guesses the file's kind."""
    from ingest.sources.opencost.exports import export_of

    if traces.recognises(file):
        return "requests"
    if file.is_json and '"totalCost"' in file.head:
        return "assets" if re.search(r'"type"\s*:\s*"(Node|Disk)"', file.head) else "allocations"
    if export_of(file):
        return "allocations"
    names = file.table.headers if file.columns and file.table else []
    if kind := suggestions.kind_by_name(names):
        return kind
    native = recognised(file, "outcomes")
    return native.KINDS[0] if native else suggestions.kind_by_guess(names)


def table_of(file: InputFile, kind: str) -> Table:
    if file.is_json and '"totalCost"' in file.head:
        raise _wrong_kind(file, "an OpenCost response", kind, OPENCOST_KINDS[:1])
    if (table := file.table) is None:
        raise Refused(
            f"{file.name} contains no table of {kind}, and its format is not recognised. "
            "Save it as CSV, xlsx, JSON Lines or Parquet, with a header and a row for each record."
        )
    return table


def _native(
    file: InputFile, native: Format, kind: str, settings: Settings, options: ReadOptions, with_words: bool
) -> ReadResult:
    extents: list[Extent] = []
    file.warnings, file.notes = [], []  # a page reads one file again at each change of the options

    def records() -> Iterator[dict[str, object]]:
        try:
            for record in native.records(file, kind, options, settings):
                if isinstance(record, Extent):
                    extents.append(record)
                else:
                    yield record
        except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError, RecursionError) as error:
            raise Refused(
                f"{file.name} looks like {native.TITLE}, but a part is missing or malformed "
                f"({error!r:.100}). Export it again, unedited, or save it as a table with Goodspend's columns."
            ) from error

    # A bill's lines are left out before they are summed.
    own = replace(options, map={}, leave_out={} if kind == "invoices" else options.leave_out)
    own = replace(own, timezone=options.timezone or getattr(native, "ZONE", None))
    reading = validate_records(kind, records(), file.name, settings, own, with_words)
    reading.notes = [f"recognised as {native.TITLE}.", *reading.notes, *file.notes]
    # A format's rows can depend on the settings too, as a bill's clusters do.
    digest = digest_of(file.path, options, settings) + digest_of(reading.batch.rows, options, settings)[:16]
    reading.batch = replace(reading.batch, digest=digest, is_part=kind == "invoices")
    if extents:
        reading.limit_to(extents[0])
    reading.warnings = [*file.warnings, *reading.warnings]
    return reading


def _table(file: InputFile, kind: str, settings: Settings, options: ReadOptions, with_words: bool) -> ReadResult:
    table = table_of(file, kind)
    fields = headers.fields_of(table.headers, KINDS[kind], options, file.name)
    if headers.missing_required((field.name for field in fields), KINDS[kind]):
        raise suggestions.missing_columns(table, fields, KINDS[kind], file.name)
    suggestions.reject_misspelled(table.headers, fields, KINDS[kind], options.map, file.name)
    fields = headers.with_currency(fields, KINDS[kind], settings.currency, file.name)
    reading = Validator(table, fields, KINDS[kind], file.name, options, settings).read(with_words=with_words)
    if kind == "outcomes":
        reject_unnamed_trials(reading.batch, table.headers, fields, options)
    # The page names every column and the command only some, so the digest uses the resolved mapping.
    resolved = replace(options, map={field.name: field.header for field in fields}, sheet=table.sheet)
    reading.batch = replace(reading.batch, digest=digest_of(file.path, resolved, settings))
    reading.notes.extend(suggestions.unused_columns(table.headers, fields, KINDS[kind]))
    return reading


def _opencost(file: InputFile, kind: str, settings: Settings, options: ReadOptions) -> ReadResult:
    from ingest.sources.opencost.exports import read_export
    from ingest.sources.opencost.response import read_allocations, read_assets

    if options.set.keys() - {"cluster"}:
        raise Refused(f"{file.name}: {kind} are read as OpenCost writes them, and only their cluster can be set.")
    read = read_allocations if kind == "allocations" else read_assets
    cluster = options.set.get("cluster")
    exported = read_export(file, cluster) if kind == "allocations" else None
    rows, notes = exported or (read(file.path, file.name, cluster), [])
    digest = digest_of(file.path, options, settings)
    return ReadResult(batch_of(kind, rows, file.name, digest, options, settings), rows.num_rows, notes=notes)


def _wrong_kind(file: InputFile, title: str, kind: str, held: Sequence[str]) -> Refused:
    return Refused(
        f"{file.name} is the wrong kind: it was recognised as {title}, which holds {' and '.join(held)}, not {kind}.",
        suggestions.load_as(held[0]),
    )
