"""`[sources.NAME]` with a query: its new rows, a batch at a time."""

import hashlib
import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from ingest.files import headers
from ingest.files.options import ReadOptions
from ingest.remote.feed import PullOptions, Rounds
from ingest.remote.source import Check, digest_of, finished_until, hour_of
from ingest.sources.databases.bookmark import Bookmark, Tail
from ingest.sources.databases.connection import read_only
from ingest.sources.databases.query import Query, Row
from ingest.sources.databases.rows import typed_rows
from models.core.days import day_of
from models.core.errors import Refused
from models.core.home import Home
from models.core.kinds import KINDS
from models.core.names import counted
from models.core.settings import Settings
from models.core.settings.sources import Source
from models.operations.current import open_snapshot
from models.reports import pulls
from models.warehouse.batch import Batch

log = logging.getLogger("goodspend")


class QueryFeed:
    is_ordered = True

    def __init__(self, name: str, source: Source, home: Home, settings: Settings) -> None:
        self.name, self.source, self.home, self.settings = name, source, home, settings
        self.kind, self.warnings = source.kind or "", list[str]()
        self._covered_until: datetime | None = None
        self._all_counts: pa.Table | None = None

    def probe(self) -> list[Check]:
        with read_only(self.source, self.home.path) as connection:
            query = self._query(connection)
            rows = self._typed(query, query.first(100)).num_rows
        if not rows:
            return [Check("missing", "The query runs, but gives no rows. Check its conditions.")]
        return [Check("found", f"The query runs; {counted(rows, 'row')} tried, and read as {self.kind}.")]

    def rounds(self, options: PullOptions) -> Rounds:
        snapshot = open_snapshot(self.home)
        self._covered_until, self._all_counts = pulls.position(snapshot, self.name), None
        last = pulls.last_cursor(snapshot, self.name) or "{}"
        with read_only(self.source, self.home.path) as connection:
            query = self._query(connection)
            if self.source.cursor:
                yield from self._increments(query, last)
                return
            rows = self._typed(query, query.everything())
        cursor = json.dumps({"rows": digest_of(rows)})
        yield self._batches(rows if cursor != last else rows.slice(0, 0), cursor, is_last=True)

    def _query(self, connection: sa.Connection) -> Query:
        query, kind = Query(connection, self.source.query or "", self.source.cursor), KINDS[self.kind]
        fields = headers.fields_of(query.columns, kind, self._options, "The query")
        if needs := headers.missing_required((field.name for field in fields), kind):
            raise Refused(
                f"The query has no column for {', '.join(' or '.join(need) for need in needs)}. "
                f"It has: {headers.listed(query.columns)}. Rename one with AS, or use a mapping."
            )
        return query

    def _increments(self, query: Query, last: str) -> Rounds:
        if query.first(1, query.cursor.is_(None)):
            self.warnings.append(f"rows with no {self.source.cursor} are left out until they have one.")
        tail, rows = self._unread(query, Bookmark.parse(last, self._query_hash))
        done = 0
        while True:
            some = list(islice(rows, self.source.batch_rows))
            for row in some:
                tail.add(row[query.cursor_at], row)
            is_last = len(some) < self.source.batch_rows
            typed = self._with_whole_days(query, self._typed(query, some)) if some else pa.table({})
            yield self._batches(typed, str(tail.bookmark() or last), is_last)
            if is_last:
                return
            done += len(some)
            log.info("%s: %s done.", self.name, counted(done, "row"))

    def _unread(self, query: Query, bookmark: Bookmark | None) -> tuple[Tail, Iterator[Row]]:
        lateness = timedelta(minutes=self.source.late_minutes)
        if bookmark is None:
            return Tail(self._query_hash, lateness), query.in_order()
        tail = Tail(self._query_hash, lateness)
        for row in query.in_order(query.cursor >= bookmark.since, query.cursor <= bookmark.until):
            tail.add(row[query.cursor_at], row)
        if tail.bookmark() == bookmark:
            return tail, query.in_order(query.cursor > bookmark.until)
        return Tail(self._query_hash, lateness), query.in_order(query.cursor >= bookmark.since)

    def _with_whole_days(self, query: Query, rows: pa.Table) -> pa.Table:
        """Outcomes without a task_id replace their whole day, so all of that day's rows are read."""
        is_count = pc.field("task_id").is_null()
        if self.kind != "outcomes" or not (counts := rows.filter(is_count)):
            return rows
        if self._all_counts is None:
            everything = query.in_order()
            parts = (self._typed(query, chain([first], islice(everything, 100_000))) for first in everything)
            self._all_counts = pa.concat_tables((part.filter(is_count) for part in parts), promote_options="default")
        days = set(self._days_of(counts))
        whole = self._all_counts.filter([day in days for day in self._days_of(self._all_counts)])
        return pa.concat_tables([rows.filter(~is_count), whole], promote_options="default")

    def _days_of(self, outcomes: pa.Table) -> list[date]:
        times = pc.coalesce(outcomes["finished_at"], outcomes["started_at"])
        return [day_of(moment, self.settings.zone) for moment in times.to_pylist()]

    def _batches(self, rows: pa.Table, cursor: str, is_last: bool) -> list[Batch]:
        batch = Batch(self.kind, rows, self.name, self.name, is_pull=True, cursor=cursor)
        if self.kind != "requests":
            return [batch] if rows else []
        # A request log also says when it was silent: from its first request to the last finished hour.
        before = self._covered_until
        starts = [hour_of(one.as_py()) for one in pc.min_max(rows["start"]).values()] if rows else []
        known = [*starts, before] if before else starts
        if not known:
            return []
        finished = finished_until(self.settings)
        self._covered_until = max(min(known), finished if is_last else min(max(known), finished))
        if not rows and self._covered_until == before:
            return []
        return [replace(batch, covers_from=min(known), covers_to=self._covered_until)]

    def _typed(self, query: Query, rows: Iterable[Row]) -> pa.Table:
        records = (dict(zip(query.columns, row, strict=True)) for row in rows)
        return typed_rows(self.kind, records, "the query's result", self.settings, self._options, self.warnings)

    @cached_property
    def _options(self) -> ReadOptions:
        mapping = self.source.mapping
        return ReadOptions().using(mapping, self.kind, self.settings) if mapping else ReadOptions()

    @cached_property
    def _query_hash(self) -> str:
        parts = (self.kind, (self.source.query or "").split(), self.source.cursor)
        mapping = self._options.as_import().model_dump_json(exclude_defaults=True)
        return hashlib.sha256(f"{parts}{mapping}".encode()).hexdigest()[:16]
