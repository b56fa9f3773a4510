"""`token` and `pushes`: who may call the routes, and what they sent that is not yet published."""

from typing import Annotated, Any

import typer

from app.cli.declaration import command, handler_of, snapshot_of
from app.cli.output import note
from app.reports.declaration import Declaration, Result
from app.reports.parameters import Param
from models.core.errors import InvalidParameter
from models.core.home import Home
from models.core.rows import columns_of

commands = typer.Typer()
token = typer.Typer(help="Manage API tokens.", no_args_is_help=True)
pushes = typer.Typer()
commands.add_typer(token, name="token")
commands.add_typer(pushes, name="pushes")
Name = Annotated[str, Param("The token's name, under which its loads are recorded.", "NAME", positional=True)]


@command(token)
def create(
    home: Home,
    name: Name,
    admin: Annotated[bool, Param("Read and push everything.")] = False,
    teams: Annotated[list[str] | None, Param("Read this team's data. Repeatable.", "NAME", "team")] = None,
    write: Annotated[bool, Param("Let a team token push.")] = False,
    read_only: Annotated[bool, Param("Forbid an admin token to push.")] = False,
) -> None:
    """Print a new token. Only its hash is stored."""
    from models.operations.api import tokens
    from models.reports.periods import filter_choices

    if admin == bool(teams):
        raise InvalidParameter("admin", "give either --admin or --team.")
    if write and read_only:
        raise InvalidParameter("read-only", "it cannot be combined with --write.")
    if teams:
        snapshot = snapshot_of(home)
        settings = snapshot.settings
        known = {*filter_choices(snapshot)["team"], *settings.teams, *(one.team for one in settings.services.values())}
        for team in teams:
            if settings.team_key(team) not in map(settings.team_key, filter(None, known)):
                note(f"No cost or setting names the team {team!r} yet. Check its spelling.")
    print(tokens.create(home, name, teams, can_write=(admin or write) and not read_only))
    note("Keep it safe: it is not shown again.")


@command(token, "list")
def list_tokens(home: Home) -> Result[Any]:
    """List tokens and their rights."""
    from models.operations.api import tokens

    return Result(tokens.listed(home), columns_of(tokens.Listed))


@command(token)
def revoke(home: Home, name: Name) -> None:
    """Revoke a token.

    What it has already pushed is still published.
    """
    from models.operations.api import tokens

    tokens.revoke(home, name)
    print(f"Revoked {name}.")


def list_pushes(home: Home) -> Result[Any]:
    """List waiting and set-aside pushes."""
    from models.operations.api.inbox import Queued, queued

    return Result(queued(home), columns_of(Queued))


pushes.callback(invoke_without_command=True)(handler_of(Declaration(list_pushes)))


@command(pushes)
def publish(home: Home) -> None:
    """Publish or retry pushes now.

    Exits 1 if any push is still refused.
    """
    from models.operations.api.inbox import queued
    from models.operations.api.publishing import publish_waiting

    publish_waiting(home, with_set_aside=True)
    left = queued(home)
    note(f"Pushes not yet published: {sum(row['pushes'] for row in left):,}.")
    if any(row["state"] == "set_aside" for row in left):
        raise typer.Exit(1)


@command(pushes)
def drop(home: Home, name: Annotated[str | None, Param("Only this token's.", name="token")] = None) -> None:
    """Permanently delete set-aside pushes."""
    from models.operations.api.inbox import drop_set_aside

    print(f"Pushes dropped: {drop_set_aside(home, name):,}.")
