"""Records deliveries. The warehouse is locked only to write them, never while waiting for a channel."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from filelock import FileLock, Timeout

from models.alerts.outbox import Delivery
from models.core import sql
from models.core.errors import Busy
from models.core.home import Home
from models.operations.access import require_admin
from models.operations.current import open_snapshot
from models.operations.writer import open_writer
from models.published.snapshot import Snapshot


@contextmanager
def sender_lock(home: Home) -> Iterator[Snapshot]:
    """Yields a snapshot with every delivery so far. No other process sends until the block ends."""
    require_admin(home)
    snapshot = open_snapshot(home)
    lock = FileLock(home.path / "notify.lock")
    try:
        held = lock.acquire(timeout=snapshot.settings.warehouse.lock_wait_s)
    except Timeout:
        raise Busy("Another Goodspend is sending messages. Try again when it has finished.") from None
    with held:
        with open_writer(home) as writer:  # waits for any running writer, which `open_snapshot` does not
            latest = writer.catch_up()
        yield latest
        open_snapshot(home)  # publishes the record


def record(home: Home, rows: Sequence[Delivery]) -> None:
    """The next reader publishes them, which avoids a build per message."""
    with open_writer(home) as writer, writer.commit():
        for row in rows:
            sql.rows(writer.con, "operations/record_delivery", **row)
