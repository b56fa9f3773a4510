"""Which days a stage must build again, in what batches, and how far around them it must read."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from itertools import pairwise

from models.core import sql
from models.core.days import DAY, day_of, days_between, month_of, start_of
from models.core.settings import Settings
from models.core.sql import Connection
from models.ledger.stages import Stage

BATCH_ROWS = 1_300_000
"""Small days are built together, to spread the fixed cost of the steps; this bounds the memory."""
LONGEST_BATCH = timedelta(days=92)
"""Some steps have rows for every day from a batch's first to its last, whether or not it has input."""
SAMPLE_MARGIN = timedelta(minutes=10)
"""A metric sample covers the time since the one before it."""


def rows_by_day(con: Connection, stage: Stage, settings: Settings) -> dict[date, int]:
    """The days that the stage has inputs for, with about how many rows each has."""
    found = sql.rows(con, "builder/days_with_input", kinds=list(stage.kinds), timezone=settings.timezone)
    return {row["day"]: row["rows"] for row in found}


def changed_days(con: Connection, stage: Stage, settings: Settings, after_revision: int) -> set[date]:
    """The days whose inputs changed after a revision, and the ones that reach into them."""
    days: set[date] = set()
    for span in sql.rows(con, "builder/changed_spans", kinds=list(stage.kinds), revision=after_revision):
        days |= days_in_reach(con, stage, settings, span["start"], span["end"])
    return days


def days_in_reach(con: Connection, stage: Stage, settings: Settings, start: datetime, end: datetime) -> set[date]:
    start, end = reach(con, stage, settings, start, end)
    return set(days_between(day_of(start, settings.zone), day_of(end, settings.zone)))


def reach(
    con: Connection, stage: Stage, settings: Settings, start: datetime, end: datetime
) -> tuple[datetime, datetime]:
    """A time range, widened to include the windows, holds and requests that cross its ends."""
    if stage.name in ("charges", "outcomes", "tasks"):
        return start, end
    [windows] = sql.rows(con, "builder/reach_of_windows", start=start, end=end)
    if stage.name not in ("usage", "ledger"):
        return windows["start"], windows["end"]
    timeouts = [timedelta(seconds=one.session_timeout_s or 0) for one in settings.workloads.values()]
    margin = max([SAMPLE_MARGIN, *timeouts])
    [prewarms] = sql.rows(con, "builder/reach_of_prewarms", start=start - margin, end=end + margin)
    if stage.name == "ledger":
        return prewarms["start"], prewarms["end"]
    [requests] = sql.rows(con, "builder/reach_of_requests", **prewarms)
    return requests["start"], requests["end"]


def batches(days: Iterable[date], rows: dict[date, int], first_live_day: date = date.max) -> Iterator[list[date]]:
    """Runs of days with no other day's input between them. Compacted days are restored a month at a time."""
    next_with_input = dict(pairwise(sorted(rows)))

    def continues(batch: list[date], day: date) -> bool:
        if batch[0] >= first_live_day:
            return day == next_with_input[batch[-1]] and day - batch[0] < LONGEST_BATCH
        return day == batch[-1] + DAY and month_of(day) == month_of(batch[-1])

    batch: list[date] = []
    for day in sorted(days):
        if batch and (not continues(batch, day) or sum(rows.get(one, 0) for one in (*batch, day)) > BATCH_ROWS):
            yield batch
            batch = []
        batch.append(day)
    if batch:
        yield batch


def bounds(batch: list[date], settings: Settings) -> tuple[datetime, datetime]:
    return start_of(batch[0], settings.zone), start_of(batch[-1] + DAY, settings.zone)
