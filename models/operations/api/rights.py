"""What a team's token may push: its own services' rows, on workloads that it owns or is tied to."""

from models.core.errors import Setting
from models.core.names import some_of
from models.operations.access import Forbidden, require_own_services
from models.operations.api.inbox import Record
from models.operations.api.workloads import access_to_target, is_hosted
from models.published.snapshot import Snapshot

TARGET = ("cluster", "namespace", "workload", "pod", "model")


def authorize(snapshot: Snapshot, kind: str, rows: list[Record]) -> list[Record]:
    """Returns the rows, each naming its team where the owner of its pod would otherwise pay."""
    if snapshot.teams is None:
        return rows
    settings, teams = snapshot.settings, snapshot.teams
    services = {row.get("service", "") for row in rows}
    require_own_services(snapshot, services, "The push has rows")
    if kind == "outcomes":
        return rows
    assigned = {name: settings.service(name).team for name in services}
    for number, row in enumerate(rows, 1):
        payer = row.get("team") or assigned[row["service"]] or (min(teams) if len(teams) == 1 else None)
        if not payer or any(settings.team_key(team) not in teams for team in (payer, row.get("caused_by", payer))):
            raise Forbidden(f"Row {number}: team and caused_by must be among this token's: {some_of(sorted(teams))}.")
        if row.get("handled_as") == "health_check" or row.get("cost", "").startswith("-"):
            raise Forbidden(f"Row {number}: a health check or a negative cost needs an admin's token.")
        check_target(snapshot, kind, row, f"Row {number}")
    return [row if assigned[row["service"]] else {"team": min(teams)} | row for row in rows]


def check_target(snapshot: Snapshot, kind: str, row: Record, place: str) -> None:
    if is_hosted(snapshot, row):  # it uses nobody's workload
        return
    access = access_to_target(snapshot, kind, row)
    if access == "none":
        # One message for unknown names and for other teams', so that it reveals neither.
        target = ", ".join(f"{name} {row[name]}" for name in TARGET if name in row)
        raise Forbidden(
            f"{place} names {target}, which is not a billed pod or workload that this token's team owns or uses. "
            "Check the names, and give a hosted call its provider.",
            Setting("teams.NAME", "For a shared or new workload, an admin adds it to the team's workloads <how>."),
        )
    if access == "user" and row.get("kind") in ("load", "preemption"):
        raise Forbidden(
            f"{place}: a {row['kind']} hold overrides other teams' holds, so on a shared workload it needs "
            "the owner's token or an admin's."
        )
