"""Roles, and what each may change. What each may see is in `published/visibility.py`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from models.core.errors import Refused
from models.core.home import Home
from models.core.names import some_of
from models.core.settings import Settings
from models.core.settings.access import GROUP
from models.published.snapshot import Snapshot
from models.warehouse.batch import Batch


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
    if snapshot.teams is None:
        return
    if batch.kind != "outcomes" or batch.is_pull:
        raise Refused(f"{batch.name}: only an admin can load {batch.kind}. You can upload files of outcomes.")
    own = snapshot.own_services()
    if foreign := sorted(name for name in _services(batch) if snapshot.settings.service_key(name) not in own):
        yours = ", ".join(sorted(snapshot.display_name("service", key) for key in own)) or "none yet"
        raise Refused(
            f"{batch.name} has outcomes for {some_of(foreign)}, but your services are: {yours}. "
            "Take those rows out, or ask an admin to set the service's team under [services]."
        )


def _services(batch: Batch) -> set[str]:
    import pyarrow.parquet as pq

    rows = pq.read_table(batch.rows, columns=["service"]) if isinstance(batch.rows, Path) else batch.rows
    return {str(name) for name in rows["service"].unique().to_pylist()}
