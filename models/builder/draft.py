"""A version of the published tables in the making: runs steps, and writes their results as Parquet."""

import filecmp
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from models.builder.session import adopt
from models.core import sql
from models.core.days import DAY, LOOKBACK, day_of, days_between, month_of, start_of
from models.core.kinds import KINDS
from models.core.settings import Settings
from models.core.sql import Connection, literal
from models.core.sql.parameters import setting_parameters
from models.core.sql.setting_tables import SETTING_TABLES, select_rows
from models.ledger.reading import is_empty
from models.ledger.stages import Stage
from models.ledger.steps import Step, published_read_by, published_tables, steps
from models.published.manifest import File, Manifest, no_rows

NEARBY = LOOKBACK + DAY
"""How far beyond a batch a step can read the published tables."""


class Piece(NamedTuple):
    """A batch's rows of a table that is stored by month, until the stage ends and the month is written."""

    days: list[date]
    file: Path | None


@dataclass
class Draft:
    con: Connection
    root: Path
    settings: Settings
    manifest: Manifest
    statement_id: int | None = None
    """Set while a closed month is worked out under its own settings."""
    _pieces: dict[str, list[Piece]] = field(default_factory=dict)
    _dropped: dict[str, dict[str, File]] = field(default_factory=dict)
    _context: dict[str, Any] = field(default_factory=dict)
    _empty: dict[str, bool] = field(default_factory=dict)
    """By step that has run on this connection, and by input, whether it is known to have no rows."""
    _views: dict[str, str] = field(default_factory=dict)
    """By table, what its `published_` view selects on this connection."""

    def alongside(self) -> "Draft":
        """The same draft on a connection of its own, for another thread. It sees only what is committed."""
        cursor = self.con.cursor()
        adopt(cursor, self.settings)
        return replace(self, con=cursor, _context={}, _empty={}, _views={})

    def under(self, settings: Settings, statement_id: int) -> "Draft":
        """A copy for a closed month's settings, on the same connection."""
        return Draft(self.con, self.root, settings, self.manifest.copy(), statement_id, _views=self._views)

    def focus(self, batch: list[date], start: datetime, end: datetime) -> None:
        """Sets the days that the next steps build, and the stretch of time that they may read."""
        zone = self.settings.zone
        days = [
            {"day": day, "day_start": start_of(day, zone), "day_end": start_of(day + DAY, zone)}
            for day in days_between(day_of(start, zone), day_of(end, zone))
        ]
        columns = {"day": "date", "day_start": "timestamp", "day_end": "timestamp"}
        self.con.execute(f"create or replace temp table days as {select_rows(days, columns)}")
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
        """Runs SQL that may read this draft's tables as `published_<table>`."""
        return sql.run(self.con, self._ready(statement, parameters))

    def _ready(self, statement: str, parameters: dict[str, Any]) -> str:
        for table in published_read_by(statement):
            keys = self._nearby(table)
            pieces = [one for one in [*self._pieces.get(table, [])] if keys is None or month_of(one.days[0]) in keys]
            if (select := self._select(table, keys, pieces)) != self._views.get(table):
                self.con.execute(f"create or replace temp view published_{table} as {select}")
                self._views[table] = select
        return sql.filled(statement, self._setting_parameters | self._context | parameters)

    @cached_property
    def _setting_parameters(self) -> dict[str, Any]:
        return setting_parameters(self.settings)

    def run(self, step: Step) -> None:
        """Makes a step's table, without running the step if an input that it needs has no rows."""
        shape = self.manifest.shapes[step.stage][step.table]
        if is_empty(shape["needs"], self._has_no_rows):
            columns = shape["columns"] = shape["columns"] or self._describe(step.select)
            typed = ", ".join(f'"{name}" {sql_type}' for name, sql_type in columns.items())
            self.con.execute(_create(step) + (f" as {no_rows(columns)}" if step.is_view else f" ({typed})"))
            self._empty[step.table] = True
        else:
            self.compute(step)
        if step.grain:
            shape["columns"] = shape["columns"] or self._describe(f"from {step.table}")
            self.manifest.columns[step.table] = shape["columns"]
            self.manifest.tables.setdefault(step.table, {})

    def compute(self, step: Step) -> None:
        self._empty[step.table] = self.execute(f"{_create(step)} as {step.select}").fetchall() == [(0,)]

    def keep(self, step: Step, batch: list[date]) -> None:
        """Publishes a step's rows for the batch's days, in place of the earlier ones."""
        if step.grain == "whole" and self._empty[step.table]:
            self.manifest.tables[step.table].clear()
        elif step.grain == "whole":
            self.write(step.table, "whole", f"from {step.table}")
        elif step.grain == "day":
            self._write_days(step, batch)
        elif step.grain == "month":
            rows = f"from {step.table} where day between '{batch[0]}' and '{batch[-1]}'"
            file = None if self._empty[step.table] else self._copy(step.table, month_of(batch[0]), rows)
            self._pieces.setdefault(step.table, []).append(Piece(batch, file))

    def drop(self, table: str) -> None:
        """Empties a table. A file that is then written again with the same bytes stays the same file."""
        self._dropped[table] = self.manifest.tables.pop(table, {})

    def forget(self, stage: Stage, days: set[date]) -> None:
        """Drops what a stage published for days that have no input any more."""
        by_month = {month: list(group) for month, group in groupby(sorted(days), month_of)}
        gone = set(map(str, days))
        for step in steps(stage.name):
            parts = self.manifest.tables.get(step.table, {}) if step.grain else {}
            for key in [key for key in parts if key[:10] in gone]:
                del parts[key]
            for month in parts.keys() & by_month:
                self._pieces.setdefault(step.table, []).append(Piece(by_month[month], None))

    def finish_stage(self) -> None:
        with ThreadPoolExecutor(2) as pool:  # DuckDB writes a small file on one core
            list(pool.map(self._write_months, self._pieces))
        self._pieces.clear()
        self._context = {}

    def write(self, table: str, key: str, select: str) -> None:
        parts = self.manifest.tables[table]
        old = parts.get(key) or self._dropped.get(table, {}).get(key)
        if not (file := self._copy(table, key, select)):
            parts.pop(key, None)
        elif old and filecmp.cmp(file, self.root / old.path, shallow=False):
            file.unlink()
            parts[key] = old
        else:
            parts[key] = File.seal(self.root, file)

    def _write_months(self, table: str) -> None:
        """A day that was built alone keeps a file of its own, since the next hour is likely to replace it again."""
        parts, pieces = self.manifest.tables[table], self._pieces[table]
        if len(pieces) == 1 and len(pieces[0].days) == 1:
            [(days, file)] = pieces
            if not parts.pop(str(days[0]), None):
                self._merge(table, month_of(days[0]), [Piece(days, None)])
            if file:
                parts[str(days[0])] = File.seal(self.root, file)
            return
        for month in sorted({month_of(piece.days[0]) for piece in pieces}):
            self._merge(table, month, [piece for piece in pieces if month_of(piece.days[0]) == month])

    def _merge(self, table: str, month: str, pieces: list[Piece]) -> None:
        """Leaves the month in one file."""
        parts, files = self.manifest.tables[table], [piece.file for piece in pieces if piece.file]
        keys = {key for key in parts if key[:7] == month}
        if not keys and len(files) == 1:
            parts[month] = File.seal(self.root, files[0])
        elif keys or files:
            with self.con.cursor() as cursor:
                replace(self, con=cursor).write(table, month, self._select(table, keys, pieces))
            for key in keys - {month}:
                del parts[key]
            for file in files:
                file.unlink()

    def _copy(self, table: str, key: str, select: str) -> Path | None:
        file = self.root / table / f"{key}.{uuid.uuid4().hex[:12]}.parquet"
        file.parent.mkdir(parents=True, exist_ok=True)
        [(rows,)] = self.con.execute(f"copy ({select}) to {literal(file)} (write_bloom_filter false)").fetchall()
        if rows:
            return file
        file.unlink()
        return None

    def _describe(self, select: str) -> dict[str, str]:
        described = self.con.sql(self._ready(select, {})).description  # bound, and never run
        return {name: str(sql_type).replace('"NULL"', "INTEGER") for name, sql_type, *_ in described}

    def _has_no_rows(self, name: str) -> bool:
        if name in self._empty:
            return self._empty[name]
        if (table := name.removeprefix("published_")) != name:
            keys = self._nearby(table)
            is_stored = any(keys is None or key[:10] in keys for key in [*self.manifest.tables[table]])
            return not is_stored and not any(piece.file for piece in [*self._pieces.get(table, [])])
        has_none = not self.con.execute(f"select 1 from {name} limit 1").fetchall()
        if name.removeprefix("raw.") in KINDS or name in SETTING_TABLES:  # no build changes these
            self._empty[name] = has_none
        return has_none

    def _write_days(self, step: Step, batch: list[date]) -> None:
        source = step.table
        if step.is_view and len(batch) > 4:  # many small days: planning the view for each would cost more
            source = "several_days"
            self.con.execute(f"create or replace temp table {source} as from {step.table}")
        for day in batch:
            if self._empty[step.table]:
                self.manifest.tables[step.table].pop(str(day), None)
            else:
                self.write(step.table, str(day), f"from {source} where day = '{day}'")
        if step.shares:
            self._share_files(step.table, step.shares, batch)
        if step.is_view:  # later steps read what was written, and need not work it out again
            days = set(map(str, batch))
            written = self.manifest.select(self.root, step.table, days)
            self.con.execute(f"create or replace temp view {step.table} as {written}")
            self._empty[step.table] = not any(key[:10] in days for key in [*self.manifest.tables[step.table]])

    def _share_files(self, table: str, other: str, batch: list[date]) -> None:
        parts, shared = self.manifest.tables[table], self.con.execute(f"select distinct day from {other}").fetchall()
        for day in batch:
            if (day,) in shared:
                parts[f"{day} {other}"] = self.manifest.tables[other][str(day)]
            else:
                parts.pop(f"{day} {other}", None)

    def _nearby(self, table: str) -> set[str] | None:
        """The days and months that the batch in focus may read; None for all."""
        if not self._context or published_tables()[table].grain == "whole":
            return None
        first = min(self._context["first_read_day"], self._context["first_day"]) - NEARBY
        last = max(self._context["last_read_day"], self._context["last_day"]) + NEARBY
        return {key for day in days_between(first, last) for key in (str(day), month_of(day))}

    def _select(self, table: str, keys: set[str] | None, pieces: list[Piece]) -> str:
        select = self.manifest.select(self.root, table, keys)
        if pieces:
            select += f" where day not in {literal([day for piece in pieces for day in piece.days])}"
        if files := [piece.file for piece in pieces if piece.file]:
            select += f" union all from read_parquet({literal(files)}, hive_partitioning = false)"
        return select


def _create(step: Step) -> str:
    return f"create or replace temp {'view' if step.is_view else 'table'} {step.table}"
