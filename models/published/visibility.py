"""Which rows a viewer may see. Every view of a snapshot is made through this one condition."""

from collections.abc import Callable

from models.core import sql
from models.core.settings import Settings, name_key
from models.core.sql import Connection, literal

_RULES = {
    "all": "true",
    "admins": "false",
    "team": "team in (select team from own.teams)",
    "service": "(service in (select service from own.services) "
    "or (day, service) in (select (day, service) from own.taken_over where service is not null))",
    "workload": "(day, workload) in (select (day, workload) from own.workloads "
    "union all select (day, workload) from own.taken_over where workload is not null)",
}


def visible_rows(visible: str | None, teams: frozenset[str] | None) -> str:
    """A SQL condition on a published table, whose names are keys. `teams` is None for an admin."""
    return "true" if teams is None else _RULES.get(visible or "admins", "false")


def create_ownership_tables(
    con: Connection, select_all: Callable[[str], str], settings: Settings, teams: frozenset[str]
) -> None:
    """Makes the tables that the rules read. `select_all` gives a SELECT of everyone's rows of a table."""
    assigned = [
        name_key(name)
        for name, service in settings.services.items()
        if service.team and settings.team_key(service.team) in teams
    ]
    team_list, service_list = (f"{literal(names)}::varchar[]" for names in (sorted(teams), assigned))
    con.execute(f"create schema own; create table own.teams as select unnest({team_list}) as team")
    claims, parts = select_all("claims_daily"), select_all("recharge_parts")
    select = f"with claims as ({claims}), parts as ({parts}), assigned as (select unnest({service_list}) as service)"
    for table in ("services", "workloads", "taken_over"):
        con.execute(f"create table own.{table} as {select} from ({sql.text(f'published/own_{table}')}\n)")
