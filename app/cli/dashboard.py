"""`serve` and `demo`: the dashboard on the home's data, or on sample data."""

from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.declaration import command
from app.cli.output import note
from app.reports.parameters import Param

if TYPE_CHECKING:
    from models.core.home import Home

commands = typer.Typer()

Port = Annotated[int, Param("The port to listen on.", "N", min=1, max=65535)]
NoBrowser = Annotated[bool, Param("Do not open a browser.")]
Address = Annotated[str, Param("The address to listen on. Beyond loopback it needs sign-in or --open.", "IP")]
Open = Annotated[bool, Param("No sign-in: whoever can reach the address sees and may change everything.", name="open")]


@command(commands)
def demo(
    home: "Home",
    port: Port = 8501,
    no_browser: NoBrowser = False,
    address: Address = "127.0.0.1",
    is_open: Open = False,
    reset: Annotated[bool, Param("Forget what was uploaded or closed in the demo.")] = False,
) -> None:
    """Open the dashboard on synthetic data. The demo has a home of its own, and never touches yours."""
    from dataclasses import replace

    from app.dashboard import launch
    from models.core.days import now
    from models.core.settings.access import Access
    from sample_data.demo import default_path, prepare

    launch.require_sign_in_beyond_loopback(Access(), address, is_open)  # before the wait, not after it
    launch.require_free_port(address, port)
    home = replace(home, path=default_path())
    note(f"The demo's data is synthetic. Other commands read it with: goodspend --home {home.path}")
    prepare(home, now().date(), afresh=reset)
    launch.serve(home, port, open_browser=not no_browser, address=address, is_open=is_open)


@command(commands)
def serve(
    home: "Home",
    port: Port = 8501,
    no_browser: NoBrowser = False,
    address: Address = "127.0.0.1",
    is_open: Open = False,
) -> None:
    """Open the dashboard on the home's data."""
    from app.dashboard import launch

    launch.serve(home, port, open_browser=not no_browser, address=address, is_open=is_open)
