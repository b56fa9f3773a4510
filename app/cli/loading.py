"""`load`, `loads`, `undo` and `sweep`."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.cli.declaration import command
from app.cli.output import OutputFormat, note, show
from app.reports.parameters import FILTERS, Param, Period, filters_of
from models.core.errors import InvalidParameter, Refused
from models.core.home import Home
from models.core.kinds import KINDS

if TYPE_CHECKING:
    from ingest.files.reading import ReadResult
    from models.published.snapshot import Snapshot
    from models.warehouse.batch import Batch

commands = typer.Typer()
_MAX_SERVICES_NAMED = 10


@command(commands)
def load(
    home: Home,
    filters: Period,
    kind: Annotated[str, Param(f"One of: {', '.join(KINDS)}.", "KIND", positional=True)],
    files: Annotated[list[Path], Param("The files, which may be compressed.", "FILE...", positional=True)],
    source: Annotated[str, Param("The rows' origin. Daily counts replace only the same source's.", "NAME")] = "files",
    columns: Annotated[
        list[str] | None, Param("Read a column under another name. Repeatable.", "OURS=THEIRS", "map")
    ] = None,
    constants: Annotated[list[str] | None, Param("Give every row a value. Repeatable.", "COLUMN=VALUE", "set")] = None,
    values: Annotated[
        list[str] | None, Param("Translate a value, as in Good=pass. Repeatable.", "THEIRS=OURS", "value")
    ] = None,
    leave_out: Annotated[list[str] | None, Param("Skip matching rows. Repeatable.", "COLUMN=VALUE")] = None,
    timezone: Annotated[str | None, Param("The file's time zone. Default: the settings'.", "ZONE")] = None,
    dates: Annotated[Literal["day-first", "month-first"] | None, Param("How to read 02/11/2026.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, Param("How to read 1,234.")] = None,
    repeated_hour: Annotated[
        Literal["first", "second"] | None, Param("Which hour is meant when clocks go back.")
    ] = None,
    encoding: Annotated[str | None, Param("If not UTF-8, UTF-16 or Windows-1252.", "NAME")] = None,
    sheet: Annotated[str | None, Param("The workbook sheet.", "NAME")] = None,
    score: Annotated[str | None, Param("The scorer that decides the verdict.", "NAME")] = None,
    saved: Annotated[str | None, Param("Use a saved mapping.", "NAME", "import")] = None,
    save_import: Annotated[str | None, Param("Save these flags as [imports.NAME].", "NAME")] = None,
    skip_bad_rows: Annotated[bool, Param("Load only the valid rows.")] = False,
    bad_rows: Annotated[Path | None, Param("Save invalid rows, with reasons, as CSV.", "FILE")] = None,
    replace: Annotated[bool, Param("Replace a FOCUS bill, a day's counts or partly overlapped windows.")] = False,
    add: Annotated[bool, Param("Add to stored invoices or counts, or accept a cluster with another's pods.")] = False,
    dry_run: Annotated[bool, Param("Preview the result.")] = False,
) -> None:
    """Load files: all of them, or none.

    --from and --to say which days the files cover, so that a day without rows counts as a quiet one.
    """
    if kind not in KINDS:
        raise InvalidParameter(None, f"{kind!r} is not one of {', '.join(KINDS)}.")
    if bad_rows and bad_rows.resolve() in [file.resolve() for file in files]:
        raise InvalidParameter("bad-rows", "that would overwrite a file that is being loaded.")
    if (add or replace) and kind not in ("outcomes", "invoices", "allocations"):
        raise InvalidParameter("add" if add else "replace", "it is for outcomes, invoices and allocations only.")
    if add and replace and kind != "allocations":
        raise InvalidParameter("add", "it cannot be combined with --replace.")

    from ingest.files.input_file import InputFile
    from ingest.files.parts import with_pages_joined, with_parts_joined
    from ingest.intake import ReadOptions, validate_file
    from models.operations import writer

    settings = home.settings()
    options = ReadOptions(
        source=source,
        first_day=filters.first_day,
        last_day=filters.last_day,
        replace=replace,
        add=add,
        map=_pairs(columns, "--map"),
        set=_pairs(constants, "--set"),
        values=_pairs(values, "--value"),
        leave_out=_lists(leave_out, "--leave-out"),
        timezone=timezone,
        dates=dates,
        decimal=decimal,
        repeated_hour=repeated_hour,
        encoding=encoding,
        sheet=sheet,
        score=score,
        skip_bad_rows=skip_bad_rows,
    )
    options = options.using(saved, kind, settings) if saved else options
    mapping = options.as_import(kind)
    readings = []
    for done, file in enumerate(files):
        home.progress(f"Reading {file.name}", done, len(files))
        readings.append(validate_file(InputFile(file, options), kind, settings, options))
    home.progress("Reading", len(files), len(files))
    if bad_rows:
        _write_bad_rows(readings, bad_rows)
    batches = with_parts_joined([reading.accepted(options.skip_bad_rows) for reading in with_pages_joined(readings)])
    if dry_run:
        for receipt in writer.dry_run(home, batches, built=False)[0]:
            print(f"{receipt.name} would add {receipt.added:,} rows and replace {receipt.replaced:,}.")
            for warning in receipt.warnings:
                note(f"Warning: {warning}")
        return
    if save_import:
        from models.operations.editing import save_import as save

        save(home, save_import, mapping)
        note(f"Saved as [imports.{save_import}]. Next time, pass --import {save_import}.")
    receipts = writer.load(home, batches)
    for receipt in receipts:
        print(receipt)
        for warning in receipt.warnings:
            note(f"Warning: {warning}")
    if kind == "outcomes":
        from models.operations.current import open_snapshot
        from models.reports.outcomes.questions import after_loads

        snapshot = open_snapshot(home)
        _warn_of_services_without_cost(snapshot, batches)
        note(*after_loads(snapshot, [receipt.id for receipt in receipts]))


@command(commands)
def loads(
    home: Home,
    with_undone: Annotated[bool, Param("Include undone loads.", name="all")] = False,
    last: Annotated[int | None, Param("Only the newest N. Tables default to 200.", "N", min=1)] = None,
    output: OutputFormat = "table",
) -> None:
    """List the loads, oldest first."""
    from models.operations.history import list_loads

    columns = ["id", "kind", "source", "name", "rows", "replaced", "loaded_at", "loaded_by"]
    default = 200 if output == "table" else None
    rows = list_loads(home, with_undone=with_undone, last=last or default)
    show(rows, output, [*columns, "undone_at"] if with_undone else columns)
    if not last and len(rows) == default:
        note(f"These are the newest {default}. Pass --last N for more, or --format csv for all.")


@command(commands)
def undo(
    home: Home, load_id: Annotated[int, Param("The load's id, from `goodspend loads`.", "ID", positional=True)]
) -> None:
    """Reverse a load."""
    from models.operations import writer

    receipt = writer.undo(home, load_id)
    print(f"Undid load {receipt.id}: {receipt.name}, {receipt.kind}: {receipt.rows:,} rows removed.")


@command(commands)
def sweep(
    home: Home,
    logs: Annotated[str, Param("A Parquet file, folder or pattern that Spark can read.", positional=True)],
    first: Annotated[date, FILTERS["first"]],
    last: Annotated[date, FILTERS["last"]],
    master: Annotated[str | None, Param("Spark's master URL.")] = None,
    tasks: Annotated[bool, Param("Keep the requests needed for per-task cost.", name="tasks/--no-tasks")] = True,
) -> None:
    """Summarise very large request logs on Apache Spark."""
    filters_of(first, last)
    try:
        from pyspark.errors import PySparkException

        from models.operations.spark import sweep as on_spark
    except ModuleNotFoundError as error:
        raise Refused(f"{error.name} is not installed. Install Goodspend with its `spark` extra.") from None
    try:
        receipts = on_spark.sweep(home, on_spark.session(master), logs, first, last, tasks)
    except PySparkException as error:
        cause = str(error).splitlines()[0]
        raise Refused(f"Spark stopped: {cause} Nothing was loaded. Check Java, the master and the logs.") from None
    print(*receipts, sep="\n")


def _pairs(given: list[str] | None, flag: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for pair in given or ():
        if "=" not in pair:
            raise InvalidParameter(flag.removeprefix("--"), f"{pair!r} needs an equals sign, as in NAME=VALUE.")
        # Only the side that is theirs can hold an equals sign of its own.
        left, right = map(str.strip, pair.rsplit("=", 1) if flag == "--value" else pair.split("=", 1))
        if pairs.setdefault(left, right) != right:
            raise InvalidParameter(flag.removeprefix("--"), f"{left!r} is given twice.")
    return pairs


def _lists(given: list[str] | None, flag: str) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for pair in given or ():
        [(name, value)] = _pairs([pair], flag).items()
        lists.setdefault(name, []).append(value)
    return lists


def _write_bad_rows(readings: list["ReadResult"], target: Path) -> None:
    from app.exports.plain import as_csv

    rows = [{"file": one.batch.name} | row for one in readings for row in one.bad_rows()]
    columns = dict.fromkeys(["file", "row", "reason", *(column for row in rows for column in row)])
    try:
        target.write_text(as_csv([columns | row for row in rows], list(columns)), encoding="utf-8")
    except OSError as error:
        raise Refused(f"{target}: {error.strerror}. Choose another path for --bad-rows.") from None


def _warn_of_services_without_cost(snapshot: "Snapshot", batches: list["Batch"]) -> None:
    from ingest.files.reading import services_of
    from models.core.settings import name_key
    from models.reports.loads import services_without_cost

    named = {name_key(service): service for batch in batches for service in services_of(batch)}
    unknown = services_without_cost(snapshot, list(named.values())[:1000])
    for service, nearest in list(unknown.items())[:_MAX_SERVICES_NAMED]:
        fix = "Load its allocations, or add this name to the aliases of the service that has the cost."
        if nearest:
            names = " or ".join(map(repr, nearest))
            fix = f"Did you mean {names}? If so, add it to that service's aliases in goodspend.toml."
        note(f"Warning: the service {service!r} has no cost, so it has no cost per verified outcome. {fix}")
