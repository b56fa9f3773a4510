"""The list of Parquet files that make one version of the published tables, and the pointer to it."""

import hashlib
import json
import os
import time
import zlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from models.core.home import POINTER
from models.core.settings import Settings
from models.core.sql import FOLDER, literal
from models.ledger.recipes import recipes

PENDING = "pending"
GRACE_S = 600
"""How long a replaced file stays, for the pages that are still reading it."""


class File(NamedTuple):
    path: str
    size: int
    modified_ns: int
    checksum: int

    @staticmethod
    def seal(root: Path, path: Path) -> "File":
        with path.open("rb") as file:
            os.fsync(file.fileno())
            checksum, status = zlib.crc32(file.read()), os.fstat(file.fileno())
        return File(path.relative_to(root).as_posix(), status.st_size, status.st_mtime_ns, checksum)

    def is_whole(self, root: Path, thorough: bool) -> bool:
        try:
            status = os.stat(f"{root}/{self.path}")  # noqa: PTH116 (pathlib takes longer than the call itself)
            if not thorough and (status.st_size, status.st_mtime_ns) == (self.size, self.modified_ns):
                return True
            return zlib.crc32((root / self.path).read_bytes()) == self.checksum
        except OSError:
            return False


def no_rows(columns: dict[str, str]) -> str:
    nulls = ", ".join(f'null::{sql_type} as "{name}"' for name, sql_type in columns.items())
    return f"select * from (select {nulls} where false)"


def alerts_recipe(settings: Settings) -> str:
    """A hash of the code and the settings that stored alerts depend on. When it changes, all are redone."""
    read = settings.model_dump_json(include={"teams", "services"})
    parts = [_alerts_code(), recipes(settings), read, settings.alerts.sensitivity, settings.alerts.min_amount]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@cache
def _alerts_code() -> list[int]:
    files = [file for glob in ("alerts/*.*", "reports/findings/caveats/*.sql") for file in sorted(FOLDER.glob(glob))]
    return [zlib.crc32(file.read_bytes()) for file in files]


@dataclass
class Manifest:
    version: str = ""
    """Unique to each build."""
    warehouse_id: str = ""
    format_version: int = 0
    revision: int = 0
    recipes: dict[str, str] = field(default_factory=dict)
    """By stage, a hash of the SQL and the settings that it was built with."""
    tables: dict[str, dict[str, File]] = field(default_factory=dict)
    """By table, the file of each day or month. A day's second file has a key that begins with the day."""
    columns: dict[str, dict[str, str]] = field(default_factory=dict)
    """By table, the type of each column. An empty table has no file to read them from."""
    spellings: dict[str, dict[str, str]] = field(default_factory=dict)
    """For teams and services, how the data spells the names that are not in lower case."""
    alerts: dict[str, File] = field(default_factory=dict)
    """By finished day, the file of the alerts raised on it."""
    alerts_recipe: str = ""
    alerts_error: str = ""

    @staticmethod
    def read(root: Path) -> "Manifest":
        """The current manifest, or an empty one if there is none that can be read."""
        try:
            manifest = Manifest(**json.loads((root / POINTER).read_bytes()))
            for parts in (*manifest.tables.values(), manifest.alerts):
                parts.update({key: File(*file) for key, file in parts.items()})
        except (OSError, ValueError, TypeError, AttributeError):
            return Manifest()
        return manifest

    def copy(self) -> "Manifest":
        tables = {name: dict(parts) for name, parts in self.tables.items()}
        return replace(self, recipes=dict(self.recipes), tables=tables, columns=dict(self.columns))

    def files(self) -> list[File]:
        return [file for parts in (*self.tables.values(), self.alerts) for file in parts.values()]

    def is_whole(self, root: Path, thorough: bool = False) -> bool:
        return all(file.is_whole(root, thorough) for file in self.files())

    def is_usable(self, root: Path, settings: Settings) -> bool:
        """Undamaged, and built by this code under these settings."""
        is_current = (self.recipes, self.alerts_recipe) == (recipes(settings), alerts_recipe(settings))
        return is_current and self.is_whole(root)

    def select(self, root: Path, table: str, keys: Collection[str] | None = None) -> str:
        """A SELECT of a table, or of some of its days or months."""
        parts = self.tables[table]
        chosen = sorted(key for key in [*parts] if keys is None or key[:10] in keys)
        if not chosen:
            return no_rows(self.columns[table])
        files = ", ".join(literal(os.path.join(root, parts[key].path)) for key in chosen)  # noqa: PTH118 (faster)
        return f"select * from read_parquet([{files}], hive_partitioning = false)"

    def publish(self, root: Path) -> None:
        self.prepare(root)
        self.swap_in(root)

    def prepare(self, root: Path) -> None:
        root.mkdir(exist_ok=True)
        with (root / f"{POINTER}.new").open("w", encoding="utf-8") as file:
            file.write(json.dumps(vars(self)))
            file.flush()
            os.fsync(file.fileno())

    def swap_in(self, root: Path) -> None:
        """Needs no space on the disk."""
        replaced = Manifest.read(root)
        (root / f"{POINTER}.new").replace(root / POINTER)
        with suppress(OSError):  # it is published, and the next build cleans up again
            (root / PENDING).unlink(missing_ok=True)
            self._tidy(root, replaced)

    def _tidy(self, root: Path, replaced: "Manifest") -> None:
        """Deletes the files that went out of use more than a grace period ago."""
        in_use = {file.path for file in self.files()}
        just_replaced = {file.path for file in replaced.files()}
        for path in root.glob("*/*"):
            name = f"{path.parent.name}/{path.name}"
            if name in in_use:
                continue
            if name in just_replaced:
                path.touch()
            elif time.time() - path.stat().st_mtime >= GRACE_S:
                path.unlink()
