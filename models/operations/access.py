"""Roles, and what each may change. What each may see is in `published/visibility.py`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from models.core import sql
from models.core.days import DAY, now, start_of
from models.core.errors import Refused, Setting
from models.core.home import Home
from models.core.names import some_of
from models.core.settings import Settings
from models.core.settings.access import GROUP
from models.core.sql import Connection
from models.published.snapshot import Snapshot
from models.warehouse.batch import Batch, Receipt


class Forbidden(Refused):
    """Another team's data, or what only an admin may do."""


@dataclass(frozen=True)
class Person:
    name: str
    """What their loads and closes are recorded under."""
    email: str | None
    """None unless the provider or the proxy vouches for it."""
    groups: frozenset[str] = frozenset()

    def is_among(self, entries: Sequence[str]) -> bool:
        # Only ASCII letters are folded: the Kelvin sign, for one, must not pass for a K.
        email = self.email and self.email.encode().lower()
        return any(
            entry.removeprefix(GROUP).strip() in self.groups
            if entry.startswith(GROUP)
            else entry.encode().lower() == email
            for entry in entries
        )


def teams_of(person: Person, settings: Settings) -> frozenset[str] | None:
    """The keys of the teams whose rows they may see: None for an admin, and none for a stranger."""
    if person.is_among(settings.access.admins):
        return None
    listed = settings.access.teams
    return frozenset(settings.team_key(team) for team in listed if person.is_among(listed[team]))


def require_admin(home: Home) -> None:
    if home.teams is not None:
        raise Refused("Only an admin can do this. A team's member can upload outcomes for its services.")


def check_upload(snapshot: Snapshot, batch: Batch) -> None:
    """Refuses a batch that someone who sees this snapshot may not load."""
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    if snapshot.teams is None:
        return
    if batch.kind != "outcomes" or batch.is_pull:
        raise Forbidden(f"{batch.name}: only an admin can load {batch.kind}. You can upload files of outcomes.")
    rows = pq.read_table(batch.rows) if isinstance(batch.rows, Path) else batch.rows
    require_own_services(snapshot, {*map(str, rows["service"].unique().to_pylist())}, f"{batch.name} has outcomes")
    times = [pc.min(rows[name]).as_py() for name in ("finished_at", "started_at") if name in rows.column_names]
    if min(filter(None, [*times, batch.covers_from]), default=datetime.max) < (oldest := oldest_allowed(snapshot)):
        raise Refused(
            f"{batch.name} has rows from before {oldest:%Y-%m-%d}. Check its years, or have an admin load it."
        )


def require_own_services(snapshot: Snapshot, services: set[str], subject: str) -> None:
    own = snapshot.own_services()
    if foreign := sorted(name or "no service" for name in services if snapshot.settings.service_key(name) not in own):
        yours = some_of(sorted(snapshot.display_name("service", key) for key in own), 20) or "none yet"
        raise Forbidden(
            f"{subject} for {some_of(foreign)}, but your services are: {yours}.",
            Setting("services", "Remove those rows, or ask an admin to set the service's team <how>."),
        )


def oldest_allowed(snapshot: Snapshot) -> datetime:
    """Each day that has a row must be built, so rows spread over decades would hold up every other writer."""
    settings, [first_bill] = snapshot.settings, snapshot.for_all_teams().column(date, "operations/first_billed_day")
    return start_of(min(first_bill or date.max, now().date() - settings.api.max_age_days * DAY), settings.zone)


def team_spellings(settings: Settings, team: str) -> list[str]:
    """The value of `sent_by`: a team's key, then its aliases."""
    key = settings.team_key(team)
    return [key, *sorted(alias for alias, meant in settings.team_aliases.items() if meant == key != alias)]


def reject_conflicts(con: Connection, settings: Settings, teams: frozenset[str], receipt: Receipt) -> None:
    """Refuses a team's load, just stored, that would change a row which an admin loaded."""
    if receipt.kind == "spans":  # calls are derived so that an admin's spans and rows win
        return
    if receipt.kind == "outcomes":
        con.execute("update raw.outcomes set sent_by = ? where load_id = ?", [sorted(teams), receipt.id])
    for found in sql.rows(con, f"operations/conflicts/{receipt.kind}", load_id=receipt.id, timezone=settings.timezone):
        raise Forbidden(
            f"An admin has already loaded {found['row']}, and a team cannot change it. No rows were stored. "
            "Leave that row out, or ask an admin to load the correction."
        )
