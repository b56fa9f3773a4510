"""`goodspend`: gathers the commands, and turns a refusal into a message and exit code 1."""

import gc
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli import (
    alerts,
    dashboard,
    loading,
    month_end,
    notifying,
    outcomes,
    planning,
    pulling,
    reports,
    serving,
    sweeping,
    tokens,
    upkeep,
)
from models.core.errors import Refused

cli = typer.Typer(
    help="What your Kubernetes GPU money bought.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
report = typer.Typer(help="Read the ledger.", no_args_is_help=True)
for group in (reports.report, outcomes.report, serving.report):
    report.add_typer(group)
cli.add_typer(report, name="report")
for module in (dashboard, loading, pulling, reports, alerts, notifying, month_end, planning, tokens, upkeep, sweeping):
    cli.add_typer(module.commands)


@cli.callback()
def choose_home(
    context: typer.Context,
    home: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The data folder; else GOODSPEND_HOME, else the user's data folder."),
    ] = None,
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
    except Refused as refusal:
        print(f"Error: {refusal}", file=sys.stderr)
        sys.exit(1)
