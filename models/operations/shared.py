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
from models.published.manifest import PENDING, Manifest
from models.published.snapshot import Snapshot
from models.warehouse.connection import migrations

RECHECK_S = 5
"""How long a copy that looks unchanged is trusted to be undamaged."""
QUICK_BYTES = 20_000_000
"""Published tables up to this size are built again in seconds, which is better waited for."""


@dataclass
class _Kept:
    whole: Snapshot
    stamp: list[object]
    checked_at: float
    narrowed: dict[frozenset[str], Snapshot] = field(default_factory=dict)
    rebuilds: dict[object, threading.Thread] = field(default_factory=dict)
    """By the stamp of the settings file."""

    def seen_by(self, teams: frozenset[str] | None) -> Snapshot:
        if teams is None:
            return self.whole
        return self.narrowed.get(teams) or self.narrowed.setdefault(teams, self.whole.for_teams(teams))


_kept: dict[Path, _Kept] = {}
_last_published: dict[Path, _Kept] = {}
_keeping, _starting = threading.Lock(), threading.Lock()


def shared_snapshot(home: Home, teams: frozenset[str] | None = None) -> Snapshot:
    """The current snapshot. While nothing changes, it costs three small reads and is the same object."""
    with _keeping:
        kept = _kept[home.path] = _renewed(home, _kept.get(home.path), current_manifest)
    return kept.seen_by(teams)


def last_published_snapshot(home: Home, teams: frozenset[str] | None = None) -> Snapshot:
    """The current settings, with whatever tables were last published. It waits for a build only if there are none."""
    kept = _last_published[home.path] = _renewed(home, _last_published.get(home.path), _last_manifest)
    return kept.seen_by(teams)


def _last_manifest(home: Home) -> tuple[Manifest, Settings]:
    manifest = Manifest.read(home.published)
    is_readable = manifest.format_version == max(migrations()) and manifest.is_whole(home.published)
    return (manifest, home.settings()) if is_readable else current_manifest(home)


def snapshot_before_edit(home: Home, teams: frozenset[str] | None = None) -> Snapshot | None:
    """While a large ledger is built under edited settings, the snapshot from before the edit. Starts that build."""
    kept, stamp = _kept.get(home.path), _stamp(home.settings_file)
    if kept is None or kept.stamp[0] == stamp or not _can_stand_in(home, kept.whole):
        return None
    with _starting:
        if stamp not in kept.rebuilds:
            kept.rebuilds[stamp] = threading.Thread(target=_rebuild, args=(home,), daemon=True)
            kept.rebuilds[stamp].start()
    return kept.seen_by(teams) if kept.rebuilds[stamp].is_alive() else None


def _can_stand_in(home: Home, old: Snapshot) -> bool:
    if sum(file.size for file in old.manifest.files()) <= QUICK_BYTES:
        return False
    settings, built = home.settings(), Manifest.read(home.published).recipes
    is_slow = any(built.get(stage) != recipe for stage, recipe in recipes(settings).items() if stage != CATALOG.name)
    return is_slow and settings.access == old.settings.access and old.manifest.is_whole(home.published)


def _rebuild(home: Home) -> None:
    """After a failure the next viewer tries for themselves, and is shown the cause."""
    while True:
        try:
            shared_snapshot(home)
        except Busy:
            time.sleep(1)
            continue
        except Refused:
            pass
        return


def _renewed(home: Home, kept: _Kept | None, read: Callable[[Home], tuple[Manifest, Settings]]) -> _Kept:
    stamp = [_stamp(file) for file in (home.settings_file, home.published / POINTER, home.published / PENDING)]
    if kept and kept.stamp == stamp and time.monotonic() - kept.checked_at < RECHECK_S:
        return kept
    manifest, settings = read(home)
    if kept and (kept.whole.manifest.version, kept.whole.settings) == (manifest.version, settings):
        return _Kept(kept.whole, stamp, time.monotonic(), kept.narrowed)
    return _Kept(Snapshot(home.published, manifest, settings), stamp, time.monotonic())


def _stamp(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns, status.st_mtime_ns, status.st_size
