"""Whether each source is keeping up, from the loads and the outcome of its last pull."""

from collections.abc import Sequence

from ingest.pull.journal import recall
from ingest.remote.source import HOUR, finished_until, named
from models.core.home import Home
from models.core.settings import Settings
from models.core.sql import Row
from models.reports.sources import CONTINUOUS_KINDS

SLACK = 2 * HOUR
"""Room for an hourly schedule, and for one pull that was missed."""


def source_names(settings: Settings) -> list[str]:
    return [
        *named("opencost", settings.opencost),
        *named("prometheus", settings.prometheus),
        *settings.sources,
    ]


def failures(home: Home, settings: Settings) -> dict[str, str]:
    """By source, why its last pull failed."""
    return {name: error for name in source_names(settings) if (error := recall(home, name).get("error"))}


def with_status(lanes: Sequence[Row], home: Home, settings: Settings) -> list[Row]:
    """The lanes, then the configured sources that have none."""
    names, failed, due = source_names(settings), failures(home, settings), finished_until(settings) - SLACK
    with_data = {lane["source"] for lane in lanes}
    blank = dict.fromkeys(("kind", "lane", "loaded_at", "first_at", "last_at", "gap_hours"))

    def status(row: Row) -> str:
        if row["source"] not in names:
            return "files"
        if row["source"] in failed:
            return "failed"
        tried_at = recall(home, row["source"]).get("tried_at") or ""
        if row["last_at"] is None:
            return "empty" if tried_at else "new"
        is_late = row["last_at"] < due if row["kind"] in CONTINUOUS_KINDS else tried_at < due.isoformat()
        return "behind" if is_late else "current"

    rows = [*lanes, *(blank | {"source": name} for name in names if name not in with_data)]
    return [row | {"status": status(row)} for row in rows]
