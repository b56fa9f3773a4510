"""LiteLLM's spend logs by the hour, from its database or its HTTP API."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from itertools import dropwhile
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from ingest.files.options import ReadOptions
from ingest.remote.secrets import secret_of
from ingest.remote.source import HOUR, Check, HourRange, hourly_batch
from ingest.sources.databases.rows import typed_rows
from ingest.sources.litellm.api import ApiLog
from ingest.sources.litellm.calls import requests_of
from models.core.names import counted
from models.core.settings import Settings
from models.warehouse.batch import Batch

if TYPE_CHECKING:  # SQLAlchemy is slow to import
    from ingest.sources.litellm.database import DatabaseLog

_PARTIAL = (
    "Its key sees only its own calls. They count, but cannot show when a workload was idle. "
    "Use the key of an admin or an admin viewer, "
    "and pull those days again."
)


@dataclass
class LiteLlmSource:
    name: str
    home: Path
    settings: Settings
    warnings: list[str] = field(default_factory=list)
    window = 24 * HOUR
    reread = 3 * HOUR

    def fetch(self, period: HourRange) -> list[Batch]:
        with self._opened() as log:
            # A silent hour is stored, as it shows standby; but not one from before the log began.
            hours = dropwhile(lambda hour: not log.begins_before(hour.end), period.hours)
            batches = [hourly_batch("requests", self._rows(log, hour), self.name, hour) for hour in hours]
            if not log.is_partial():
                return batches
        if _PARTIAL not in self.warnings:
            self.warnings.append(_PARTIAL)
        return [replace(one, is_partial=True, digest=f"{one.digest} in part") for one in batches]

    def probe(self) -> list[Check]:
        with self._opened() as log:
            requests = [one for one in requests_of(log.newest(1000), self.settings, []) if not one["handled_as"]]
        if not requests:
            return [Check("missing", "The spend log has no requests. Check LiteLLM's disable_spend_logs.")]
        models = ", ".join(sorted({str(request["model"]) for request in requests}))
        checks = [Check("found", f"Requests up to {str(requests[0]['start'])[:16]} UTC, for {models}.")]
        if teamless := sum(not request["team"] for request in requests):
            share = f"{teamless:,} of the last {counted(len(requests), 'request')}"
            checks.append(Check("missing", f"No team on {share}. Give each LiteLLM key a team."))
        return checks

    def _opened(self) -> AbstractContextManager["ApiLog | DatabaseLog"]:
        source = self.settings.sources[self.name]
        url = secret_of(source, source.url_env, "url_env") if source.url_env else source.url or ""
        if url.strip().lower().startswith(("http://", "https://")):
            return nullcontext(ApiLog(source.endpoint(url)))
        from ingest.sources.litellm.database import database_log

        return database_log(source, self.home)

    def _rows(self, log: "ApiLog | DatabaseLog", hour: HourRange) -> pa.Table:
        cluster = self.settings.sources[self.name].cluster
        records = [
            request | {"cluster": cluster} for request in requests_of(log.during(hour), self.settings, self.warnings)
        ]
        if not records:
            return pa.table({})
        # Users cannot fix LiteLLM's rows, so a bad one is reported and skipped.
        options = ReadOptions(skip_bad_rows=True)
        return typed_rows("requests", records, f"{self.name} {hour}", self.settings, options, self.warnings)
