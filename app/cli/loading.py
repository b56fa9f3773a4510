"""`load`, `loads` and `undo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.cli.options import FirstDay, Format, LastDay, OutputFormat, filters_of, home_of
from app.cli.output import note, show
from models.core.errors import Refused
from models.core.kinds import KINDS

if TYPE_CHECKING:
    from ingest.files.reading import Reading
    from models.core.home import Home
    from models.warehouse.batch import Batch

commands = typer.Typer()
_MOST_SERVICES_NAMED = 10


def _text(metavar: str, help_: str, *names: str) -> object:
    return typer.Option(*names, metavar=metavar, help=help_)


@commands.command()
def load(
    context: typer.Context,
    kind: Annotated[str, typer.Argument(metavar="KIND", help=f"One of: {', '.join(KINDS)}.")],
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="The files, which may be compressed.", readable=False),
    ],
    source: Annotated[
        str, _text("NAME", "Where the rows come from; daily counts replace only their own source's.")
    ] = "files",
    first: FirstDay = None,
    last: LastDay = None,
    columns: Annotated[
        list[str] | None, _text("OURS=THEIRS", "The file's column for one of ours; may be repeated.", "--map")
    ] = None,
    constants: Annotated[
        list[str] | None, _text("COLUMN=VALUE", "One value for every row; may be repeated.", "--set")
    ] = None,
    values: Annotated[
        list[str] | None,
        _text("THEIRS=OURS", "What a word means, as in Good=pass; may be repeated.", "--value"),
    ] = None,
    leave_out: Annotated[
        list[str] | None,
        _text("COLUMN=VALUE", "Rows that do not count, as in Status=spam; may be repeated.", "--leave-out"),
    ] = None,
    timezone: Annotated[
        str | None, _text("ZONE", "The zone of times that have none; else the settings'.", "--timezone")
    ] = None,
    dates: Annotated[Literal["day-first", "month-first"] | None, typer.Option(help="How to read 02/11/2026.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, typer.Option(help="The decimal mark, for 1,234.")] = None,
    repeated_hour: Annotated[
        Literal["first", "second"] | None, typer.Option(help="Which is meant when the clocks go back.")
    ] = None,
    encoding: Annotated[str | None, _text("NAME", "If not UTF-8, UTF-16 or Windows-1252.")] = None,
    sheet: Annotated[str | None, _text("NAME", "The sheet of a workbook.")] = None,
    score: Annotated[str | None, _text("NAME", "The scorer that decides, in a log that has several.")] = None,
    saved: Annotated[str | None, _text("NAME", "Use the mapping saved as [imports.NAME].", "--import")] = None,
    save_import: Annotated[str | None, _text("NAME", "Save these flags as [imports.NAME].")] = None,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Load the good rows even if some are bad.")
    ] = False,
    bad_rows: Annotated[Path | None, _text("FILE", "Write the bad rows here as CSV, with numbers and reasons.")] = None,
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Replace a FOCUS bill or a day's counts; let allocations cut a stored window."),
    ] = False,
    add: Annotated[
        bool,
        typer.Option("--add", help="Add to stored invoices or a day's counts; load a cluster that has another's pods."),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be added and replaced; store nothing.")
    ] = False,
) -> None:
    """Load files, then build and publish: all of them, or none.

    --from and --to say which days the files cover, so that a day without rows counts as a quiet one.
    """
    if kind not in KINDS:
        raise typer.BadParameter(f"{kind!r} is not one of {', '.join(KINDS)}.", param_hint="KIND")
    if bad_rows and bad_rows.resolve() in [file.resolve() for file in files]:
        raise typer.BadParameter("that would overwrite a file that is being loaded.", param_hint="--bad-rows")
    if add and kind not in ("outcomes", "invoices", "allocations"):
        raise typer.BadParameter("it is for outcomes, invoices and allocations only.", param_hint="--add")
    if add and replace and kind != "allocations":
        raise typer.BadParameter("it cannot go with --replace.", param_hint="--add")
    period = filters_of(first, last)

    from ingest.files.opened import Opened
    from ingest.files.parts import with_parts_joined
    from ingest.intake import ReadOptions, examine
    from ingest.sources.extent import together
    from models.operations import writer

    home = home_of(context)
    settings = home.settings()
    options = ReadOptions(
        source=source,
        first_day=period.first_day,
        last_day=period.last_day,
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
        readings.append(examine(Opened(file, options), kind, settings, options))
    home.progress("Reading", len(files), len(files))
    if bad_rows:
        _write_bad_rows(readings, bad_rows)
    batches = with_parts_joined([reading.accepted(options.skip_bad_rows) for reading in together(readings)])
    if dry_run:
        for receipt in writer.rehearse(home, batches, built=False)[0]:
            print(f"{receipt.name} would add {receipt.added:,} rows and replace {receipt.replaced:,}.")
            for warning in receipt.warnings:
                note(f"Warning: {warning}")
        return
    if save_import:
        from models.operations.editing import save_import as save

        save(home, save_import, mapping)
        note(f"Saved as [imports.{save_import}]. Next time, pass --import {save_import}.")
    for receipt in writer.load(home, batches):
        print(receipt)
        for warning in receipt.warnings:
            note(f"Warning: {warning}")
    if kind == "outcomes":
        _warn_of_services_without_cost(home, batches)


@commands.command()
def loads(
    context: typer.Context,
    with_undone: Annotated[bool, typer.Option("--all", help="List undone loads too.")] = False,
    last: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the newest N. By default 200 in a table, else all.")
    ] = None,
    output: OutputFormat = Format.table,
) -> None:
    """List the loads, oldest first."""
    from models.operations.history import list_loads

    columns = ["id", "kind", "source", "name", "rows", "replaced", "loaded_at", "loaded_by"]
    default = 200 if output is Format.table else None
    rows = list_loads(home_of(context), with_undone=with_undone, last=last or default)
    show(rows, output, [*columns, "undone_at"] if with_undone else columns)
    if not last and len(rows) == default:
        note(f"These are the newest {default}. Pass --last N for more, or --format csv for all.")


@commands.command()
def undo(
    context: typer.Context,
    load_id: Annotated[int, typer.Argument(metavar="ID", help="The load's id, from `goodspend loads`.")],
) -> None:
    """Take a load back, as if it had never been made."""
    from models.operations import writer

    receipt = writer.undo(home_of(context), load_id)
    print(f"Undid load {receipt.id}: {receipt.name}, {receipt.kind}: {receipt.rows:,} rows taken back.")


def _pairs(given: list[str] | None, flag: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for pair in given or ():
        if "=" not in pair:
            raise typer.BadParameter(f"{pair!r} needs an equals sign, as in NAME=VALUE.", param_hint=flag)
        # Only the side that is theirs can hold an equals sign of its own.
        left, right = map(str.strip, pair.rsplit("=", 1) if flag == "--value" else pair.split("=", 1))
        if pairs.setdefault(left, right) != right:
            raise typer.BadParameter(f"{left!r} is given twice.", param_hint=flag)
    return pairs


def _lists(given: list[str] | None, flag: str) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for pair in given or ():
        [(name, value)] = _pairs([pair], flag).items()
        lists.setdefault(name, []).append(value)
    return lists


def _write_bad_rows(readings: list["Reading"], target: Path) -> None:
    from app.exports.plain import as_csv

    rows = [{"file": one.batch.name} | row for one in readings for row in one.bad_rows()]
    columns = dict.fromkeys(["file", "row", "reason", *(column for row in rows for column in row)])
    try:
        target.write_text(as_csv([columns | row for row in rows], list(columns)), encoding="utf-8")
    except OSError as error:
        raise Refused(f"{target}: {error.strerror}. Choose another place for --bad-rows.") from None


def _warn_of_services_without_cost(home: "Home", batches: list["Batch"]) -> None:
    from ingest.files.reading import services_of
    from models.core.settings import name_key
    from models.operations.current import open_snapshot
    from models.reports.loads import services_without_cost

    named = {name_key(service): service for batch in batches for service in services_of(batch)}
    unknown = services_without_cost(open_snapshot(home), list(named.values())[:1000])
    for service, nearest in list(unknown.items())[:_MOST_SERVICES_NAMED]:
        fix = "Load its allocations, or add this name to the aliases of the service that has the cost."
        if nearest:
            names = " or ".join(map(repr, nearest))
            fix = f"Did you mean {names}? If so, add it to that service's aliases in goodspend.toml."
        note(f"Warning: the service {service!r} has no cost, so it has no cost per verified outcome. {fix}")
