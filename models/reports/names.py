"""The clusters, teams and services that a viewer can ask about, under any of their names."""

from typing import Literal

from models.core.filters import EVERYTHING, Filters, Role
from models.core.settings import name_key
from models.published.snapshot import Snapshot
from models.reports.ledger import ledger
from models.reports.periods import filter_choices


def known_names(snapshot: Snapshot) -> dict[Role, list[str]]:
    """Those with a line, and those that so far have only settings, jobs or outcomes."""
    billed = filter_choices(snapshot)
    teams = {*billed["team"], *snapshot.column(str, "reports/teams_without_cost")}
    if teams and snapshot.teams is None:  # policies and invoices can charge it before it has a line
        teams.add(snapshot.settings.owners.platform_team)
    services = {*billed["service"], *snapshot.column(str, "reports/services_without_cost")}

    def in_order(role: Role, names: set[str]) -> list[str]:
        return sorted({snapshot.display_name(role, key_of(snapshot, role, name)) for name in names}, key=str.casefold)

    return {"cluster": billed["cluster"], "team": in_order("team", teams), "service": in_order("service", services)}


def by_cost(snapshot: Snapshot, role: Literal["team", "service"], filters: Filters = EVERYTHING) -> list[str]:
    """Most expensive first."""
    return [row[role] for row in sorted(ledger(snapshot, filters, (role,)), key=lambda row: -row["cost"])]


def services_of(snapshot: Snapshot, workload: str) -> list[str]:
    """Those with a line on the workload, the one that paid most first."""
    return snapshot.column(str, "reports/services_of_workload", workload=workload)


def key_of(snapshot: Snapshot, role: Role, name: str) -> str:
    keys = {"cluster": name_key, "team": snapshot.settings.team_key, "service": snapshot.settings.service_key}
    return keys[role](name)


def spelled(snapshot: Snapshot, role: Role, name: str) -> str | None:
    """As reports spell it, given any letter case or an alias. None if the viewer can see no such thing."""

    def by_key() -> dict[str, str]:
        return {key_of(snapshot, role, known): known for known in known_names(snapshot)[role]}

    return snapshot.cache.get_or_compute((__name__, role), by_key).get(key_of(snapshot, role, name))
