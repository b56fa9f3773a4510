"""Snapshots for a long-running server: one for each version of the data, settings and set of teams."""

import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from models.core.home import POINTER, Home
from models.operations.current import current_manifest
from models.published.manifest import PENDING
from models.published.snapshot import Snapshot

RECHECK_S = 5
"""How long a copy that looks unchanged is trusted to be undamaged."""


@dataclass
class _Kept:
    whole: Snapshot
    stamp: object
    checked_at: float
    narrowed: dict[frozenset[str], Snapshot] = field(default_factory=dict)


_kept: dict[Path, _Kept] = {}
_keeping = threading.Lock()


def shared_snapshot(home: Home, teams: frozenset[str] | None = None) -> Snapshot:
    """The current snapshot. While nothing changes, it costs three small reads and is the same object."""
    with _keeping:
        kept = _kept[home.path] = _renewed(home, _kept.get(home.path))
        if teams is None:
            return kept.whole
        if teams not in kept.narrowed:
            kept.narrowed[teams] = kept.whole.for_teams(teams)
        return kept.narrowed[teams]


def _renewed(home: Home, kept: _Kept | None) -> _Kept:
    stamp = [_stamp(file) for file in (home.settings_file, home.published / POINTER, home.published / PENDING)]
    if kept and kept.stamp == stamp and time.monotonic() - kept.checked_at < RECHECK_S:
        return kept
    manifest, settings = current_manifest(home)
    if kept and (kept.whole.manifest.version, kept.whole.settings) == (manifest.version, settings):
        return _Kept(kept.whole, stamp, time.monotonic(), kept.narrowed)
    return _Kept(Snapshot(home.published, manifest, settings), stamp, time.monotonic())


def _stamp(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns, status.st_mtime_ns, status.st_size
