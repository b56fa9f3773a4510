"""The folder that holds one installation's settings and data, and who is using it."""

import getpass
import logging
import os
import stat
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

if TYPE_CHECKING:
    from models.core.settings import Settings

POINTER = "current.json"
"""In `published`, the file that lists the tables in force."""
ADDRESS = "server-address"
"""The file in which the server notes its address, for the links in messages."""
OWN_FILES = (
    *("goodspend.toml", "secrets.*", "warehouse.*", "api.sqlite*", "notify.lock", "pull.lock", ADDRESS),
    *("published", "pulls", "sign-outs", "restoring", "before-restore-*"),
)
"""What Goodspend keeps at the top of a home. Anything else there, such as a drop folder, is the user's."""
Progress = Callable[[str, int, int], None]
"""A callback that takes the task's name, the parts done and the total."""


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user often has no name
        return f"uid {os.getuid()}"


@dataclass(frozen=True)
class Folder:
    """Where things are. The warehouse and the builder know no more than this."""

    path: Path

    @staticmethod
    def default_path() -> Path:
        return Path(os.environ.get("GOODSPEND_HOME") or user_data_path("goodspend"))

    @property
    def settings_file(self) -> Path:
        return self.path / "goodspend.toml"

    @property
    def secrets_file(self) -> Path:
        return self.path / "secrets.json"

    @property
    def warehouse_file(self) -> Path:
        return self.path / "warehouse.duckdb"

    @property
    def api_file(self) -> Path:
        return self.path / "api.sqlite"

    @property
    def published(self) -> Path:
        return self.path.absolute() / "published"

    def settings(self) -> "Settings":
        from models.core.settings import read_settings  # pydantic is slow to import, and `--help` needs none of it

        return read_settings(self.settings_file)

    def make_private(self) -> None:
        """Closes an existing home to other users. New files get their modes from the process's umask."""
        own = [path for pattern in OWN_FILES for path in self.path.glob(pattern)]
        for path in filter(_is_shared, own):
            for one in (*path.rglob("*"), path):  # the folder last, so that an interrupted pass is repeated
                _restrict(one)
        if own:
            _restrict(self.path.resolve())


def _is_shared(path: Path) -> bool:
    with suppress(OSError):
        mode = path.lstat().st_mode
        return bool(mode & 0o077) and not stat.S_ISLNK(mode) and not mode & stat.S_ISVTX  # sticky, as /tmp is
    return False


def _restrict(path: Path) -> None:
    with suppress(OSError):  # a read-only mount or a volume's root is not ours to change
        if _is_shared(path):
            path.chmod(stat.S_IMODE(path.stat().st_mode) & ~0o077)


@dataclass(frozen=True)
class Home(Folder):
    """The folder as one person or job uses it, which is what an operation takes."""

    actor: str = field(default_factory=_login)
    """Who is recorded as having made a load, an undo or a close."""
    progress: Progress = lambda _task, _done, _total: None
    warn: Callable[[str], None] = logging.getLogger("goodspend").warning
    """Tells the user of a problem that did not stop the operation."""
    teams: frozenset[str] | None = None
    """Set for a team's member, who sees only these teams and may load only their services' outcomes."""
