"""The options that several commands share."""

from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.reports import parameters
from models.core.filters import Filters

if TYPE_CHECKING:
    from models.core.home import Home
    from models.published.snapshot import Snapshot


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


_DAY = ["%Y-%m-%d"]
FirstDay = Annotated[datetime | None, typer.Option("--from", formats=_DAY, metavar="DAY", help="The first day.")]
LastDay = Annotated[datetime | None, typer.Option("--to", formats=_DAY, metavar="DAY", help="The last day, included.")]
OutputFormat = Annotated[Format, typer.Option("--format", help="How to print the result.")]


def checked_month(text: str | None) -> str | None:
    try:
        return text if text is None else parameters.parse_month(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


Month = Annotated[str, typer.Argument(metavar="YYYY-MM", callback=checked_month, help="The month.")]


def as_option(name: str, param: parameters.Param) -> Any:
    names = () if param.positional else (f"--{param.public(name)}",)
    make: Any = typer.Argument if param.positional else typer.Option
    return make(*names, metavar=param.metavar, help=param.help, min=param.min, max=param.max)


def filters_of(first: datetime | None, last: datetime | None) -> Filters:
    return parameters.filters_of(first and first.date(), last and last.date())


def home_of(context: typer.Context) -> "Home":
    from app.cli.progress import ProgressBar
    from models.core.home import Home

    bar = ProgressBar()
    context.call_on_close(bar.close)
    home = Home(context.obj or Home.default_path(), progress=bar)
    home.make_private()
    return home


def snapshot_of(context: typer.Context) -> "Snapshot":
    from models.operations.current import open_snapshot

    return open_snapshot(home_of(context))
