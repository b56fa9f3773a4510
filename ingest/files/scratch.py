"""Temporary files that are deleted when nothing refers to them any more, or when the process ends."""

import os
import tempfile
import weakref
from pathlib import Path


class _ScratchPath(type(Path())):  # type: ignore[misc]
    """Unlike a plain path, it can be watched by a weak reference."""


def scratch_file(suffix: str = "") -> Path:
    handle, name = tempfile.mkstemp(prefix="goodspend-", suffix=suffix)
    os.close(handle)
    path = _ScratchPath(name)
    weakref.finalize(path, Path(name).unlink, missing_ok=True)
    return path
