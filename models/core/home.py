"""The folder that holds one installation's settings and data, and who is using it."""

import getpass
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

from models.core.settings import Settings, read_settings

POINTER = "current.json"
"""In `published`, the file that lists the tables in force."""
Progress = Callable[[str, int, int], None]
"""Told what is being done, how many parts are finished and how many there are."""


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
    def warehouse_file(self) -> Path:
        return self.path / "warehouse.duckdb"

    @property
    def api_file(self) -> Path:
        return self.path / "api.sqlite"

    @property
    def published(self) -> Path:
        return self.path.absolute() / "published"

    def settings(self) -> Settings:
        return read_settings(self.settings_file)


@dataclass(frozen=True)
class Home(Folder):
    """The folder as one person or job uses it, which is what an operation takes."""

    actor: str = field(default_factory=_login)
    """Who is recorded as having made a load, an undo or a close."""
    progress: Progress = lambda _task, _done, _total: None
    teams: frozenset[str] | None = None
    """Set for a team's member, who sees only these teams and may load only their services' outcomes."""
