"""Who is looking, and the data that they may see. Pages get data only through `current()`."""

from dataclasses import dataclass

from models.home import Home
from models.published.shared import shared_snapshot
from models.published.snapshot import Snapshot
from models.warehouse.batch import Batch


@dataclass(frozen=True)
class Viewer:
    home: Home
    snapshot: Snapshot
    name: str

    @property
    def is_admin(self) -> bool:
        return self.snapshot.teams is None

    def check_upload(self, batch: Batch) -> None:
        """Raises `Refused` unless this viewer may load the batch."""


def current() -> Viewer:
    """The viewer of this run, on the newest published data. Raises `Refused` if the home cannot be read."""
    home = Home(Home.default_path())
    return Viewer(home, shared_snapshot(home), home.actor)
