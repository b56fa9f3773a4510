"""LiteLLM's spend log in its database. No column that can hold a prompt is selected."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from ingest.remote.source import HourRange
from ingest.sources.databases.connection import read_only, url_of
from models.core.errors import Refused
from models.core.settings.sources import Source

TABLE = "LiteLLM_SpendLogs"
_COLUMNS = (
    *("request_id", "startTime", "endTime", "completionStartTime", "model", "model_group", "team_id"),
    *("session_id", "prompt_tokens", "completion_tokens", "status", "cache_hit", "request_tags"),
    *("call_type", "spend", "custom_llm_provider", "api_base", "model_id", "end_user"),
)
_METADATA = (
    *("user_api_key_team_alias", "user_api_key_team_id", "spend_logs_metadata"),
    *("additional_usage_values", "internal_call_origin", "model_map_information"),
    *("subscription_usage", "claude_subscription_usage"),
)
_ERROR = ("error_code", "error_class")
"""Not the error's message, which can quote the prompt."""


@dataclass
class DatabaseLog:
    connection: sa.Connection
    table: sa.Table

    def begins_before(self, moment: datetime) -> bool:
        start = self.table.c.startTime
        return self.connection.scalar(sa.select(start).where(start < self._time(moment)).limit(1)) is not None

    def is_partial(self) -> bool:
        return False

    def during(self, hour: HourRange) -> Iterator[dict[str, Any]]:
        start = self.table.c.startTime
        return self._entries(self._select().where(start >= self._time(hour.start), start < self._time(hour.end)))

    def newest(self, count: int) -> Iterator[dict[str, Any]]:
        return self._entries(self._select().order_by(self.table.c.startTime.desc()).limit(count))

    def _select(self) -> sa.Select[Any]:
        """Older releases lack some of the columns."""
        columns: list[Any] = [self.table.c[name] for name in _COLUMNS if name in self.table.c]
        if "metadata" in self.table.c:
            metadata = sa.type_coerce(self.table.c["metadata"], sa.JSON)
            columns += [metadata[key].as_string().label(key) for key in _METADATA]
            columns += [metadata["error_information", key].as_string().label(key) for key in _ERROR]
        return sa.select(*columns)

    def _entries(self, select: sa.Select[Any]) -> Iterator[dict[str, Any]]:
        for row in self.connection.execute(select).mappings():
            metadata, error = ({key: row.get(key) for key in keys} for keys in (_METADATA, _ERROR))
            yield {**row, "metadata": metadata, "error_information": error}

    def _time(self, moment: datetime) -> datetime:
        return moment.replace(tzinfo=UTC) if getattr(self.table.c.startTime.type, "timezone", False) else moment


@contextmanager
def database_log(source: Source, home: Path) -> Iterator[DatabaseLog]:
    schema = next(iter(url_of(source).normalized_query.get("schema", ())), None)
    with read_only(source, home) as connection:
        try:
            table = sa.Table(TABLE, sa.MetaData(), schema=schema, autoload_with=connection, resolve_fks=False)
        except sa.exc.NoSuchTableError:
            raise Refused(f"The database has no table {TABLE}. Use LiteLLM's own DATABASE_URL.") from None
        yield DatabaseLog(connection, table)
