"""`goodspend`: registers the commands, and turns an error into a message and an exit code."""

import gc
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli import alerts, dashboard, loading, maintenance, month_end, notifying, planning, pricing, pulling, tokens
from app.cli.declaration import report_group
from models.core.errors import InvalidParameter, Refused

cli = typer.Typer(
    help="Show what your GPU and API money bought.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"max_content_width": 120},
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
cli.add_typer(report_group("report", "Report on cost, GPU use and outcomes."))
cli.add_typer(report_group("month", "Check a month, explain its bill, and follow budgets."))
for module in (dashboard, loading, pricing, pulling, alerts, notifying, month_end, planning, tokens, maintenance):
    cli.add_typer(module.commands)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"goodspend {version('goodspend')}")
        raise typer.Exit


@cli.callback()
def choose_home(
    context: typer.Context,
    home: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The folder for settings and data. Default: GOODSPEND_HOME or the user's data folder."
        ),
    ] = None,
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    context.obj = home


def run(arguments: list[str] | None = None) -> None:
    gc.set_threshold(50_000)  # at the default, collecting during imports takes a tenth of a report's time
    os.umask(0o077)  # the home, backups and exports all hold bills
    log = logging.getLogger("goodspend")
    log.handlers, log.propagate = [logging.StreamHandler(sys.stderr)], False
    log.setLevel(logging.INFO)
    try:
        cli(arguments, prog_name="goodspend")
    except InvalidParameter as error:
        print(f"Error: Invalid value{f' for --{error.name}' if error.name else ''}: {error}", file=sys.stderr)
        sys.exit(2)
    except Refused as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
