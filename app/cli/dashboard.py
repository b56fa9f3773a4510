"""`serve` and `demo`: the dashboard on the home's data, or on sample data."""

from typing import Annotated

import typer

from app.cli.options import home_of
from app.cli.output import note

commands = typer.Typer()

Port = Annotated[int, typer.Option(min=1, max=65535, metavar="N", help="The port to listen on.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]
Address = Annotated[
    str,
    typer.Option(metavar="IP", help="The address to listen on. Beyond loopback it needs sign-in or --open."),
]
Open = Annotated[
    bool,
    typer.Option("--open", help="No sign-in: whoever can reach the address sees and may change everything."),
]


@commands.command()
def demo(
    context: typer.Context,
    port: Port = 8501,
    no_browser: NoBrowser = False,
    address: Address = "127.0.0.1",
    is_open: Open = False,
    reset: Annotated[bool, typer.Option("--reset", help="Forget what was uploaded or closed in the demo.")] = False,
) -> None:
    """Open the dashboard on synthetic data. The demo has a home of its own, and never touches yours."""
    from dataclasses import replace

    from app.dashboard import launch
    from models.core.days import now
    from models.core.settings.access import Access
    from sample_data.demo import default_path, prepare

    launch.refuse_if_exposed(Access(), address, is_open)  # before the wait, not after it
    launch.refuse_if_taken(address, port)
    home = replace(home_of(context), path=default_path())
    note(f"The demo's data is synthetic. Other commands read it with: goodspend --home {home.path}")
    prepare(home, now().date(), afresh=reset)
    launch.serve(home, port, open_browser=not no_browser, address=address, is_open=is_open)


@commands.command()
def serve(
    context: typer.Context,
    port: Port = 8501,
    no_browser: NoBrowser = False,
    address: Address = "127.0.0.1",
    is_open: Open = False,
) -> None:
    """Open the dashboard on the home's data."""
    from app.dashboard import launch

    launch.serve(home_of(context), port, open_browser=not no_browser, address=address, is_open=is_open)
