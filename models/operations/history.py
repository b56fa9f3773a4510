"""The list of loads, which needs no build: it is how one finds the load that a build is stuck on."""

from contextlib import suppress
from typing import cast

from models.core import sql
from models.core.errors import Busy, Unwritable
from models.core.home import Home
from models.operations.current import open_snapshot
from models.published.manifest import PENDING, Manifest
from models.published.snapshot import Snapshot
from models.reports.loads import Load, loads


def list_loads(home: Home, *, with_undone: bool = False, last: int | None = None) -> list[Load]:
    settings, manifest = home.settings(), Manifest.read(home.published)
    if (home.published / PENDING).exists() or not manifest.is_usable(home.published, settings):
        from models.operations.writer import open_writer  # a reader seldom needs the build

        with suppress(Busy, Unwritable), open_writer(home, wait_s=0) as writer:
            writer.con.execute("create temp view loads as from raw.loads")
            return cast(
                list[Load], sql.rows(writer.con, "reports/loads", with_undone=with_undone, last=last, search="")
            )
    is_listed = "loads" in manifest.columns and manifest.is_whole(home.published)
    snapshot = Snapshot(home.published, manifest, settings, home.teams) if is_listed else open_snapshot(home)
    return loads(snapshot, with_undone=with_undone, last=last)
