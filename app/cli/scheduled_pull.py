"""One scheduled pull of `serve`, as a process: the latest hours, gaps and history, messages, and compaction."""

import logging
import os
import signal
import sys
import threading
from pathlib import Path

from app.cli.notifying import notify_after_pull
from app.cli.output import note
from app.cli.pulling import note_problems
from ingest.pull import feeds, run
from ingest.pull.refill import RETRY_GAPS_FOR
from ingest.pull.status import record_failure, source_names
from ingest.remote.feed import PullOptions
from models.core.errors import Message, Refused
from models.core.home import Home
from models.operations import compaction
from models.operations.current import open_snapshot

_NICENESS = 5
"""Pages get CPU priority."""


def scheduled_pull(home: Home) -> None:
    try:
        is_complete = _pull(home)
    finally:
        notify_after_pull(home)  # also after a failure, which may be the news
    warehouse = home.settings().warehouse
    if is_complete and "keep_detail_days" in warehouse.model_fields_set:
        # A compacted month takes no more hours, so it stays live while its gaps may be refilled.
        keep_days = max(warehouse.keep_detail_days, RETRY_GAPS_FOR.days)
        if compaction.is_due(home, keep_days):
            note(f"Compacted the months before {compaction.compact(home, keep_days).first_live_day}.")


def _pull(home: Home) -> bool:
    """Whether every source gave all that it has."""
    try:
        open_snapshot(home)  # finishes an interrupted build
        latest = _logged(run.pull(home, feeds.configured(home), PullOptions(latest_only=True)))
        earlier = _logged(run.refill(home, [one.feed for one in latest if not one.errors]))
    except Refused as refusal:
        note(f"Error: {refusal}")
        record_failure(home, source_names(home.settings()), Message(refusal))
        return False
    return not any(one.errors for one in (*latest, *earlier))


def _logged(pulls: list[run.PullResult]) -> list[run.PullResult]:
    for one in pulls:
        if (summary := one.summary())["loads"]:
            note(f"Pulled {one.feed.name}: {summary['added']:,} new rows.")
    note_problems(pulls)
    return pulls


def _exit_with_server() -> None:
    os.read(0, 1)  # returns when the server's end of the pipe closes, however the server stopped
    os._exit(0)  # a load is stored whole or not at all


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server
    threading.Thread(target=_exit_with_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    logging.getLogger("goodspend").addHandler(logging.StreamHandler())
    try:
        scheduled_pull(Home(Path(sys.argv[1]), actor="scheduled pull"))
    except Refused as error:
        note(f"Error: {error}")
