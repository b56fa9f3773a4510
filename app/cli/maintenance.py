"""Maintenance commands: check, rebuild, compact, backup, restore, and SQL access."""

from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli.declaration import command, snapshot_of
from app.cli.output import OutputFormat, note, show, show_pages
from app.reports.declaration import Result
from app.reports.parameters import Param, Period
from models.core.home import Home
from models.core.names import some_of

commands = typer.Typer()


@command(commands)
def check(
    home: Home, each_case: Annotated[bool, Param("List every case, not one per kind.", name="all")] = False
) -> Result[Any]:
    """Reconcile the ledger and list data problems."""
    from models.operations import audit
    from models.reports.findings import COLUMNS

    found = audit.check(home, each_case=each_case)
    failed = any(finding["severity"] == "error" for finding in found)
    notes = [] if failed else [f"The ledger adds up to the bill. Findings: {len(found)}."]
    return Result(found, COLUMNS, notes, failed, if_empty="")


@command(commands)
def rebuild(home: Home) -> None:
    """Recompute all published tables."""
    from models.operations import audit

    audit.rebuild(home)
    note("Rebuilt and published.")


@command(commands)
def compact(
    home: Home,
    keep_days: Annotated[int | None, Param("Override keep_detail_days.", min=0, max=36_500)] = None,
) -> None:
    """Delete replaced rows and old telemetry, keeping all figures."""
    from models.operations import compaction

    done = compaction.compact(home, keep_days)
    print(f"Dropped {done.replaced_rows:,} replaced rows and {done.detail_rows:,} old requests and samples.")
    print(f"The warehouse went from {done.bytes_before / 1e6:,.1f} MB to {done.bytes_after / 1e6:,.1f} MB.")
    if done.first_live_day:
        print(f"Usage before {done.first_live_day} is now frozen. Policies and prices still apply to it.")
    if loads := done.final_loads:
        print(f"These loads can no longer be undone: {some_of(loads, 20)}.")
    else:
        print("Undo is still available for the same loads.")


@command(commands)
def backup(home: Home, file: Annotated[Path, Param("The zip file to write.", positional=True)]) -> None:
    """Back up the warehouse and settings.

    The dashboard can keep running.
    """
    from models.operations.backup import back_up

    back_up(home, file)
    print(f"Backed up to {file}.")


@command(commands)
def restore(
    home: Home,
    file: Annotated[Path, Param("A file made by backup.", positional=True)],
    force: Annotated[bool, Param("Discard later loads, closes and settings.")] = False,
) -> None:
    """Restore a backup.

    The replaced files are kept in a folder of the home.
    """
    from models.operations import backup as backups

    aside = backups.restore(home, file, force=force)
    print(f"Restored {file}." + (f" The replaced files are in {aside}." if aside else ""))


@command(commands)
def query(
    home: Home,
    statement: Annotated[str, Param("A DuckDB query.", "SQL", positional=True)],
    output: OutputFormat = "table",
) -> None:
    """Run SQL on the published tables."""
    from models.published import analysis

    show_pages(analysis.query(snapshot_of(home), statement), output)


@command(commands)
def export(
    home: Home,
    filters: Period,
    folder: Annotated[Path, Param("Where to write the files.", positional=True)],
    tables: Annotated[list[str] | None, Param("Only this table. Repeatable.", "NAME", "table")] = None,
) -> None:
    """Export the published tables as Parquet."""
    from models.published import analysis

    show(analysis.export(snapshot_of(home), folder, tables or [], filters), "table")
