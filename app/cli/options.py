"""The options that several commands share."""

from datetime import UTC, datetime, tzinfo
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from models.core.errors import Refused
from models.core.filters import Filters

if TYPE_CHECKING:
    from models.core.home import Home
    from models.published.snapshot import Snapshot


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


_DAY = ["%Y-%m-%d"]
_TIMES = ["%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%S%z"]
MadeAt = Annotated[
    datetime | None, typer.Option("--at", formats=_TIMES, metavar="TIME", help="When the change was made.")
]
FirstDay = Annotated[datetime | None, typer.Option("--from", formats=_DAY, metavar="DAY", help="The first day.")]
LastDay = Annotated[datetime | None, typer.Option("--to", formats=_DAY, metavar="DAY", help="The last day, included.")]
Clusters = Annotated[
    list[str] | None, typer.Option("--cluster", metavar="NAME", help="Only this cluster; may be repeated.")
]
Teams = Annotated[list[str] | None, typer.Option("--team", metavar="NAME", help="Only this team; may be repeated.")]
Services = Annotated[
    list[str] | None, typer.Option("--service", metavar="NAME", help="Only this service; may be repeated.")
]
OutputFormat = Annotated[Format, typer.Option("--format", help="How to print the result.")]


def filters_of(
    first: datetime | None,
    last: datetime | None,
    clusters: list[str] | None = None,
    teams: list[str] | None = None,
    services: list[str] | None = None,
) -> Filters:
    if first and last and last < first:
        raise typer.BadParameter(f"{last:%Y-%m-%d} is before --from {first:%Y-%m-%d}.", param_hint="--to")
    days = (first.date() if first else None, last.date() if last else None)
    return Filters(*days, tuple(clusters or ()), tuple(teams or ()), tuple(services or ()))


def in_utc(moment: datetime | None, zone: tzinfo) -> datetime | None:
    """A time without a zone is in `zone`."""
    if moment and not 1900 < moment.year < 9000:
        raise Refused(f"The year {moment.year} is out of range. Give the time of the change.")
    return moment and moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def home_of(context: typer.Context) -> "Home":
    from app.cli.progress import ProgressBar
    from models.core.home import Home

    bar = ProgressBar()
    context.call_on_close(bar.close)
    home = Home(context.obj or Home.default_path(), progress=bar)
    home.make_private()
    return home


def snapshot_of(context: typer.Context) -> "Snapshot":
    """A route gives the command its caller's snapshot in place of a home."""
    from models.operations.current import open_snapshot
    from models.published.snapshot import Snapshot

    return context.obj if isinstance(context.obj, Snapshot) else open_snapshot(home_of(context))
