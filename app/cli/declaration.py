"""Makes Typer's commands from declared functions: a report takes a snapshot first, and any other command a home."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.output import FORMAT, Format, note, show
from app.cli.progress import ProgressBar
from app.reports import REPORTS
from app.reports.declaration import Declaration, Report, with_parameters
from app.reports.parameters import Param

if TYPE_CHECKING:
    from models.core.home import Home
    from models.published.snapshot import Snapshot

Handler = Callable[..., None]


def command(group: typer.Typer, name: str | None = None) -> Callable[[Handler], Handler]:
    return lambda function: group.command(name or function.__name__)(command_handler(function))


def command_handler(function: Handler) -> Handler:
    def handle(context: typer.Context, **given: Any) -> None:
        if not context.invoked_subcommand:
            arguments = Declaration(function).parse(given)
            function(home_of(context), **arguments)

    with_parameters(handle, Declaration(function), as_option)
    return handle


def report_handler(report: Report) -> Handler:
    def handle(
        context: typer.Context, output: Annotated[Format, as_option("output", FORMAT)] = "table", **given: Any
    ) -> None:
        if not context.invoked_subcommand:
            arguments = report.parse(given)
            result = report.function(snapshot_of(home_of(context)), **arguments)
            show(result.rows, output, result.columns)
            note(*result.notes)
            raise typer.Exit(result.failed)

    with_parameters(handle, report, as_option)
    return handle


def report_group(name: str, about: str) -> typer.Typer:
    """The reports whose command begins with `name`."""
    group = typer.Typer(name=name, help=about, no_args_is_help=True)
    for report in REPORTS.values():
        if report.command.startswith(f"{name} "):
            group.command(report.command.split()[1])(report_handler(report))
    return group


def as_option(name: str, param: Param) -> Any:
    names = () if param.positional else (f"--{param.public(name)}",)
    make: Any = typer.Argument if param.positional else typer.Option
    return make(*names, metavar=param.metavar, help=param.help, min=param.min, max=param.max, readable=False)


def home_of(context: typer.Context) -> "Home":
    from models.core.home import Home

    bar = ProgressBar()
    context.call_on_close(bar.close)
    home = Home(context.obj or Home.default_path(), progress=bar)
    home.make_private()
    return home


def snapshot_of(home: "Home") -> "Snapshot":
    from models.operations.current import open_snapshot

    return open_snapshot(home)
