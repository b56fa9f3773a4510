"""One version of the published tables, as one viewer may see it. Reading takes no lock."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from models.core import sql
from models.core.filters import EVERYTHING, Filters
from models.core.rows import TypedRow, typed
from models.core.settings import Settings, name_key
from models.core.sql import Connection, Row
from models.core.sql.parameters import setting_parameters
from models.core.sql.setting_tables import SETTING_TABLES, select_rows, select_setting_table
from models.ledger.steps import published_tables
from models.published.cache import Cache
from models.published.manifest import Manifest
from models.published.visibility import create_ownership_tables, visible_rows

Key = TypeVar("Key")
Value = TypeVar("Value")
_SMALL_BYTES = 2_000_000
"""Below this, a query is about twice as fast on one thread."""
_NAME_COLUMNS = {"team": "team", "owner": "team", "service": "service"}


class Snapshot:
    def __init__(self, root: Path, manifest: Manifest, settings: Settings, teams: frozenset[str] | None = None) -> None:
        self.root, self.manifest, self.settings = root, manifest, settings
        self.teams = None if teams is None else frozenset(map(settings.team_key, teams))
        """The teams whose rows can be seen, or None for all."""
        self.cache = Cache()
        self._con: Connection | None = None
        self._lock = threading.Lock()
        self._whole: Snapshot | None = None

    @property
    def identity(self) -> tuple[str, str, frozenset[str] | None]:
        """Equal for two snapshots only if they give the same results."""
        return self.manifest.version, self.settings.model_dump_json(), self.teams

    def for_teams(self, teams: frozenset[str]) -> "Snapshot":
        narrowed = Snapshot(self.root, self.manifest, self.settings, teams)
        narrowed._whole = self if self.teams is None else self._whole
        return narrowed

    def for_all_teams(self) -> "Snapshot":
        """An unrestricted snapshot. The caller must not pass another team's data on to a member."""
        if self.teams is None:
            return self
        self._whole = self._whole or Snapshot(self.root, self.manifest, self.settings)
        return self._whole

    def own_services(self) -> frozenset[str]:
        """The keys of the services whose outcomes a team's member may see and upload."""
        return frozenset(row["service"] for row in self.select("from own.services"))

    def read(
        self, row_type: type[TypedRow], query: str, filters: Filters = EVERYTHING, /, **parameters: Any
    ) -> list[TypedRow]:
        """The rows of `models/<query>.sql`, validated against their type, with money as floats."""
        return typed(row_type, self.rows(query, filters, **parameters), query)

    def read_exact(
        self, row_type: type[TypedRow], query: str, filters: Filters = EVERYTHING, /, **parameters: Any
    ) -> list[TypedRow]:
        """The same with money as decimals."""
        return typed(row_type, self.exact_rows(query, filters, **parameters), query)

    def column(
        self, _kind: type[Value], query: str, filters: Filters = EVERYTHING, /, **parameters: Any
    ) -> list[Value]:
        """The values of a query that has one column."""
        return [value for [value] in map(dict.values, self.rows(query, filters, **parameters))]

    def lookup(
        self, _key: type[Key], kind: type[Value], query: str, filters: Filters = EVERYTHING, /, **parameters: Any
    ) -> dict[Key, Value]:
        """A query's last column, by its first or by a tuple of all the others."""
        rows = (self.exact_rows if kind is Decimal else self.rows)(query, filters, **parameters)
        return {tuple(key) if key[1:] else key[0]: value for *key, value in map(dict.values, rows)}  # type: ignore[misc]

    def rows(self, query: str, filters: Filters = EVERYTHING, /, **parameters: Any) -> list[Row]:
        """The rows of `models/<query>.sql`, with money as floats."""
        exact = self.exact_rows(query, filters, **parameters)
        return [{name: float(v) if isinstance(v, Decimal) else v for name, v in row.items()} for row in exact]

    def exact_rows(self, query: str, filters: Filters = EVERYTHING, /, **parameters: Any) -> list[Row]:
        """The same with money as decimals."""
        return self.select(sql.text(query), filters, **parameters)

    def select(self, statement: str, filters: Filters = EVERYTHING, /, **parameters: Any) -> list[Row]:
        """Cached, since a page's reports run many of the same queries."""

        def compute() -> list[Row]:
            with self.cursor(filters) as cursor:
                return sql.fetch(sql.execute(cursor, statement, self._parameters | parameters))

        return self.cache.get_or_compute((statement, filters, parameters), compute)

    @contextmanager
    def cursor(self, filters: Filters = EVERYTHING) -> Iterator[Connection]:
        """A new cursor. The filters apply only where a query calls `in_period`, `picked` or `in_view`."""
        with self._lock:
            self._con = self._con or self._connect()
        with closing(self._con.cursor()) as cursor:
            yield cursor.execute(self._variables(filters))

    def display_name(self, role: str, key: str) -> str:
        """How a `team` or `service` is spelled: as in the settings, else as in the data."""
        return self._spellings[role].get(key, key)

    def _connect(self) -> Connection:
        is_small = sum(file.size for file in self.manifest.files()) < _SMALL_BYTES
        con = duckdb.connect(config={"threads": 1} if is_small else {})
        con.execute("set global parquet_metadata_cache = true;" + sql.text("core/macros"))
        views = {name: select_setting_table(name, self.settings) for name in SETTING_TABLES}
        views |= {name: self._view(name) for name in published_tables() if name in self.manifest.tables}
        if self.teams is not None:
            create_ownership_tables(con, partial(self.manifest.select, self.root), self.settings, self.teams)
            # A budget is a team's money too.
            views["team_settings"] = f"from ({views['team_settings']}) where team_key in (select team from own.teams)"
        # With deferred binding, no file is opened until a query reads its table.
        return con.execute("".join(f"create view {name} with (defer_binding) as {one};" for name, one in views.items()))

    @cached_property
    def _parameters(self) -> dict[str, Any]:
        return setting_parameters(self.settings)

    @cached_property
    def _spellings(self) -> dict[str, dict[str, str]]:
        configured = {
            "team": [*self.settings.teams, self.settings.owners.platform_team],
            "service": [*self.settings.services],
        }
        return {
            role: self.manifest.spellings.get(role, {}) | {name_key(one): one.strip() for one in reversed(names)}
            for role, names in configured.items()
        }

    def _variables(self, filters: Filters) -> str:
        values = {
            "first_day": filters.first_day,
            "last_day": filters.last_day,
            "clusters": [name_key(cluster) for cluster in filters.clusters],
            "teams": [self.settings.team_key(team) for team in filters.teams],
            "services": [self.settings.service_key(service) for service in filters.services],
        }
        return "set enable_progress_bar = false;" + "".join(
            f"set variable {name} = {sql.literal(value)};" for name, value in values.items() if value
        )

    @cached_property
    def _respelled(self) -> dict[str, str]:
        """By role, a SELECT of the names that differ from their keys, if there are any."""
        return {
            role: select_rows(rows, {"key": "varchar", "name": "varchar"})
            for role, names in self._spellings.items()
            if (rows := [{"key": key, "name": name} for key, name in names.items() if key != name])
        }

    def _view(self, table: str) -> str:
        """The rows that the viewer may see, with display names in place of keys."""
        visible = visible_rows(published_tables()[table].visible, self.teams)
        stored = f"{self.manifest.select(self.root, table)} where {visible}"
        columns, names = self.manifest.columns[table], self._respelled
        named = {column: names[role] for column, role in _NAME_COLUMNS.items() if column in columns and role in names}
        if not named:
            return stored
        replaced = ", ".join(f"coalesce({column}s.name, t.{column}) as {column}" for column in named)
        joins = " ".join(
            f"left join ({one}) as {column}s on {column}s.key = t.{column}" for column, one in named.items()
        )
        return f"select t.* replace ({replaced}) from ({stored}) as t {joins}"
