"""Commands that look after a home: check, rebuild, compact, backup, restore, and SQL access."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import FirstDay, Format, LastDay, OutputFormat, filters_of, home_of, snapshot_of
from app.cli.output import note, show, show_pages
from models.core.names import some_of

commands = typer.Typer()


@commands.command()
def check(
    context: typer.Context,
    each_case: Annotated[
        bool, typer.Option("--all", help="A row for every case, instead of one for each kind.")
    ] = False,
    output: OutputFormat = Format.table,
) -> None:
    """Check that the ledger adds up to the bill, and list what is doubtful in the data."""
    from models.operations import audit
    from models.reports.findings import COLUMNS

    found = audit.check(home_of(context), each_case=each_case)
    if found or output is not Format.table:
        show(found, output, COLUMNS)
    if any(finding["severity"] == "error" for finding in found):
        raise typer.Exit(1)
    note(f"The ledger adds up to the bill. Findings: {len(found)}.")


@commands.command()
def rebuild(context: typer.Context) -> None:
    """Work out every published table again from the loads."""
    from models.operations import audit

    audit.rebuild(home_of(context))
    note("Rebuilt and published.")


@commands.command()
def compact(
    context: typer.Context,
    keep_days: Annotated[
        int | None, typer.Option(min=0, max=36_500, help="Overrides keep_detail_days under [warehouse].")
    ] = None,
) -> None:
    """Drop replaced rows, and old months' requests and metric samples. Every figure stays."""
    from models.operations import compaction

    done = compaction.compact(home_of(context), keep_days)
    print(f"Dropped {done.replaced_rows:,} replaced rows and {done.detail_rows:,} old requests and samples.")
    print(f"The warehouse went from {done.bytes_before / 1e6:,.1f} MB to {done.bytes_after / 1e6:,.1f} MB.")
    if done.first_live_day:
        print(f"What the requests showed before {done.first_live_day} is fixed. Policies and prices still apply to it.")
    if loads := done.final_loads:
        print(f"These loads can no longer be undone: {some_of(loads, 20)}.")
    else:
        print("Every load that could be undone still can be.")


@commands.command()
def backup(context: typer.Context, file: Annotated[Path, typer.Argument(help="The zip file to write.")]) -> None:
    """Write the warehouse and the settings to one file. The dashboard can keep running."""
    from models.operations.backup import back_up

    back_up(home_of(context), file)
    print(f"Backed up to {file}.")


@commands.command()
def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A file made by backup.")],
    force: Annotated[
        bool, typer.Option("--force", help="Restore even if later loads, closes or settings are discarded.")
    ] = False,
) -> None:
    """Bring back a backup. What it replaces is kept in a folder of the home."""
    from models.operations import backup as backups

    aside = backups.restore(home_of(context), file, force=force)
    print(f"Restored {file}." + (f" What it replaced is in {aside}." if aside else ""))


@commands.command()
def query(
    context: typer.Context,
    statement: Annotated[str, typer.Argument(metavar="SQL", help="A DuckDB query.")],
    output: OutputFormat = Format.table,
) -> None:
    """Run SQL on the published tables."""
    from models.published import analysis

    show_pages(analysis.query(snapshot_of(context), statement), output)


@commands.command()
def export(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="Where to write the files.")],
    tables: Annotated[
        list[str] | None, typer.Option("--table", metavar="NAME", help="Only this table; may be repeated.")
    ] = None,
    first: FirstDay = None,
    last: LastDay = None,
) -> None:
    """Write the published tables as Parquet, a file a table."""
    from models.published import analysis

    show(analysis.export(snapshot_of(context), folder, tables or [], filters_of(first, last)), Format.table)
