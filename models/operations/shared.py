"""Snapshots for a long-running server: one for each version of the data, settings and set of teams."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from models.core.errors import Busy, Refused
from models.core.home import POINTER, Home
from models.core.settings import Settings
from models.ledger.recipes import recipes
from models.ledger.stages import CATALOG
from models.operations.current import current_manifest
from models.operations.writer import warn_unpublished
from models.published.manifest import PENDING, Manifest
from models.published.snapshot import Snapshot
from models.warehouse.connection import migrations

RECHECK_S = 5
"""How long an unchanged snapshot is used before its files are checked again."""
QUICK_BYTES = 20_000_000
"""Published tables up to this size rebuild in seconds, so viewers wait for them."""


@dataclass
class _Cached:
    whole: Snapshot
    stamp: list[object]
    checked_at: float
    by_teams: dict[frozenset[str], Snapshot] = field(default_factory=dict)
    rebuilds: dict[object, threading.Thread] = field(default_factory=dict)
    """By the stamp of the settings file."""

    def for_teams(self, teams: frozenset[str] | None) -> Snapshot:
        if teams is None:
            return self.whole
        return self.by_teams.get(teams) or self.by_teams.setdefault(teams, self.whole.for_teams(teams))


_current: dict[Path, _Cached] = {}
_last_published: dict[Path, _Cached] = {}
_cache_lock, _rebuild_lock = threading.Lock(), threading.Lock()


def shared_snapshot(home: Home, teams: frozenset[str] | None = None) -> Snapshot:
    """The current snapshot. While nothing changes, it costs three small reads and is the same object."""
    with _cache_lock:
        cached = _current[home.path] = _refresh(home, _current.get(home.path), _served_manifest)
    return cached.for_teams(teams)


def _served_manifest(home: Home) -> tuple[Manifest, Settings]:
    """A build that was interrupted or failed must not take the server down. A large one is left to the next writer."""
    if not (home.published / PENDING).exists():
        return current_manifest(home)
    manifest, settings = Manifest.read(home.published), home.settings()
    if manifest.format_version != max(migrations()) or not manifest.is_usable(home.published, settings):
        return current_manifest(home)
    if sum(file.size for file in manifest.files()) <= QUICK_BYTES:
        try:
            return current_manifest(home)
        except Exception as error:
            warn_unpublished(home, error)
    return manifest, settings


def last_published_snapshot(home: Home, teams: frozenset[str] | None = None) -> Snapshot:
    """The current settings, with whatever tables were last published. It waits for a build only if there are none."""
    cached = _last_published[home.path] = _refresh(home, _last_published.get(home.path), _last_manifest)
    return cached.for_teams(teams)


def _last_manifest(home: Home) -> tuple[Manifest, Settings]:
    manifest = Manifest.read(home.published)
    is_readable = manifest.format_version == max(migrations()) and manifest.is_whole(home.published)
    return (manifest, home.settings()) if is_readable else current_manifest(home)


def snapshot_before_edit(home: Home, teams: frozenset[str] | None = None) -> Snapshot | None:
    """While a large ledger is built under edited settings, the snapshot from before the edit. Starts that build."""
    cached, stamp = _current.get(home.path), _stamp(home.settings_file)
    if cached is None or cached.stamp[0] == stamp or not _can_serve_stale(home, cached.whole):
        return None
    with _rebuild_lock:
        if stamp not in cached.rebuilds:
            cached.rebuilds[stamp] = threading.Thread(target=_rebuild, args=(home,), daemon=True)
            cached.rebuilds[stamp].start()
    return cached.for_teams(teams) if cached.rebuilds[stamp].is_alive() else None


def _can_serve_stale(home: Home, old: Snapshot) -> bool:
    if sum(file.size for file in old.manifest.files()) <= QUICK_BYTES:
        return False
    settings, built = home.settings(), Manifest.read(home.published).recipes
    is_slow = any(built.get(stage) != recipe for stage, recipe in recipes(settings).items() if stage != CATALOG.name)
    return is_slow and settings.access == old.settings.access and old.manifest.is_whole(home.published)


def _rebuild(home: Home) -> None:
    """After a failure, the next page view retries the build and shows the error."""
    while True:
        try:
            shared_snapshot(home)
        except Busy:
            time.sleep(1)
            continue
        except Refused:
            pass
        return


def _refresh(home: Home, cached: _Cached | None, read: Callable[[Home], tuple[Manifest, Settings]]) -> _Cached:
    stamp = [_stamp(file) for file in (home.settings_file, home.published / POINTER, home.published / PENDING)]
    if cached and cached.stamp == stamp and time.monotonic() - cached.checked_at < RECHECK_S:
        return cached
    manifest, settings = read(home)
    if cached and (cached.whole.manifest.version, cached.whole.settings) == (manifest.version, settings):
        return _Cached(cached.whole, stamp, time.monotonic(), cached.by_teams)
    return _Cached(Snapshot(home.published, manifest, settings), stamp, time.monotonic())


def _stamp(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns, status.st_mtime_ns, status.st_size
