"""A statement by department, or one department's part of it."""

from dataclasses import replace

from models.core.errors import Refused, Setting
from models.core.names import some_of
from models.core.settings import name_key
from models.published.snapshot import Snapshot
from models.statements.statement import Statement


def by_department(snapshot: Snapshot, statement: Statement) -> Statement:
    """A team's member gets the sums of the teams that they can see."""
    if statement.terms.is_first_format:  # it stored no departments, so today's are used
        today = snapshot.settings.departments
        keys = {key: snapshot.settings.team_key(key) for key in {line.team_key for line in statement.lines}}
        lines = [line._replace(department=today.get(keys[line.team_key])) for line in statement.lines]
        statement = replace(statement, lines=lines)
    return replace(statement, is_by_department=True)


def visible_departments(snapshot: Snapshot, statement: Statement) -> list[Statement]:
    """A member gets only the departments of which they see every team, since a partial total would mislead."""
    parts = by_department(snapshot, statement).each_department()
    if snapshot.teams is None:
        return parts
    if statement.closure and not statement.terms.is_first_format:  # teams may have changed departments since
        whole = set(snapshot.column(str, "statements/whole_departments", id=statement.closure.id))
    else:
        departments = snapshot.settings.departments
        whole = set(departments.values()) - {one for team, one in departments.items() if team not in snapshot.teams}
    return [part for part in parts if part.only_department in whole]


def of_department(snapshot: Snapshot, statement: Statement, name: str) -> Statement:
    parts = visible_departments(snapshot, statement)
    for part in parts:
        if name_key(part.only_department or "") == name_key(name):
            return part
    known = some_of((part.only_department for part in parts), 20) or "none"
    raise Refused(
        f"The statement of {statement.month} has no department {name!r} whose teams you can all see. It has: {known}.",
        Setting("teams.NAME", "Set a team's `department` <how>; a closed month keeps those that it was closed with."),
    )
