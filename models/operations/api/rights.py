"""What may be pushed: money that can be converted and, with a team's token, only rows that the team pays for."""

from datetime import datetime

from models.core import sql
from models.core.days import day_of
from models.core.errors import Refused
from models.core.names import some_of
from models.core.sql import Connection
from models.operations.api.inbox import Record
from models.published.snapshot import Snapshot


class NotTheirs(Refused):
    """Another team's data, or what only an admin may have."""


def as_their_own(snapshot: Snapshot, kind: str, rows: list[Record]) -> list[Record]:
    """The rows, each naming its team where it would otherwise fall to the owner of its pod."""
    if snapshot.teams is None:
        return rows
    settings, teams, own = snapshot.settings, snapshot.teams, snapshot.own_services()
    named = {row.get("service", "") for row in rows}
    if foreign := sorted(name or "no service" for name in named if settings.service_key(name) not in own):
        yours = some_of(sorted(snapshot.display_name("service", key) for key in own), 20) or "none yet"
        raise NotTheirs(
            f"The push has rows for {some_of(foreign)}, but this token writes only its own services: {yours}. "
            "Name one in every row, or ask an admin to set the service's team under [services]."
        )
    if kind == "outcomes":
        return rows
    payers = {name: settings.service(name).team or (min(teams) if len(teams) == 1 else None) for name in named}
    for number, row in enumerate(rows, 1):
        payer = row.get("team") or payers[row["service"]]
        if not payer or any(settings.team_key(team) not in teams for team in (payer, row.get("caused_by", payer))):
            raise NotTheirs(f"Row {number}: team and caused_by must be among this token's: {some_of(sorted(teams))}.")
        if row.get("handled_as") == "health_check" or row.get("cost", "").startswith("-"):
            raise NotTheirs(f"Row {number}: a health check or a negative cost needs an admin's token.")
    return [row if settings.service(row["service"]).team else {"team": min(teams)} | row for row in rows]


def require_rates(snapshot: Snapshot, rows: list[Record]) -> None:
    """The warehouse would refuse these too, but only after the sender had been told that all was well."""
    settings = snapshot.settings
    for number, row in enumerate(rows, 1):
        currency = row.get("currency", settings.currency).upper()
        if currency != settings.currency and "provider" in row and float(row.get("cost", 0)):
            month = f"{day_of(datetime.fromisoformat(row['start']), settings.zone):%Y-%m}"
            rates = snapshot.for_all_teams().select("select currency, month from exchange_rates")
            if not any(rate["currency"] == currency and rate["month"] <= month for rate in rates):
                raise Refused(
                    f"Row {number}: {currency} has no exchange rate into {settings.currency} for {month} or an "
                    "earlier month. An admin loads one with `goodspend load exchange_rates FILE`."
                )


def refuse_takeover(con: Connection, theirs: Snapshot, kind: str, load_id: int) -> None:
    """Refuses a team's load that replaces, or merges with, a stored row of someone else's."""
    if kind == "outcomes" or theirs.teams is None:  # a task's key includes its service
        return
    settings = theirs.settings
    for row in sql.rows(con, f"operations/api/touched_{kind}", load_id=load_id):
        is_their_team = not row["team"] or settings.team_key(row["team"]) in theirs.teams
        is_their_service = not row["service"] or settings.service_key(row["service"]) in theirs.own_services()
        # A span that names only a pod is meant to merge; a hold that names nobody is its pod's owner's.
        if not (is_their_team and is_their_service and (kind == "requests" or row["team"] or row["service"])):
            raise NotTheirs("It has the id of a stored row that is not this team's. Send it with an id of its own.")
