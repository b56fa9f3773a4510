"""Temporary files that go when nothing refers to them any more, or when the process ends."""

import os
import sys
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    from pathlib import WindowsPath as _Path
else:
    from pathlib import PosixPath as _Path


class _ScratchPath(_Path):
    """Unlike a plain path, it can be watched by a weak reference."""


def scratch_file(suffix: str = "") -> Path:
    handle, name = tempfile.mkstemp(prefix="goodspend-", suffix=suffix)
    os.close(handle)
    path = _ScratchPath(name)
    weakref.finalize(path, _remove, Path(name))
    return path


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
