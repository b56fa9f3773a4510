"""Makes a command of each declared report."""

from collections.abc import Callable
from typing import Any

import typer

from app.cli.options import Format, OutputFormat, as_option, snapshot_of
from app.cli.output import note, show
from app.reports import REPORTS
from app.reports.declaration import Report, with_parameters


def command_of(report: Report) -> Callable[..., None]:
    def command(context: typer.Context, output: OutputFormat = Format.table, **given: Any) -> None:
        if context.invoked_subcommand:
            return
        arguments = report.parse(given)
        result = report.function(snapshot_of(context), **arguments)
        show(result.rows, output, result.columns)
        note(*result.notes)
        raise typer.Exit(result.failed)

    with_parameters(command, report, as_option)
    return command


def report_group(name: str, about: str) -> typer.Typer:
    """The reports whose command begins with `name`."""
    group = typer.Typer(name=name, help=about, no_args_is_help=True)
    for report in REPORTS.values():
        if report.command.startswith(f"{name} "):
            group.command(report.command.split()[1])(command_of(report))
    return group
