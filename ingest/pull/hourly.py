"""Pulls a source's finished hours in order, about a day per round."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from ingest.pull.journal import read_journal, update_journal
from ingest.pull.status import source_names
from ingest.remote.feed import PullOptions, Rounds
from ingest.remote.source import HOUR, Check, HourRange, Source, TooLarge, finished_until
from models.core.days import DAY, start_of
from models.core.errors import Refused
from models.core.home import Home
from models.core.names import counted
from models.core.settings import Settings
from models.operations.current import open_snapshot
from models.reports import pulls
from models.warehouse.batch import Batch

log = logging.getLogger("goodspend")


class HourlyFeed:
    is_ordered = True

    def __init__(self, source: Source, home: Home, settings: Settings) -> None:
        self.name, self.source, self.home, self.settings = source.name, source, home, settings
        self.warnings, self._window_hours = source.warnings, max(source.window // HOUR, 1)

    def probe(self) -> list[Check]:
        return self.source.probe()

    def rounds(self, options: PullOptions) -> Rounds:
        wanted = self._time_range(options)
        backfill = f"{options.first_day} to {options.last_day}" if options.first_day else None
        hours = HourRange(self._resumed_at(backfill) or wanted.start, wanted.end).hours
        if not hours and options.first_day:
            log.info("%s: those days have no finished hour to pull.", self.name)
        empty_hours: list[HourRange] = []
        for first in range(0, len(hours), 24):
            day, batches = hours[first : first + 24], list[Batch]()
            try:
                for period, fetched in self._fetch(day, first, len(hours)):
                    batches += fetched
                    empty_hours += [hour for hour in period.hours if not _has_data(hour, fetched)]
            except Refused:
                yield self._changed(batches, options)  # the hours before the failure are valid
                raise
            yield self._changed(batches, options)
            if backfill:
                update_journal(self.home, self.name, backfill=backfill, done_until=day[-1].end.isoformat())
            if len(hours) > 24:
                log.info("%s: %d of %d hours done.", self.name, first + len(day), len(hours))
        if backfill:
            update_journal(self.home, self.name, backfill=None, done_until=None)
        if empty_hours:
            gap = f"{counted(len(empty_hours), 'hour')} within {HourRange(empty_hours[0].start, empty_hours[-1].end)}"
            self.warnings.append(f"it had no data for {gap}. Whatever was stored for them is kept.")

    def _time_range(self, options: PullOptions) -> HourRange:
        zone, end = self.settings.zone, finished_until(self.settings)
        if options.last_day and options.last_day < end.date() + DAY:
            end = min(end, start_of(options.last_day + DAY, zone))
        if options.first_day:
            return HourRange.around(start_of(options.first_day, zone), end)
        position = pulls.position(open_snapshot(self.home), self.name)
        if position is None or (options.last_day and position > end):
            return HourRange.around(end - (1 if options.latest_only else self.settings.pull.first_days) * DAY, end)
        if options.latest_only:
            position = max(position, end - DAY)
        return HourRange.around(min(position, end) - self.source.reread, end)

    def _resumed_at(self, backfill: str | None) -> datetime | None:
        """An interrupted backfill resumes when it is run again. A finished one starts over."""
        notes = read_journal(self.home, self.name)
        if backfill and notes.get("backfill") == backfill and (done_until := notes.get("done_until")):
            log.info("%s: resuming at %s UTC.", self.name, done_until[:16].replace("T", " "))
            return datetime.fromisoformat(done_until)
        return None

    def _fetch(self, hours: list[HourRange], before: int, total: int) -> Iterator[tuple[HourRange, list[Batch]]]:
        done = 0
        while requested := hours[done : done + self._window_hours]:
            period = HourRange(requested[0].start, requested[-1].end)
            self.home.progress(f"Pulling {self.name}", before + done, total)
            try:
                batches = self.source.fetch(period)
            except Refused as refusal:
                if not isinstance(refusal, TooLarge) or len(requested) == 1:
                    raise Refused(f"{period}:", refusal) from None
                self._window_hours = len(requested) // 2
                continue
            yield period, batches
            done += len(requested)

    def _changed(self, batches: list[Batch], options: PullOptions) -> list[Batch]:
        changed = pulls.changed(open_snapshot(self.home), batches)
        others = tuple(name for name in source_names(self.settings) if name != self.name)
        return [replace(batch, replace=options.replace, other_sources=others) for batch in changed]


def _has_data(hour: HourRange, batches: list[Batch]) -> bool:
    return any(
        (one.covers_from or hour.start) < hour.end and (one.covers_to or hour.end) > hour.start for one in batches
    )
