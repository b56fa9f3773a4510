"""Opens the warehouse as the catalog `raw`, creating or migrating it first. The caller holds the lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import groupby
from pathlib import Path

import duckdb

from models.core import sql
from models.core.errors import Command, Refused
from models.core.home import POINTER, Folder
from models.core.settings import Settings
from models.core.sql import Connection, literal
from models.warehouse.migrations import compacted

MACROS = ("core/macros", "ledger/macros", "ledger/outcome_macros", "ledger/pool_macros")
MIGRATIONS = Path(__file__).parent / "migrations"
DISK_ERRORS = (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException)


@cache
def migrations() -> dict[int, list[Path]]:
    """Each format version's files, which are applied in one transaction."""
    files = sorted(MIGRATIONS.glob("*.sql"))
    return {version: list(group) for version, group in groupby(files, lambda file: int(file.name[:4]))}


def refuse_newer(version: int, place: Path) -> None:
    if version > max(migrations()):
        raise Refused(
            f"{place} has format version {version}, and this Goodspend reads up to {max(migrations())}. "
            "Upgrade Goodspend to open it. Nothing was changed."
        )


def damaged(home: Folder, cause: object) -> Refused:
    return Refused(
        f"{home.warehouse_file} cannot be read: {cause}. Nothing was overwritten.",
        Command("restore FILE", "Restore a backup <how>, or move the home folder away and load again."),
    )


@contextmanager
def connected(home: Folder, settings: Settings) -> Iterator[Connection]:
    is_new = not home.warehouse_file.exists()
    if is_new and (home.published / POINTER).exists():
        raise damaged(home, "it is missing, though a ledger was published from it")
    limit, spill = f"{settings.warehouse.memory_limit_mb}MB", str(home.path / "spill")
    with duckdb.connect(config={"memory_limit": limit, "temp_directory": spill}) as con:
        # A checkpoint inside a commit could fail after the change was made. It is left for the closing.
        con.execute("set checkpoint_threshold = '1TB'; set enable_progress_bar = false")
        if is_new:
            _create(con, home.warehouse_file)
        try:
            con.execute(f"attach {literal(home.warehouse_file)} as raw (type duckdb)")
            [(version,)] = con.execute("select format_version from raw.about").fetchall()
        except duckdb.Error as error:
            if "Conflicting lock" in str(error):
                raise Refused(
                    f"Another program has {home.warehouse_file} open: {error}. Close it, and query the "
                    "published tables instead."
                ) from None
            raise damaged(home, str(error).splitlines()[0]) from None
        refuse_newer(version, home.warehouse_file)
        _migrate(con, version)
        con.execute("".join(map(sql.text, MACROS)))
        yield con


def copy_warehouse(con: Connection, file: Path) -> None:
    discard(file)
    con.execute(f"attach {literal(file)} as fresh (type duckdb)")
    con.execute("copy from database raw to fresh; checkpoint fresh; detach fresh")


def discard(file: Path) -> None:
    for leftover in (file, Path(f"{file}.wal")):
        leftover.unlink(missing_ok=True)


def _create(con: Connection, file: Path) -> None:
    # Made under another name, so that a half-made file is never taken for a damaged warehouse.
    draft = file.with_suffix(".new")
    discard(draft)
    con.execute(f"attach {literal(draft)} as raw (type duckdb)")
    _migrate(con, 0)
    con.execute("checkpoint raw; detach raw")
    draft.replace(file)


def _migrate(con: Connection, version: int) -> None:
    for number, files in migrations().items():
        if number > version:
            con.begin()
            for file in files:
                con.execute(file.read_text(encoding="utf-8"))
            if convert := {2: compacted.to_format_2, 3: compacted.to_format_3}.get(number):
                convert(con)
            con.execute("update raw.about set format_version = ?", [number])
            con.commit()
