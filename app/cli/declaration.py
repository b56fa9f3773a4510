"""Makes Typer's commands from declared functions, which take a `snapshot` or a `home` first."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.output import FORMAT, Format, note, show
from app.cli.progress import ProgressBar
from app.reports import REPORTS
from app.reports.declaration import Declaration, Result, with_parameters
from app.reports.parameters import Param
from models.core.home import Home

if TYPE_CHECKING:
    from models.published.snapshot import Snapshot

Handler = Callable[..., Result[Any] | None]


def command(group: typer.Typer, name: str | None = None) -> Callable[[Handler], Handler]:
    return lambda function: group.command(name or function.__name__)(handler_of(Declaration(function)))


def handler_of(declared: Declaration) -> Handler:
    """A function that returns a `Result` gets `--format`, and its rows and notes are printed."""
    signature = inspect.signature(declared.function)

    def run(context: typer.Context, **given: Any) -> Any:
        if context.invoked_subcommand:
            return None
        arguments, home = declared.parse(given), home_of(context)
        return declared.function(snapshot_of(home) if "snapshot" in signature.parameters else home, **arguments)

    def run_and_print(
        context: typer.Context, output: Annotated[Format, as_option("output", FORMAT)] = "table", **given: Any
    ) -> None:
        if result := run(context, **given):
            show(result.rows, output, result.columns, result.if_empty)
            note(*result.notes)
            raise typer.Exit(result.failed)

    handler: Handler = run if signature.return_annotation is None else run_and_print
    with_parameters(handler, declared, as_option)
    return handler


def report_group(name: str, about: str) -> typer.Typer:
    """The reports whose command begins with `name`."""
    group = typer.Typer(name=name, help=about, no_args_is_help=True)
    for report in REPORTS.values():
        if report.command.startswith(f"{name} "):
            group.command(report.command.split()[1])(handler_of(report))
    return group


def as_option(name: str, param: Param) -> Any:
    names = () if param.positional else (f"--{param.public(name)}", *param.aliases)
    make: Any = typer.Argument if param.positional else typer.Option
    return make(*names, metavar=param.metavar, help=param.help, min=param.min, max=param.max, readable=False)


def home_of(context: typer.Context) -> Home:
    bar = ProgressBar()
    context.call_on_close(bar.close)
    home = Home(context.obj or Home.default_path(), progress=bar)
    home.make_private()
    return home


def snapshot_of(home: Home) -> "Snapshot":
    from models.operations.current import open_snapshot

    return open_snapshot(home)
