"""A draft's Parquet files: writes them by day, month or whole, and lists them in its manifest."""

import filecmp
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from models.core.days import month_of
from models.core.rows import grouped
from models.core.sql import Connection, literal
from models.ledger.stages import Stage
from models.ledger.steps import steps
from models.published.manifest import File, Manifest


class MonthPart(NamedTuple):
    """A batch's rows of a table that is stored by month, until the stage ends and the month is written."""

    days: list[date]
    file: Path | None


@dataclass
class Files:
    root: Path
    manifest: Manifest
    _pieces: dict[str, list[MonthPart]] = field(default_factory=dict)
    _dropped: dict[str, dict[str, File]] = field(default_factory=dict)

    def select(self, table: str, keys: set[str] | None) -> str:
        """A table as it now stands, or some of its days and months."""
        pieces = [one for one in [*self._pieces.get(table, [])] if keys is None or month_of(one.days[0]) in keys]
        select = self.manifest.select(self.root, table, keys)
        if pieces:
            select += f" where day not in {literal([day for piece in pieces for day in piece.days])}"
        if files := [piece.file for piece in pieces if piece.file]:
            select += f" union all from read_parquet({literal(files)}, hive_partitioning = false)"
        return select

    def has_any(self, table: str, keys: set[str] | None) -> bool:
        is_stored = any(keys is None or key[:10] in keys for key in [*self.manifest.tables[table]])
        return is_stored or any(piece.file for piece in [*self._pieces.get(table, [])])

    def write(self, con: Connection, table: str, key: str, select: str) -> None:
        parts = self.manifest.tables[table]
        old = parts.get(key) or self._dropped.get(table, {}).get(key)
        if not (file := self._copy(con, table, key, select)):
            parts.pop(key, None)
        elif old and filecmp.cmp(file, self.root / old.path, shallow=False):
            file.unlink()
            parts[key] = old
        else:
            parts[key] = File.seal(self.root, file)

    def write_month_part(self, con: Connection, table: str, days: list[date], select: str | None) -> None:
        file = self._copy(con, table, month_of(days[0]), select) if select else None
        self._pieces.setdefault(table, []).append(MonthPart(days, file))

    def write_months(self, con: Connection) -> None:
        with ThreadPoolExecutor(2) as pool:  # DuckDB writes a small file on one core
            list(pool.map(lambda table: self._write_months_of(con, table), self._pieces))
        self._pieces.clear()

    def drop(self, table: str) -> None:
        """Empties a table. A file that is then written again with the same bytes stays the same file."""
        self._dropped[table] = self.manifest.tables.pop(table, {})

    def drop_days(self, stage: Stage, days: set[date]) -> None:
        """Drops what a stage published for days that have no input any more."""
        by_month = {month: list(group) for month, group in groupby(sorted(days), month_of)}
        gone = set(map(str, days))
        for step in steps(stage.name):
            parts = self.manifest.tables.get(step.table, {}) if step.grain else {}
            for key in [key for key in parts if key[:10] in gone]:
                del parts[key]
            for month in parts.keys() & by_month:
                self._pieces.setdefault(step.table, []).append(MonthPart(by_month[month], None))

    def _write_months_of(self, con: Connection, table: str) -> None:
        parts = self.manifest.tables[table]
        for month, pieces in grouped(self._pieces[table], lambda piece: month_of(piece.days[0])).items():
            files = [piece.file for piece in pieces if piece.file]
            if month not in parts and len(files) == 1:
                parts[month] = File.seal(self.root, files[0])
            elif month in parts or files:
                with con.cursor() as cursor:
                    self.write(cursor, table, month, self.select(table, {month}))
                for file in files:
                    file.unlink()

    def _copy(self, con: Connection, table: str, key: str, select: str) -> Path | None:
        file = self.root / table / f"{key}.{uuid.uuid4().hex[:12]}.parquet"
        file.parent.mkdir(parents=True, exist_ok=True)
        [(rows,)] = con.execute(f"copy ({select}) to {literal(file)} (write_bloom_filter false)").fetchall()
        if rows:
            return file
        file.unlink()
        return None
