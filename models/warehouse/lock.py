"""One writer at a time. The operating system frees the lock of a writer that dies."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from models.core.days import now
from models.core.errors import Busy, Setting
from models.core.home import Home

log = logging.getLogger("goodspend")


@contextmanager
def locked(home: Home, wait_s: float) -> Iterator[None]:
    home.path.mkdir(parents=True, exist_ok=True)
    lock, holder = FileLock(home.path / "warehouse.lock"), home.path / "warehouse.holder"

    def who() -> str:
        with suppress(OSError):
            return holder.read_text(encoding="utf-8") or "another writer"
        return "another writer"

    try:
        try:
            lock.acquire(timeout=min(wait_s, 1))
        except Timeout:
            if wait_s > 1:
                log.warning("Waiting for %s to finish writing.", who())
            lock.acquire(timeout=max(wait_s - 1, 0))
    except Timeout:
        raise Busy(
            f"{home.warehouse_file} is being written by {who()}. Nothing was changed.",
            Setting("warehouse", "Try again when it has finished, or raise lock_wait_s <how>."),
        ) from None
    try:
        with suppress(OSError):  # on a full disk, an undo or a compact must still get in
            since = f"since {now():%Y-%m-%d %H:%M:%S} UTC"
            holder.write_text(f"{home.actor} (process {os.getpid()} on {socket.gethostname()}, {since})")
        yield
    finally:
        lock.release()
