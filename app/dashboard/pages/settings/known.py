"""The names that forms offer."""

from collections.abc import Iterable

from app.dashboard import kit
from app.dashboard.viewer import Viewer
from models.core.settings import name_key
from models.reports.periods import filter_choices


def teams(viewer: Viewer) -> list[str]:
    return _distinct([*kit.cached(filter_choices, viewer.snapshot)["team"], *viewer.snapshot.settings.teams])


def services(viewer: Viewer) -> list[str]:
    return _distinct([*kit.cached(filter_choices, viewer.snapshot)["service"], *viewer.snapshot.settings.services])


def _distinct(names: Iterable[str]) -> list[str]:
    return [name for _, name in sorted({name_key(name): name for name in names}.items())]
