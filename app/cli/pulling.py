"""`pull` and `init`."""

import re
import sys
from time import monotonic, sleep, strftime
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.declaration import command
from app.cli.notifying import notify_after_pull
from app.cli.output import Format, OutputFormat, note, show
from app.cli.sigterm import stop_on_sigterm
from app.reports.parameters import Param, Period
from models.core.errors import InvalidParameter, Refused
from models.core.home import Home

if TYPE_CHECKING:
    from ingest.pull.run import PullResult
    from ingest.remote.feed import PullOptions

commands = typer.Typer()
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


@command(commands)
def init(
    home: Home,
    opencost: Annotated[str | None, Param("A source for a new settings file.", "URL")] = None,
    prometheus: Annotated[str | None, Param("A source for a new settings file.", "URL")] = None,
    output: OutputFormat = "table",
) -> None:
    """Write a commented goodspend.toml, and test its connections.

    An existing file is never changed. Reports which data each source has, and exits
    1 if one cannot be reached.
    """
    from ingest.pull.feeds import configured
    from ingest.pull.run import probe
    from models.core.settings.starter import write_starter

    urls = {table: url for table, url in {"opencost": opencost, "prometheus": prometheus}.items() if url}
    is_new = write_starter(home.settings_file, urls)
    note(f"Wrote {home.settings_file}." if is_new else f"{home.settings_file} exists, and was left as it is.")
    if not (feeds := configured(home)):
        note("Next: set url under [opencost] there, and run `goodspend init` again to test it.")
        return
    checks = probe(feeds)
    show(checks, output)
    if any(check["status"] == "failed" for check in checks):
        raise typer.Exit(1)
    note("Next: `goodspend serve`, which pulls automatically.")


@command(commands)
def pull(
    home: Home,
    filters: Period,
    source: Annotated[
        str | None, Param("opencost, prometheus, or a name in [sources].", "[SOURCE]", positional=True)
    ] = None,
    every: Annotated[str | None, Param("Repeat at this interval, such as 15m.", "TIME")] = None,
    replace: Annotated[bool, Param("Replace partly overlapped windows, and a drop folder's earlier files.")] = False,
    output: OutputFormat = "table",
) -> None:
    """Fetch new data from the sources.

    Without dates, each source resumes where it stopped, reads finished hours only and rereads the last
    few. An interrupted backfill resumes when it is run again. Queries and drop folders always resume
    from their cursor. If one source fails the others are still loaded, and the exit code is 1.
    It ends with `notify`.
    """
    interval_s = interval_seconds(every) if every is not None else None
    if interval_s and (filters.last_day or replace):
        raise InvalidParameter("every", "It cannot be combined with --to or --replace.")

    from ingest.remote.feed import PullOptions

    options = PullOptions(filters.first_day, filters.last_day, replace)
    with stop_on_sigterm(exit_code=0 if interval_s else 143):
        if interval_s:
            note(f"Pulling every {every}. Stop with Ctrl+C.")
            _keep_pulling(home, source, options, output, interval_s)
        elif not all([_pull_once(home, source, options, output), notify_after_pull(home)]):
            raise typer.Exit(1)


def _keep_pulling(home: Home, source: str | None, options: "PullOptions", output: Format, interval_s: int) -> None:
    from ingest.remote.feed import PullOptions

    started = monotonic()
    backfill = None if _pull_once(home, source, options, output) else options.first_day
    notify_after_pull(home)
    while True:
        sleep(interval_s - (monotonic() - started) % interval_s)
        note(strftime("%Y-%m-%d %H:%M:%S"))
        try:
            if _pull_once(home, source, PullOptions(backfill), output):
                backfill = None
            notify_after_pull(home)
        except Refused as error:  # the settings may be in mid-edit
            note(f"Error: {error}")


def _pull_once(home: Home, source: str | None, options: "PullOptions", output: Format) -> bool:
    from ingest.pull import feeds, run

    pulls = run.pull(home, feeds.chosen(home, source), options)
    show([one.summary() for one in pulls], output, ("source", "status", "loads", "added", "replaced"))
    sys.stdout.flush()
    note_problems(pulls)
    return not any(one.errors for one in pulls)


def note_problems(pulls: list["PullResult"]) -> None:
    for one in pulls:
        for warning in one.warnings:
            note(f"Warning: {warning}")
        for error in one.errors:
            note(f"Error: {one.feed.name}: {error}")


def interval_seconds(interval: str) -> int:
    given = re.fullmatch(r"([1-9]\d{0,4})([smhd])", interval.strip())
    if not given:
        raise InvalidParameter("every", "Give a number and a unit, such as 90s, 15m or 1h.")
    return int(given[1]) * _SECONDS[given[2]]
