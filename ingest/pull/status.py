"""Whether each source is keeping up, from the loads and the outcome of its last pull."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypedDict

from ingest.pull.journal import read_journal, update_journal
from ingest.remote.source import HOUR, finished_until, named
from models.core import days
from models.core.errors import Message
from models.core.home import Home
from models.core.rows import columns_of, part_of
from models.core.settings import Settings
from models.reports.sources import CONTINUOUS_KINDS, Lane

SLACK = 2 * HOUR
"""Allows for an hourly schedule and one missed pull."""
_OVERDUE = HOUR
"""After this, whatever scheduled a pull is taken to have stopped."""


class Status(TypedDict):
    source: str
    kind: str | None
    lane: str | None
    loaded_at: datetime | None
    first_at: datetime | None
    last_at: datetime | None
    gap_hours: float | None
    status: str
    last_pull: datetime | None
    next_pull: datetime | None
    """In the past while that pull runs."""


def source_names(settings: Settings) -> list[str]:
    return [
        *named("opencost", settings.opencost),
        *named("prometheus", settings.prometheus),
        *settings.sources,
    ]


def failures(home: Home, settings: Settings) -> dict[str, str]:
    """The error of each source whose last pull failed."""
    errors = {name: read_journal(home, name).get("error") for name in source_names(settings)}
    return {name: Message.from_json(error) for name, error in errors.items() if error}


def record_failure(home: Home, names: Sequence[str], error: str) -> None:
    for name in names:
        update_journal(home, name, tried_at=days.now().isoformat(), error=Message(error).to_json())


def record_next_pull(home: Home, names: Sequence[str], due: datetime) -> None:
    for name in names:
        update_journal(home, name, next_at=due.isoformat())


def with_status(lanes: Sequence[Lane], home: Home, settings: Settings) -> list[Status]:
    """The lanes, then the configured sources that have none."""
    names, failed, due = source_names(settings), failures(home, settings), finished_until(settings) - SLACK
    with_data = {lane["source"] for lane in lanes}

    def status(source: str, lane: Lane | None, last_pull: datetime | None) -> str:
        if source not in names:
            return "files"
        if source in failed:
            return "failed"
        if lane is None:
            return "empty" if last_pull else "new"
        latest = lane["last_at"] if lane["kind"] in CONTINUOUS_KINDS else last_pull
        return "current" if latest and latest >= due else "behind"

    def row(source: str, lane: Lane | None) -> Status:
        notes = read_journal(home, source)
        times = {key: datetime.fromisoformat(notes[key]) for key in ("tried_at", "next_at") if notes.get(key)}
        last, next_at = times.get("tried_at"), times.get("next_at")
        pulls = {"last_pull": last, "next_pull": next_at if next_at and next_at > days.now() - _OVERDUE else None}
        cells = lane or dict.fromkeys(columns_of(Status))
        return part_of({**cells, **pulls, "source": source, "status": status(source, lane, last)}, Status)

    return [row(lane["source"], lane) for lane in lanes] + [row(name, None) for name in names if name not in with_data]
