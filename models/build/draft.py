"""A version of the published tables in the making: runs steps, and writes their results as Parquet."""

import re
import uuid
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from models import sql
from models.days import DAY, day_of, days_between, month_of, start_of
from models.published.manifest import SCHEMA, File, Manifest
from models.published.tables import Step, published_tables
from models.settings import Settings
from models.sql import Connection, literal
from models.sql.parameters import setting_parameters
from models.sql.setting_tables import select_rows

NEARBY = 7 * DAY
"""How far beyond a batch a step can read the tables that are stored by day."""


@dataclass
class Draft:
    con: Connection
    root: Path
    settings: Settings
    manifest: Manifest
    _open_months: dict[str, str] = field(default_factory=dict)
    """By table, the month being gathered in `month_of_<table>`."""
    _context: dict[str, Any] = field(default_factory=dict)

    def focus(self, batch: list[date], start: Any, end: Any) -> None:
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
            "start": start,
            "end": end,
            "first_read_day": days[0]["day"],
            "last_read_day": days[-1]["day"],
        }

    def execute(self, statement: str, **parameters: Any) -> Connection:
        """Runs SQL that may read this draft's tables as `published_<table>`."""
        for table in set(re.findall(r"\bpublished_(\w+)", re.sub(r"--.*", "", statement))):
            self.con.execute(f"create or replace temp view published_{table} as {self._select(table)}")
        return sql.execute(
            self.con, statement, setting_parameters(self.settings) | self._context | parameters
        )

    def run(self, step: Step) -> None:
        shape = "view" if step.is_view else "table"
        self.execute(f"create or replace temp {shape} {step.table} as {step.select}").fetchall()
        if step.grain and step.table not in self.manifest.tables:
            self.manifest.tables[step.table] = {}
            self.write(step.table, SCHEMA, f"from {step.table} limit 0")

    def keep(self, step: Step, batch: list[date]) -> None:
        """Publishes a step's rows for the batch's days, in place of the earlier ones."""
        if step.grain == "whole":
            self.write(step.table, "whole", f"from {step.table}")
        elif step.grain == "day":
            self._write_days(step, batch)
        elif step.grain == "month":
            gathered, month = f"month_of_{step.table}", month_of(batch[0])
            if self._open_months.get(step.table) != month:
                self._close_month(step.table)
                stored = self.manifest.select(self.root, step.table, [month])
                self.con.execute(f"create or replace temp table {gathered} as {stored}")
                self._open_months[step.table] = month
            in_batch = f"day between '{batch[0]}' and '{batch[-1]}'"
            self.con.execute(f"delete from {gathered} where {in_batch}")
            self.con.execute(f"insert into {gathered} from {step.table} where {in_batch}")

    def finish_stage(self) -> None:
        for table in list(self._open_months):
            self._close_month(table)
        self._context = {}

    def _write_days(self, step: Step, batch: list[date]) -> None:
        source = step.table
        if step.is_view and len(batch) > 1:
            source = "several_days"
            self.con.execute(f"create or replace temp table {source} as from {step.table}")
        for day in batch:
            self.write(step.table, str(day), f"from {source} where day = '{day}'")
        if step.is_view:  # later steps read what was written, and need not work it out again
            written = self.manifest.select(self.root, step.table, [str(day) for day in batch])
            self.con.execute(f"create or replace temp view {step.table} as {written}")

    def _close_month(self, table: str) -> None:
        if month := self._open_months.pop(table, None):
            self.write(table, month, f"from month_of_{table}")

    def _select(self, table: str) -> str:
        keys = list(self.manifest.tables[table])
        grain = published_tables()[table].grain
        if self._context and grain != "whole":
            first = min(self._context["first_read_day"], self._context["first_day"] - NEARBY)
            last = max(self._context["last_read_day"], self._context["last_day"] + NEARBY)
            keys = [key for key in keys if str(first)[: len(key)] <= key <= str(last)]
        if month := self._open_months.get(table):
            others = self.manifest.select(self.root, table, [key for key in keys if key != month])
            return f"{others} union all from month_of_{table}"
        return self.manifest.select(self.root, table, keys)

    def write(self, table: str, key: str, select: str) -> None:
        path = self.root / table / f"{key}.{uuid.uuid4().hex[:12]}.parquet"
        path.parent.mkdir(parents=True, exist_ok=True)
        [(rows,)] = self.con.execute(f"copy ({select}) to {literal(path)} (format parquet)").fetchall()
        if rows or key == SCHEMA:
            self.manifest.tables[table][key] = File.seal(self.root, path)
        else:
            path.unlink()
            self.manifest.tables[table].pop(key, None)
