"""A route for each command that only reads. It runs the command itself, and takes its parameters from the flags."""

import inspect
import json
from collections.abc import Iterator
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_type_hints

import typer
from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi import Path as InPath
from typer.core import TyperOption

from app.api.callers import Caller, Reader
from app.cli.main import cli
from app.cli.output import captured
from app.exports.formats import media_type
from models.core.settings import name_key
from models.operations.api.rights import NotTheirs
from models.published.snapshot import Snapshot
from models.reports.periods import filter_choices

_ONLY_AT_THE_MACHINE = ("--to-sql", "--table")
"""These flags write somewhere, as does any that takes a path."""
_FOR_ADMINS = ("journal", "focus")
_MOST_NOTES = 3000


def router(at_once: CapacityLimiter) -> APIRouter:
    routes = APIRouter(tags=["Reports"])
    for path, command in _commands().items():
        _add(routes, path, command, at_once)
    return routes


def _commands() -> dict[str, Any]:
    """By path."""
    root: Any = typer.main.get_command(cli)
    reports = {f"/reports/{name}": command for name, command in root.commands["report"].commands.items()}
    return reports | {"/chargeback/{month}": root.commands["chargeback"], "/alerts": root.commands["alerts"]}


def _copy_of(command: Any) -> Any:
    """Typer keeps a call's arguments in the command, so two requests that shared one could swap callers."""
    alone = typer.Typer(add_completion=False, rich_markup_mode=None)
    alone.command(command.name)(command.callback.__wrapped__)
    return typer.main.get_command(alone)


def _add(routes: APIRouter, path: str, command: Any, at_once: CapacityLimiter) -> None:
    parameters = {one.name: one for one in _parameters(command)}
    known = [name.strip("_").replace("_", "-") for name in parameters if name.endswith("_")]

    async def answer(request: Request, caller: Reader, **given: Any) -> Response:
        if unknown := sorted(request.query_params.keys() - set(known)):
            raise HTTPException(400, f"There is no parameter {unknown[0]!r} here. There are: {', '.join(known)}.")
        prefers_csv = request.headers.get("accept", "").startswith("text/csv")
        given["format_"] = given["format_"] or ("csv" if prefers_csv else "json")
        return await to_thread.run_sync(_run, command, caller, given, limiter=at_once)

    *fixed, _ = inspect.signature(answer).parameters.values()
    answer.__signature__ = inspect.Signature([*fixed, *parameters.values()])  # type: ignore[attr-defined]
    rows = {"schema": {"type": "array", "items": {"type": "object"}}}
    content = {"application/json": rows, "text/csv": {"schema": {"type": "string"}}}
    routes.get(
        path,
        name=command.name,
        operation_id=command.name.replace("-", "_"),
        description=command.help,
        responses={200: {"description": "What the command prints.", "content": content}},
    )(answer)


def _parameters(command: Any) -> Iterator[inspect.Parameter]:
    """Each is named as its flag, with an underscore after it, since `from` is Python's; an argument has none."""
    hints = get_type_hints(inspect.unwrap(command.callback))
    for flag in command.params:
        hint, name = hints[flag.name], flag.opts[0].removeprefix("--")
        types = get_args(hint) or [hint]
        if flag.opts[0] in _ONLY_AT_THE_MACHINE or Path in types:
            continue
        described, default = flag.help, flag.default
        if name == "format":
            forms = tuple(form.value for form in types[0] if form.value != "table")
            hint, described, default = Literal[forms] | None, "By default json.", None
        elif datetime in types:
            hint, described = str | None, f"{described} As YYYY-MM-DD."  # Pydantic would read 0 as a day in 1970
        if isinstance(flag, TyperOption):
            name, hint = f"{name.replace('-', '_')}_", Annotated[hint, Query(alias=name, description=described)]
        else:
            hint, default = Annotated[hint, InPath(description=described)], inspect.Parameter.empty
        yield inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=hint)


def _run(shared: Any, caller: Caller, given: dict[str, Any]) -> Response:
    command, snapshot = _copy_of(shared), caller.snapshot()
    _refuse_others(snapshot, given)
    flags = [word for name, value in given.items() if name.endswith("_") for word in _words(name, value)]
    arguments = [value for name, value in given.items() if not name.endswith("_")]
    line = [*flags, "--", *arguments] if arguments else flags
    with captured() as output, command.make_context(command.name, line, obj=snapshot) as context:
        command.invoke(context)
    notes = [note for at, note in enumerate(output.notes, 1) if len(json.dumps(output.notes[:at])) <= _MOST_NOTES]
    if left_out := len(output.notes) - len(notes):
        notes.append(f"Notes left out: {left_out}. The command prints them all.")
    headers = {"Cache-Control": "no-store"} | ({"Goodspend-Notes": json.dumps(notes)} if notes else {})
    return Response(bytes(output.content), headers=headers, media_type=media_type(given["format_"]))


def _words(name: str, value: object) -> list[str]:
    flag = f"--{name.strip('_').replace('_', '-')}"
    if isinstance(value, bool) or value is None:
        return [flag] if value else []
    values = value if isinstance(value, list) else [value]
    return [f"{flag}={one.value if isinstance(one, Enum) else one}" for one in values]


def _refuse_others(snapshot: Snapshot, given: dict[str, Any]) -> None:
    """The snapshot already hides their rows, but an empty answer would read as no cost."""
    if snapshot.teams is None:
        return
    settings = snapshot.settings

    def asked_for(name: str) -> list[str]:
        value = given.get(f"{name}_") or []
        return value if isinstance(value, list) else [value]

    others = [team for team in asked_for("team") if settings.team_key(team) not in snapshot.teams]
    if services := asked_for("service"):
        seen = {*snapshot.own_services(), *map(settings.service_key, filter_choices(snapshot)["service"])}
        others += [service for service in services if settings.service_key(service) not in seen]
    for department in asked_for("department"):
        teams = {team for team, own in settings.departments.items() if name_key(own) == name_key(department)}
        others += [] if teams <= snapshot.teams else [department]
    if others:
        raise NotTheirs(f"This token does not see {others[0]!r}. Its teams are: {', '.join(sorted(snapshot.teams))}.")
    if given["format_"] in _FOR_ADMINS:
        raise NotTheirs(f"The format {given['format_']} covers all the teams, so it needs an admin's token.")
