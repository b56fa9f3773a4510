"""What a restore would discard: the loads, statements and settings that a home has and its backup lacks."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field

import duckdb

from models.core import sql
from models.core.errors import Refused
from models.core.home import Folder
from models.core.names import some_of
from models.core.settings import Settings
from models.core.sql import Connection, Row, literal
from models.published.manifest import Manifest


@dataclass
class History:
    loads: list[Row] = field(default_factory=list)
    statements: list[Row] = field(default_factory=list)
    about: Row = field(default_factory=dict)

    @property
    def last_ids(self) -> list[int]:
        """The highest load id and statement id that were ever given out."""
        return [
            max([self.about.get(column, 0), *(row["id"] for row in rows)])
            for column, rows in (("last_load_id", self.loads), ("last_statement_id", self.statements))
        ]


def history_of(home: Folder) -> History:
    """From the published tables if the warehouse is damaged, and empty if they are too."""
    with suppress(duckdb.Error), closing(duckdb.connect()) as con:
        con.execute(f"attach {literal(home.warehouse_file)} as raw (type duckdb, read_only); use raw")
        return _history(con, sql.fetch(con.execute("from about"))[0])
    with suppress(duckdb.Error, KeyError), closing(duckdb.connect()) as con:
        manifest = Manifest.read(home.published)
        for table in ("loads", "statements"):
            con.execute(f"create view {table} as {manifest.select(home.published, table)}")
        return _history(con, {})
    return History()


def lost_data(present: History, backup: History) -> Iterator[str]:
    loads = {(row["id"], row["loaded_at"]): row for row in backup.loads}
    later, undone = [], []
    for row in present.loads:
        saved = loads.get((row["id"], row["loaded_at"]))
        if not saved and not row["undone_at"]:
            later.append(f"{row['id']} ({row['name']})")
        elif saved and row["undone_at"] and not saved["undone_at"]:
            undone.append(f"{row['id']} ({row['name']})")
    if later:
        yield f"the later loads {some_of(later)}"
    if undone:
        yield f"the undoing of loads {some_of(undone)}"
    statements = {(row["id"], row["closed_at"]): row for row in backup.statements}
    for row in present.statements:
        reference = f"{row['month']} (GS-{row['month']}-{row['id']})"
        if not (saved := statements.get((row["id"], row["closed_at"]))):
            yield f"the close of {reference}"
        elif row["reopened_at"] and not saved["reopened_at"]:
            yield f"the reopening of {reference}"


def lost_settings(home: Folder, backup: Folder) -> Iterator[str]:
    if not home.settings_file.exists() or home.settings_file.read_bytes() == backup.settings_file.read_bytes():
        return
    try:
        present, saved = home.settings(), backup.settings()
    except Refused:
        yield f"{home.settings_file.name}, which cannot be compared with the backup's"
        return
    if regained := sorted(_roles(saved) - _roles(present)):
        yield f"the removal of {some_of(regained, 20)}"
    if removed := sorted(_roles(present) - _roles(saved)):
        yield f"the roles of {some_of(removed, 20)}"
    defaults = Settings()
    if changed := [name for name, value in present if value not in (getattr(saved, name), getattr(defaults, name))]:
        yield f"the changes to the settings {some_of(changed, 20)}"


def _history(con: Connection, about: Row) -> History:
    loads = sql.fetch(con.execute("select id, name, loaded_at, undone_at from loads order by id"))
    statements = sql.fetch(con.execute("select id, month, closed_at, reopened_at from statements order by id"))
    return History(loads, statements, about)


def _roles(settings: Settings) -> set[str]:
    members = {f"{entry} in team {team}" for team, entries in settings.access.teams.items() for entry in entries}
    return members | {f"{entry} as admin" for entry in settings.access.admins}
