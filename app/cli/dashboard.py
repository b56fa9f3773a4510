"""`serve` and `demo`: the dashboard on the home's data, or on sample data."""

from typing import Annotated

import typer

from app.cli.options import home_of

commands = typer.Typer()

Port = Annotated[int, typer.Option(min=1, max=65535, metavar="N", help="The port to listen on.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]


@commands.command()
def serve(context: typer.Context, port: Port = 8501, no_browser: NoBrowser = False) -> None:
    """Open the dashboard on the home's data."""
    from app.dashboard import launch

    home = home_of(context)
    home.settings()
    launch.serve(home, port, open_browser=not no_browser)
