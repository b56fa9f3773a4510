"""Pulls the hours that a source has not stored, newest first: its gaps, and then its history."""

from collections.abc import Iterator, Sized
from datetime import datetime
from itertools import groupby

from ingest.pull.hourly import HourlyFeed
from ingest.pull.journal import read_journal, update_journal
from ingest.remote.feed import PullOptions, Rounds
from ingest.remote.source import HOUR, HourRange, finished_until
from models.core import days
from models.core.days import DAY, start_of
from models.core.errors import Message, Refused
from models.operations.compaction import first_open_day
from models.operations.current import open_snapshot
from models.operations.writer import BUILD_FAILED
from models.reports import pulls
from models.warehouse.batch import Batch

RETRY_GAPS_FOR = 15 * DAY
"""Prometheus' default retention, and so OpenCost's."""
_MAX_HISTORY = 400 * DAY
_MAX_GAP = 7 * DAY
"""A source's history ends where it has nothing for this long."""
_MAX_ROUND_ROWS, _MAX_ROUND_BATCHES = 100_000, 500
"""Small days are stored together, since each round costs a build."""


class RefillFeed(HourlyFeed):
    def is_due(self) -> bool:
        return str(read_journal(self.home, self.name).get("refill_after", "")) <= days.now().isoformat()

    def rounds(self, options: PullOptions) -> Rounds:
        end = finished_until(self.settings)
        stored = pulls.stored_ranges(open_snapshot(self.home), self.name, BUILD_FAILED)
        oldest = min((one["start"] for one in stored if one["is_own"]), default=end)
        covered = {hour for one in stored for hour in HourRange.around(one["start"], one["end"]).hours}
        batches, has_failed = list[Batch](), False
        for hours in _missing(HourRange.around(self._start(oldest, end), end), covered):
            if hours[-1].end <= oldest - _MAX_GAP:
                break
            try:
                for _, fetched in self._fetch(hours, 0, len(hours)):
                    batches += fetched
                    oldest = min([oldest, *(one.covers_from for one in fetched if one.covers_from)])
            except Refused as refusal:
                if not has_failed:
                    self.warnings.append(Message("some earlier hours could not be pulled.", refusal))
                has_failed = True
            rows = sum(len(one.rows) for one in batches if isinstance(one.rows, Sized))
            if rows >= _MAX_ROUND_ROWS or len(batches) >= _MAX_ROUND_BATCHES:
                yield self._changed(batches, options)
                batches = []
        yield self._changed(batches, options)
        is_complete = oldest < end and not has_failed
        notes = {"refilled_until": end.isoformat()} if is_complete else {}
        retry_at = days.now() + (6 * HOUR if is_complete else HOUR)
        update_journal(self.home, self.name, refill_after=retry_at.isoformat(), **notes)

    def _start(self, oldest: datetime, end: datetime) -> datetime:
        limits = [end - _MAX_HISTORY]
        if first_day := first_open_day(self.home):
            limits.append(start_of(first_day, self.settings.zone) + HOUR - HOUR.resolution)  # the next whole hour
        if "first_days" in self.settings.pull.model_fields_set:
            limits.append(min(oldest, end - self.settings.pull.first_days * DAY))
        if refilled_until := read_journal(self.home, self.name).get("refilled_until"):
            limits.append(datetime.fromisoformat(refilled_until) - RETRY_GAPS_FOR)
        return max(limits)


def _missing(wanted: HourRange, covered: set[HourRange]) -> Iterator[list[HourRange]]:
    """Runs of consecutive hours, each within a UTC day, the newest run first."""
    for (is_covered, _), run in groupby(reversed(wanted.hours), lambda hour: (hour in covered, hour.start.date())):
        if not is_covered:
            yield [*run][::-1]
