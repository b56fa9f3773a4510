"""`token` and `pushes`: who may call the routes, and what they sent that is not yet published."""

from typing import Annotated

import typer

from app.cli.options import Format, OutputFormat, home_of, snapshot_of
from app.cli.output import note, show
from models.core.rows import columns_of

commands = typer.Typer()
token = typer.Typer(help="Bearer tokens for the routes.", no_args_is_help=True)
pushes = typer.Typer()
commands.add_typer(token, name="token")
commands.add_typer(pushes, name="pushes")
Name = Annotated[str, typer.Argument(metavar="NAME", help="The token's name, under which its loads are recorded.")]


@token.command()
def create(
    context: typer.Context,
    name: Name,
    admin: Annotated[bool, typer.Option("--admin", help="It sees everything, and may push any rows.")] = False,
    teams: Annotated[
        list[str] | None, typer.Option("--team", metavar="NAME", help="It sees this team; may be repeated.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="With --team: it may push its own services' rows.")] = False,
    read_only: Annotated[bool, typer.Option("--read-only", help="With --admin: it may not push.")] = False,
) -> None:
    """Print a new token, once. Only its hash is kept."""
    from models.operations.api import tokens
    from models.reports.periods import filter_choices

    if admin == bool(teams):
        raise typer.BadParameter("give either --admin or --team.", param_hint="--admin")
    if write and read_only:
        raise typer.BadParameter("it cannot be combined with --write.", param_hint="--read-only")
    if teams:
        snapshot = snapshot_of(context)
        settings = snapshot.settings
        known = {*filter_choices(snapshot)["team"], *settings.teams, *(one.team for one in settings.services.values())}
        for team in teams:
            if settings.team_key(team) not in map(settings.team_key, filter(None, known)):
                note(f"No cost or setting names the team {team!r} yet. Check its spelling.")
    print(tokens.create(home_of(context), name, teams, can_write=(admin or write) and not read_only))
    note("Keep it safe: it is not shown again.")


@token.command("list")
def list_tokens(context: typer.Context, output: OutputFormat = Format.table) -> None:
    """The tokens in force, and what each may do."""
    from models.operations.api import tokens

    show(tokens.listed(home_of(context)), output, columns_of(tokens.Listed))


@token.command()
def revoke(context: typer.Context, name: Name) -> None:
    """End a token, from its next request on. What it has already pushed is still published."""
    from models.operations.api import tokens

    tokens.revoke(home_of(context), name)
    print(f"Revoked {name}.")


@pushes.callback(invoke_without_command=True)
def list_pushes(context: typer.Context, output: OutputFormat = Format.table) -> None:
    """Accepted pushes that are waiting to be published, or that were set aside, with the reason."""
    if not context.invoked_subcommand:
        from models.operations.api.inbox import Held, held

        show(held(home_of(context)), output, columns_of(Held))


@pushes.command()
def publish(context: typer.Context) -> None:
    """Publish what is waiting now, and try again what was set aside. Exits 1 if any is still refused."""
    from models.operations.api.inbox import held
    from models.operations.api.publishing import publish_waiting

    home = home_of(context)
    publish_waiting(home, with_set_aside=True)
    left = held(home)
    note(f"Pushes not yet published: {sum(row['pushes'] for row in left):,}.")
    if any(row["state"] == "set_aside" for row in left):
        raise typer.Exit(1)


@pushes.command()
def drop(
    context: typer.Context, name: Annotated[str | None, typer.Option("--token", help="Only this token's.")] = None
) -> None:
    """Delete the pushes that were set aside, for good."""
    from models.operations.api.inbox import drop_set_aside

    print(f"Pushes dropped: {drop_set_aside(home_of(context), name):,}.")
