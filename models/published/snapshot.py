"""One version of the published tables, as one viewer may see it. Reading takes no lock."""

import hashlib
import json
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

from models.core import sql
from models.core.filters import EVERYTHING, Filters
from models.core.rows import TypedRow, typed
from models.core.settings import Settings, name_key
from models.core.sql import Connection, Row
from models.core.sql.databases import Databases, fit_threads
from models.core.sql.parameters import setting_parameters
from models.core.sql.setting_tables import SETTING_TABLES, select_rows, select_setting_table
from models.ledger.reading import is_empty, needs_of
from models.ledger.steps import published_tables
from models.published.answers import Answers
from models.published.manifest import File, Manifest
from models.published.visibility import DECIDED_BY, find_what_is_theirs, visible_rows

Value = TypeVar("Value")
_DATABASES = Databases()
_SMALL_BYTES = 2_000_000
_IN_PERIOD = "_in_period"
_NAME_COLUMNS = {"team": "team", "owner": "team", "service": "service"}


class Snapshot:
    def __init__(
        self,
        root: Path,
        manifest: Manifest,
        settings: Settings,
        teams: frozenset[str] | None = None,
        queries: Answers | None = None,
    ) -> None:
        self.root, self.manifest, self.settings = root, manifest, settings
        self.teams = None if teams is None else frozenset(map(settings.team_key, teams))
        """The teams whose rows can be seen, or None for all."""
        self.answers = Answers()
        self.queries = queries or Answers(seconds=math.inf)
        """Keyed by the viewer and the files that each reads, so other snapshots can share them."""
        self._con: Connection | None = None
        self._made: set[str] = set()
        self._making = threading.RLock()
        self._whole: Snapshot | None = None

    @property
    def identity(self) -> tuple[str, str, frozenset[str] | None]:
        """Equal for two snapshots only if they give the same answers."""
        return self.manifest.version, self.settings.model_dump_json(), self.teams

    def for_teams(self, teams: frozenset[str]) -> "Snapshot":
        narrowed = Snapshot(self.root, self.manifest, self.settings, teams, self.queries)
        narrowed._whole = self if self.teams is None else self._whole
        return narrowed

    def for_all_teams(self) -> "Snapshot":
        """Sees everything, whoever is looking: nothing that names another team's data may be passed on."""
        if self.teams is None:
            return self
        self._whole = self._whole or Snapshot(self.root, self.manifest, self.settings, None, self.queries)
        return self._whole

    def own_services(self) -> frozenset[str]:
        """The keys of the services whose outcomes a team's member may see and upload."""
        return frozenset(row["service"] for row in self.select("from own.services"))

    def read(
        self, row_type: type[TypedRow], query: str, filters: Filters = EVERYTHING, /, **parameters: Any
    ) -> list[TypedRow]:
        """The rows of `models/<query>.sql`, held against their type, with money as floats."""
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

    def rows(self, query: str, filters: Filters = EVERYTHING, /, **parameters: Any) -> list[Row]:
        """The rows of `models/<query>.sql`, with money as floats."""
        return as_floats(self.exact_rows(query, filters, **parameters))

    def exact_rows(self, query: str, filters: Filters = EVERYTHING, /, **parameters: Any) -> list[Row]:
        """The same with money as decimals."""
        return self.select(sql.text(query), filters, **parameters)

    def select(self, statement: str, filters: Filters = EVERYTHING, /, **parameters: Any) -> list[Row]:
        """Remembers the answer, since a page's reports ask much the same things."""

        def work_out() -> list[Row]:
            if self._lacks_an_input(statement, filters):
                return []
            with self.cursor(statement, filters) as cursor:
                return sql.fetch(sql.execute(cursor, statement, setting_parameters(self.settings) | parameters))

        return self.queries.to((statement, filters, parameters, self._basis(statement, filters)), work_out)

    def basis(self, filters: Filters, *queries: str) -> list[bytes]:
        """Equal in two snapshots only if these queries would give the same rows."""
        return [self._basis(sql.text(query), filters) for query in queries]

    @contextmanager
    def cursor(self, statement: str, filters: Filters = EVERYTHING) -> Iterator[Connection]:
        """A cursor of its own with the filters set, on which the tables that `statement` mentions exist.

        Tables stored by day hold only the days of the filters' period. So does `<table>_in_period`, which reads
        only that period's files, so that its answers outlast a publish of other days.
        """
        with closing(self._connection().cursor()) as cursor:
            sql.run(cursor, self._variables(filters))
            for name in _tables_in(statement):
                self._make(cursor, name, filters)
            yield cursor

    def display_name(self, role: str, key: str) -> str:
        """How a `team` or `service` is spelled: as in the settings, else as in the data."""
        return self._spellings(role).get(key, key)

    def _connection(self) -> Connection:
        with self._making:
            if self._con is None:
                con, earlier_uses = database = _DATABASES.take()
                fit_threads(con, sum(file.size for file in self.manifest.files()) < _SMALL_BYTES)
                if not earlier_uses:
                    sql.run(con, "set global parquet_metadata_cache = true;" + sql.text("core/macros"))
                if self.teams is not None:
                    find_what_is_theirs(con, partial(self.manifest.select, self.root), self.settings, self.teams)
                self._con = con
                _DATABASES.give_back_after(self, database)
            return self._con

    def _lacks_an_input(self, statement: str, filters: Filters) -> bool:
        """Most doubts are about something that a home does not have, and planning their queries would be wasted."""
        empty = {
            name for name in _tables_in(statement) if name not in SETTING_TABLES and not self._files(name, filters)
        }
        return bool(empty) and is_empty(needs_of(statement)[0], empty.__contains__)

    def _basis(self, statement: str, filters: Filters) -> bytes:
        """A digest of all that a statement's rows depend on, beside its own text and parameters."""
        paths = [
            file.path
            for table in _tables_in(statement)
            if table not in SETTING_TABLES
            for file in self._files(table, filters).values()
        ]
        return hashlib.sha256("\n".join([self._view_basis, *paths]).encode()).digest()

    @cached_property
    def _view_basis(self) -> str:
        deciding = None if self.teams is None else [sorted(self.teams), *map(self.manifest.tables.get, DECIDED_BY)]
        basis = json.dumps([str(self.root), self.settings.model_dump_json(), self.manifest.spellings, deciding])
        return hashlib.sha256(basis.encode()).hexdigest()

    def _files(self, name: str, filters: Filters) -> dict[str, File]:
        parts = self.manifest.tables[name.removesuffix(_IN_PERIOD)]
        if not _follows_the_period(name):
            return parts
        first, last = str(filters.first_day or ""), str(filters.last_day or "9")
        return {key: file for key, file in parts.items() if first[: len(key)] <= key[:10] <= last}

    def _spellings(self, role: str) -> dict[str, str]:
        configured = self.settings.teams if role == "team" else self.settings.services
        names = [*configured, self.settings.owners.platform_team] if role == "team" else configured
        return self.manifest.spellings.get(role, {}) | {name_key(one): one.strip() for one in reversed([*names])}

    def _variables(self, filters: Filters) -> str:
        lists = {
            "clusters": [name_key(cluster) for cluster in filters.clusters],
            "teams": [self.settings.team_key(team) for team in filters.teams],
            "services": [self.settings.service_key(service) for service in filters.services],
        }
        values = {name: f"[{', '.join(map(sql.literal, items))}]" for name, items in lists.items() if items}
        days = {"first_day": filters.first_day, "last_day": filters.last_day}
        values |= {name: sql.literal(day) for name, day in days.items() if day}
        return "set enable_progress_bar = false;" + "".join(
            f"set variable {name} = {value};" for name, value in values.items()
        )

    def _make(self, cursor: Connection, name: str, filters: Filters) -> None:
        if name not in SETTING_TABLES and _follows_the_period(name):
            select = self._view(name.removesuffix(_IN_PERIOD), {key[:10] for key in self._files(name, filters)})
            if name.endswith(_IN_PERIOD):
                select = f"from ({select}) where in_period(day)"
            cursor.execute(f"create temp view {name} as {select}")
            return
        with self._making:
            if name in SETTING_TABLES and name not in self._made:
                sql.run(cursor, f"create table {name} as {self._setting_table(name)}")
            elif name not in self._made:
                sql.run(cursor, f"create view {name} as {self._view(name, None)}")
            self._made.add(name)

    def _setting_table(self, name: str) -> str:
        select = select_setting_table(name, self.settings)
        if name == "team_settings" and self.teams is not None:  # a budget is a team's money too
            return f"from ({select}) where team_key in (select team from own.teams)"
        return select

    def _view(self, table: str, keys: set[str] | None) -> str:
        visible = visible_rows(published_tables()[table].visible, self.teams)
        stored = f"{self.manifest.select(self.root, table, keys)} where {visible}"
        spelled = {
            role: [{"key": key, "name": name} for key, name in self._spellings(role).items() if key != name]
            for role in ("team", "service")
        }
        if not any(spelled.values()):
            return stored
        columns = self.manifest.columns[table]
        named = {column: spelled[role] for column, role in _NAME_COLUMNS.items() if column in columns and spelled[role]}
        if not named:
            return stored
        shape = {"key": "varchar", "name": "varchar"}
        replaced = ", ".join(f"coalesce({column}s.name, t.{column}) as {column}" for column in named)
        joins = " ".join(
            f"left join ({select_rows(names, shape)}) as {column}s on {column}s.key = t.{column}"
            for column, names in named.items()
        )
        return f"select t.* replace ({replaced}) from ({stored}) as t {joins}"


@lru_cache(maxsize=1000)
def _tables_in(statement: str) -> list[str]:
    """A word after `as` names a column, such as a count of `pods`, and must not tie the answer to that table."""
    words = set(re.findall(r"\b(?<!\bas )\w+", re.sub(r"--.*", "", statement)))
    dated = (name + _IN_PERIOD for name, step in published_tables().items() if step.grain == "month")
    return sorted(words & {*published_tables(), *dated, *SETTING_TABLES})


def _follows_the_period(name: str) -> bool:
    return name.endswith(_IN_PERIOD) or published_tables()[name].grain == "day"


def as_floats(rows: list[Row]) -> list[Row]:
    return [{name: float(v) if isinstance(v, Decimal) else v for name, v in row.items()} for row in rows]
