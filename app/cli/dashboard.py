"""`serve` and `demo`: the dashboard on the home's data, or on sample data."""

from typing import Annotated

import typer

from app.cli.declaration import command
from app.cli.output import note
from app.cli.pulling import interval_seconds
from app.reports.parameters import Param
from models.core.errors import Refused
from models.core.home import Home

commands = typer.Typer()

Port = Annotated[int, Param("The port to listen on.", "N", min=1, max=65535)]
NoBrowser = Annotated[bool, Param("Do not open a browser.")]
Address = Annotated[str, Param("The address to listen on. Anything but loopback needs sign-in or --open.", "IP")]
Open = Annotated[bool, Param("Skip sign-in: every visitor is an admin.", name="open")]


@command(commands)
def demo(
    home: Home,
    port: Port = 8501,
    no_browser: NoBrowser = False,
    address: Address = "127.0.0.1",
    is_open: Open = False,
    reset: Annotated[bool, Param("Discard your changes to the demo.")] = False,
) -> None:
    """Open the dashboard on synthetic data.

    The demo uses a separate home, or the empty folder given as --home.
    """
    from dataclasses import replace

    from app.dashboard import launch
    from models.core.days import now
    from models.core.settings.access import Access
    from sample_data.demo import default_path, prepare

    launch.require_sign_in_beyond_loopback(Access(), address, is_open)  # before the wait, not after it
    launch.require_free_port(address, port)
    if home.path == home.default_path():
        home = replace(home, path=default_path())
    note(f"The demo's data is synthetic. Other commands read it with: goodspend --home {home.path}")
    prepare(home, now().date(), afresh=reset)
    launch.serve(home, port, open_browser=not no_browser, address=address, is_open=is_open)


@command(commands)
def serve(
    home: Home,
    opencost: Annotated[str | None, Param("A source for a new settings file.", "URL")] = None,
    prometheus: Annotated[str | None, Param("A source for a new settings file.", "URL")] = None,
    every: Annotated[str, Param("The pause between pulls.", "TIME")] = "15m",
    no_pull: Annotated[bool, Param("Do not pull, notify or compact.")] = False,
    port: Port = 8501,
    no_browser: NoBrowser = False,
    address: Address = "127.0.0.1",
    is_open: Open = False,
) -> None:
    """Run the dashboard, the API and scheduled pulls.

    It pulls at start, on a schedule and when the settings change: first the latest hours, then any gaps and
    the sources' history. After each pull it sends what `notify` would.
    """
    interval_s = interval_seconds(every)

    from app.dashboard import launch
    from sample_data.demo import is_demo

    if is_demo(home) and (opencost or prometheus):
        raise Refused("This is the demo's home, which never pulls. Choose another with --home.")
    _save_sources(home, {"opencost": opencost, "prometheus": prometheus})
    pull_every_s = None if no_pull or is_demo(home) else interval_s
    launch.serve(home, port, open_browser=not no_browser, address=address, is_open=is_open, pull_every_s=pull_every_s)


def _save_sources(home: Home, urls: dict[str, str | None]) -> None:
    """Addresses that the settings already have are skipped, so that the same command starts the server again."""
    from ingest.remote.source import named
    from models.core.settings.starter import write_starter

    def is_saved(table: str, url: str) -> bool:
        saved = named(table, getattr(home.settings(), table)).values()
        return url.strip().rstrip("/") in [one.url.rstrip("/") for one in saved]

    if new := {table: url for table, url in urls.items() if url and not is_saved(table, url)}:
        write_starter(home.settings_file, new)
        note(f"Wrote {home.settings_file}.")
