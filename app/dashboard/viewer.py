"""The current viewer, and the data that they may see. Pages get data only through `current()`."""

import logging
from dataclasses import dataclass, replace

from app.dashboard import flashes, sign_in
from app.dashboard.sign_in_page import deny_access
from models.core.errors import Refused
from models.core.home import Home
from models.operations import access
from models.operations.shared import shared_snapshot, snapshot_before_edit
from models.published.snapshot import Snapshot
from sample_data import demo

log = logging.getLogger("goodspend")


@dataclass(frozen=True)
class Viewer:
    home: Home
    """A member's can change nothing but their services' outcomes."""
    snapshot: Snapshot
    is_behind: bool = False
    """The settings were edited, and the snapshot is from before that."""

    @property
    def name(self) -> str:
        return self.home.actor

    @property
    def is_admin(self) -> bool:
        return self.snapshot.teams is None

    @property
    def is_demo(self) -> bool:
        return demo.is_demo(self.home)

    @property
    def default_days(self) -> int:
        """The demo is too short to compare 30 days with the 30 before."""
        return 21 if self.is_demo else 30


def current() -> Viewer:
    """The viewer of this run, on the newest published data. For anyone without a role, the run ends here."""
    home = Home(Home.default_path(), warn=flashes.warn)
    if sign_in.required:
        return _authorize(home, sign_in.required.person(home))
    earlier = snapshot_before_edit(home)
    snapshot = earlier or shared_snapshot(home)
    if snapshot.settings.access.sign_in:
        deny_access("Restart Goodspend", "Sign-in was set up after this server started. Restart it.")
    return Viewer(home, snapshot, bool(earlier))


def _authorize(home: Home, person: access.Person | None) -> Viewer:
    if person is None:
        deny_access("Sign in to Goodspend", "Use your company's sign-in to see what your GPUs bought.")
    try:
        teams = access.teams_of(person, home.settings())
    except Refused as refusal:
        # The message can quote the settings, and nobody is known to be an admin.
        log.error("Nobody can sign in until the settings are fixed. %s", refusal)
        deny_access("Goodspend is unavailable", "Its settings cannot be read. The server's log says why.", person.name)
    if teams == frozenset():
        deny_access("You have no access", "Ask a Goodspend admin to add you to a team.", person.name)
    if teams is not None:  # a warning can name the server's files
        home = replace(home, warn=log.warning)
    earlier = snapshot_before_edit(home, teams)
    return Viewer(replace(home, actor=person.name, teams=teams), earlier or shared_snapshot(home, teams), bool(earlier))
