"""The next version of the published tables: runs steps on one connection, and writes their results."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property
from itertools import groupby
from typing import Any

from duckdb import DuckDBPyRelation

from models.builder.files import Files
from models.core import sql
from models.core.days import DAY, LOOKBACK, day_of, days_between, month_of, start_of
from models.core.settings import Settings
from models.core.sql import Connection
from models.core.sql.parameters import set_variables, setting_parameters
from models.core.sql.setting_tables import SETTING_TABLES, select_rows, select_setting_table
from models.ledger.steps import Step, published_read_by, published_tables
from models.published.manifest import Manifest, no_rows

READ_MARGIN = LOOKBACK + DAY
"""How far beyond a batch a step can read the published tables."""
_COLUMNS: dict[Step, dict[str, str]] = {}
"""Each step's column types, cached for the process since they take a query plan to find."""


@dataclass
class Draft:
    con: Connection
    settings: Settings
    files: Files
    statement_id: int | None = None
    """Set while a closed month is rebuilt under its own settings."""
    _context: dict[str, Any] = field(default_factory=dict)
    _empty: dict[str, bool] = field(default_factory=dict)
    """By step that has run on this connection, whether it is known to have no rows."""
    _defined: dict[str, str] = field(default_factory=dict)
    """By `published_` view and table of settings, what it selects on this connection."""

    @property
    def manifest(self) -> Manifest:
        return self.files.manifest

    def for_thread(self) -> "Draft":
        """The same draft on a connection of its own, for another thread. It sees only what is committed."""
        cursor = self.con.cursor()
        set_variables(cursor, self.settings)
        return replace(self, con=cursor, _context={}, _empty={}, _defined={})

    def under(self, settings: Settings, statement_id: int) -> "Draft":
        """A copy for a closed month's settings, on the same connection."""
        files = Files(self.files.root, self.manifest.copy())
        return Draft(self.con, settings, files, statement_id, _defined=self._defined)

    def select_days(self, batch: list[date], start: datetime, end: datetime) -> None:
        """Sets the days that the next steps build, and the time range that they may read."""
        zone = self.settings.zone
        days = [
            {"day": day, "day_start": start_of(day, zone), "day_end": start_of(day + DAY, zone)}
            for day in days_between(day_of(start, zone), day_of(end, zone))
        ]
        self._define("table days", select_rows(days, {"day": "date", "day_start": "timestamp", "day_end": "timestamp"}))
        self._context = {
            "first_day": batch[0],
            "last_day": batch[-1],
            "first_day_start": start_of(batch[0], zone),
            "last_day_end": start_of(batch[-1] + DAY, zone),
            "statement": self.statement_id,
            "start": start,
            "end": end,
            "first_read_day": days[0]["day"],
            "last_read_day": days[-1]["day"],
        }

    def execute(self, statement: str, **parameters: Any) -> Connection:
        """Runs SQL that may read the steps' tables, the settings' tables and this draft's as `published_<table>`."""
        return self.con.execute(self._prepare(statement, parameters))

    def relation(self, select: str) -> DuckDBPyRelation:
        """Like `execute`, but only bound. It runs when its rows are asked for."""
        return self.con.sql(self._prepare(select, {}))

    def run(self, step: Step) -> None:
        """Creates a step's table. It is left empty, without running the step, if all that the step `needs` is."""
        if step.needs and all(map(self.has_no_rows, step.needs)):
            columns = self.columns(step, step.select)
            typed = ", ".join(f'"{name}" {sql_type}' for name, sql_type in columns.items())
            self.con.execute(_create(step) + (f" as {no_rows(columns)}" if step.is_view else f" ({typed})"))
            self._empty[step.table] = True
        else:
            self.compute(step)
        if step.grain:
            self.manifest.columns[step.table] = self.columns(step, f"from {step.table}")
            self.manifest.tables.setdefault(step.table, {})

    def compute(self, step: Step) -> None:
        self._empty[step.table] = self.execute(f"{_create(step)} as {step.select}").fetchall() == [(0,)]

    def publish(self, step: Step, batch: list[date]) -> None:
        """Publishes a step's rows for the batch's days, in place of the earlier ones."""
        rows = None if self._empty[step.table] else self._prepare(f"from {step.table}", {})
        if step.grain == "whole" and rows:
            self.files.write(self.con, step.table, "whole", rows)
        elif step.grain == "whole":
            self.manifest.tables[step.table].clear()
        elif step.grain == "day":
            self._write_days(step, batch, rows)
        elif step.grain == "month":
            for days in (list(of_month) for _, of_month in groupby(batch, month_of)):
                of_days = rows and f"{rows} where list_contains({sql.literal(days)}, day)"
                self.files.write_month_part(self.con, step.table, days, of_days)

    def finish_stage(self) -> None:
        self.files.write_months(self.con)
        self._context = {}

    def has_no_rows(self, name: str) -> bool:
        if name in self._empty:
            return self._empty[name]
        if (table := name.removeprefix("published_")) != name:
            return not self.files.has_any(table, self._readable_keys(table))
        if name in SETTING_TABLES:
            return not SETTING_TABLES[name][1](self.settings)
        return not self.con.execute(f"select 1 from {name} limit 1").fetchall()

    def _prepare(self, statement: str, parameters: dict[str, Any]) -> str:
        for table in published_read_by(statement):
            self._define(
                f"view published_{table} with (defer_binding)", self.files.select(table, self._readable_keys(table))
            )
        for name in (word for word in sql.words_in(statement) if word.startswith("history_")):
            self._define(f"view {name} with (defer_binding)", self.files.select(name.removeprefix("history_"), None))
        for name in sql.words_in(statement).intersection(SETTING_TABLES):
            self._define(f"table {name}", select_setting_table(name, self.settings))
        return sql.filled(statement, self._setting_parameters | self._context | parameters)

    def _define(self, what: str, select: str) -> None:
        if self._defined.get(what) != select:
            self.con.execute(f"create or replace temp {what} as {select}")
            self._defined[what] = select

    @cached_property
    def _setting_parameters(self) -> dict[str, Any]:
        return setting_parameters(self.settings)

    def columns(self, step: Step, select: str) -> dict[str, str]:
        if step not in _COLUMNS:
            described = self.relation(select).description
            _COLUMNS[step] = {name: str(sql_type).replace('"NULL"', "INTEGER") for name, sql_type, *_ in described}
        return _COLUMNS[step]

    def _write_days(self, step: Step, batch: list[date], rows: str | None) -> None:
        if rows and step.is_view and len(batch) > 4:  # many small days: planning the view for each would cost more
            self.con.execute(f"create or replace temp table several_days as {rows}")
            rows = "from several_days"
        for day in batch:
            if rows:
                self.files.write(self.con, step.table, str(day), f"{rows} where day = '{day}'")
            else:
                self.manifest.tables[step.table].pop(str(day), None)
        if step.shares:
            self._share_files(step.table, step.shares, batch)
        if step.is_view:  # later steps read what was written, and need not compute it again
            days = set(map(str, batch))
            self.con.execute(f"{_create(step)} as {self.files.select(step.table, days)}")
            self._empty[step.table] = not self.files.has_any(step.table, days)

    def _share_files(self, table: str, other: str, batch: list[date]) -> None:
        parts, shared = self.manifest.tables[table], self.execute(f"select distinct day from {other}").fetchall()
        for day in batch:
            if (day,) in shared:
                parts[f"{day} {other}"] = self.manifest.tables[other][str(day)]
            else:
                parts.pop(f"{day} {other}", None)

    def _readable_keys(self, table: str) -> set[str] | None:
        """The days and months that the current batch may read; None for all."""
        if not self._context or published_tables()[table].grain == "whole":
            return None
        if table == "sweeps":  # its other days may be another thread's
            return set(map(str, days_between(self._context["first_day"], self._context["last_day"])))
        first = min(self._context["first_read_day"], self._context["first_day"]) - READ_MARGIN
        last = max(self._context["last_read_day"], self._context["last_day"]) + READ_MARGIN
        return {key for day in days_between(first, last) for key in (str(day), month_of(day))}


def _create(step: Step) -> str:
    return "create or replace temp " + (
        f"view {step.table} with (defer_binding)" if step.is_view else f"table {step.table}"
    )
