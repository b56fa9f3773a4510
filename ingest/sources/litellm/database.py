"""LiteLLM's spend logs, by the hour, from its database. No column that can hold a prompt is selected."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from ingest.files.options import ReadOptions
from ingest.remote.source import HOUR, Check, Stretch, counted, hourly_batch
from ingest.sources.databases.connection import read_only, url_of
from ingest.sources.databases.rows import typed_rows
from ingest.sources.litellm.calls import requests_of
from models.core.errors import Refused
from models.core.settings import Settings
from models.core.settings.sources import Source
from models.warehouse.batch import Batch

TABLE = "LiteLLM_SpendLogs"
_COLUMNS = (
    *("request_id", "startTime", "endTime", "completionStartTime", "model", "model_group", "team_id"),
    *("session_id", "prompt_tokens", "completion_tokens", "status", "cache_hit", "request_tags"),
    *("call_type", "spend", "custom_llm_provider", "api_base", "model_id"),
)
_METADATA = (
    *("user_api_key_team_alias", "user_api_key_team_id", "spend_logs_metadata"),
    *("additional_usage_values", "internal_call_origin"),
)
_ERROR = ("error_code", "error_class")
"""Not the error's message, which can quote the prompt."""


@dataclass
class LiteLlmSource:
    name: str
    source: Source
    home: Path
    settings: Settings
    window = 24 * HOUR
    reread = 3 * HOUR

    def fetch(self, stretch: Stretch) -> list[Batch]:
        with read_only(self.source, self.home) as connection:
            log = self._table(connection)
            began = connection.scalar(sa.select(sa.func.min(log.c.startTime)))
            # A silent hour is stored, as it shows standby; but not one from before the log began.
            return [
                hourly_batch("requests", self._hour(connection, log, hour), self.name, hour)
                for hour in stretch.hours
                if began and hour.end > _utc(began)
            ]

    def probe(self) -> list[Check]:
        with read_only(self.source, self.home) as connection:
            log = self._table(connection)
            newest = _select(log).order_by(log.c.startTime.desc()).limit(1000)
            requests = [
                one for one in requests_of(_entries(connection, newest), self.settings) if not one["handled_as"]
            ]
        if not requests:
            return [Check("missing", f"{TABLE} has no requests. Check LiteLLM's disable_spend_logs.")]
        models = ", ".join(sorted({str(request["model"]) for request in requests}))
        checks = [Check("found", f"Requests up to {str(requests[0]['start'])[:16]} UTC, for {models}.")]
        if teamless := sum(not request["team"] for request in requests):
            share = f"{teamless:,} of the last {counted(len(requests), 'request')}"
            checks.append(Check("missing", f"No team on {share}. Give each LiteLLM key a team."))
        return checks

    def _table(self, connection: sa.Connection) -> sa.Table:
        schema = next(iter(url_of(self.source).normalized_query.get("schema", ())), None)
        try:
            return sa.Table(TABLE, sa.MetaData(), schema=schema, autoload_with=connection, resolve_fks=False)
        except sa.exc.NoSuchTableError:
            raise Refused(f"The database has no table {TABLE}. Use LiteLLM's own DATABASE_URL.") from None

    def _hour(self, connection: sa.Connection, log: sa.Table, hour: Stretch) -> pa.Table:
        start, end = (
            one.replace(tzinfo=UTC) if getattr(log.c.startTime.type, "timezone", False) else one
            for one in (hour.start, hour.end)
        )
        select = _select(log).where(log.c.startTime >= start, log.c.startTime < end)
        if not (requests := list(requests_of(_entries(connection, select), self.settings))):
            return pa.table({})
        # Nobody can mend LiteLLM's rows, so a bad one is reported and passed over.
        options = ReadOptions(skip_bad_rows=True)
        records = (request | {"cluster": self.source.cluster} for request in requests)
        return typed_rows("requests", records, f"{self.name} {hour}", self.settings, options)


def _select(log: sa.Table) -> sa.Select[Any]:
    """Older releases lack some of the columns."""
    columns: list[Any] = [log.c[name] for name in _COLUMNS if name in log.c]
    if "metadata" in log.c:
        metadata = sa.type_coerce(log.c["metadata"], sa.JSON)
        columns += [metadata[key].as_string().label(key) for key in _METADATA]
        columns += [metadata["error_information"][key].as_string().label(key) for key in _ERROR]
    return sa.select(*columns)


def _entries(connection: sa.Connection, select: sa.Select[Any]) -> Iterator[dict[str, Any]]:
    for row in connection.execute(select).mappings():
        yield {**row, "metadata": {key: row.get(key) for key in _METADATA}, "error_information": _error(row)}


def _error(row: sa.RowMapping) -> dict[str, Any]:
    return {key: row.get(key) for key in _ERROR}


def _utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
