"""Makes a route of each declared report that names one."""

import json
from collections.abc import Mapping, Sequence
from itertools import accumulate, takewhile
from typing import Annotated, Any, Literal

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, HTTPException, Path, Query, Request, Response

from app.api.callers import Caller, Reader
from app.exports.formats import media_type
from app.reports import REPORTS
from app.reports.declaration import Report, Result, with_parameters
from app.reports.parameters import Param
from app.reports.statements import ALL_TEAMS_FORMATS
from models.core.errors import Command, InvalidParameter, Message, Remedy, Setting
from models.core.settings import name_key
from models.operations.access import Forbidden
from models.published.snapshot import Snapshot
from models.reports.periods import filter_choices

PREFIX = "/api/v1"
_MAX_NOTES_LENGTH = 3000
_CONTENT = {
    "application/json": {"schema": {"type": "array", "items": {"type": "object"}}},
    "text/csv": {"schema": {"type": "string"}},
}


def router(limiter: CapacityLimiter) -> APIRouter:
    routes = APIRouter(tags=["Reports"], responses={200: {"description": "The report's rows.", "content": _CONTENT}})
    for name, report in REPORTS.items():
        if report.route:
            routes.get(report.route, name=name, operation_id=name)(_handler(report, limiter))
    return routes


def run_report(report: Report, caller: Caller, given: Mapping[str, Any], form: str = "json") -> Result[Any]:
    snapshot = caller.snapshot()
    if snapshot.teams is not None:
        if report.admin_only or form in ALL_TEAMS_FORMATS:
            raise Forbidden("This covers all the teams, so it needs an admin's token.")
        _reject_other_teams(snapshot, given)
    return report.function(snapshot, **report.parse(given))


def for_route(error: object, how: str = f"with GET {PREFIX}{{route}}") -> str:
    """A remedy names a route, or by `how` its tool. A flag cannot be given over HTTP, so its advice is left out."""

    def word(remedy: Remedy) -> str:
        for name, report in REPORTS.items():
            if report.route and isinstance(remedy, Command) and f"{remedy.name} ".startswith(f"{report.command} "):
                return remedy.with_how(how.format(name=name, route=report.route))
        return str(remedy) if isinstance(remedy, Command | Setting) else ""

    parameter = error.name if isinstance(error, InvalidParameter) else None
    return Message(parameter and f"{parameter}:", error).worded(word)


def _handler(report: Report, limiter: CapacityLimiter) -> Any:
    in_path = [name for name, *_ in report.parameters() if f"{{{name}}}" in (report.route or "")]
    known = [*(param.public(name) for name, _, _, param in report.parameters() if name not in in_path), "format"]

    def annotate(name: str, param: Param) -> Any:
        if name in in_path:
            return Path(description=param.help)
        return Query(alias=param.public(name), description=param.help, ge=param.min, le=param.max)

    async def handle(request: Request, caller: Reader, form: str | None = None, **given: Any) -> Response:
        if unknown := sorted(request.query_params.keys() - set(known)):
            raise HTTPException(400, f"There is no parameter {unknown[0]!r} here. There are: {', '.join(known)}.")
        form = form or ("csv" if request.headers.get("accept", "").startswith("text/csv") else "json")
        return await to_thread.run_sync(_respond, report, caller, given, form, limiter=limiter)

    formats = Literal[report.formats]  # type: ignore[name-defined]
    handle.__annotations__["form"] = Annotated[formats | None, Query(alias="format", description="By default json.")]
    with_parameters(handle, report, annotate)
    return handle


def _respond(report: Report, caller: Caller, given: Mapping[str, Any], form: str) -> Response:
    result = run_report(report, caller, given, form)
    content, notes = result.export(form), first_that_fit(result.notes, _MAX_NOTES_LENGTH)
    if left_out := len(result.notes) - len(notes):
        notes.append(f"Notes left out: {left_out}. The command prints them all.")
    headers = {"Cache-Control": "no-store"} | ({"Goodspend-Notes": json.dumps(notes)} if notes else {})
    return Response(content, headers=headers, media_type=media_type(form))


def first_that_fit(items: Sequence[Any], length: int) -> list[Any]:
    """The leading items whose JSON is at most `length` characters long."""
    lengths = accumulate(len(json.dumps(item, default=str)) + 2 for item in items)
    return [item for item, _ in zip(items, takewhile(length.__ge__, lengths), strict=False)]


def _reject_other_teams(snapshot: Snapshot, given: Mapping[str, Any]) -> None:
    """The snapshot already hides their rows, but an empty answer would read as no cost."""
    settings, own = snapshot.settings, snapshot.teams or frozenset()

    def asked_for(name: str) -> list[str]:
        return [given[name]] if given.get(name) else given.get(f"{name}s") or []

    others = [team for team in asked_for("team") if settings.team_key(team) not in own]
    if services := asked_for("service"):
        seen = {*snapshot.own_services(), *map(settings.service_key, filter_choices(snapshot)["service"])}
        others += [service for service in services if settings.service_key(service) not in seen]
    for department in asked_for("department"):
        teams = {team for team, its in settings.departments.items() if name_key(its) == name_key(department)}
        others += [] if teams <= own else [department]
    if others:
        raise Forbidden(f"This token does not see {others[0]!r}. Its teams are: {', '.join(sorted(own))}.")
