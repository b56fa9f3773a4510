"""From the loads to the published tables: bill, listening, coverage, ledger, charges, outcomes, tasks, catalog."""

import uuid

from models.builder import closed_months
from models.builder.draft import Draft
from models.builder.files import Files
from models.builder.run import Build
from models.core import sql
from models.core.home import Home
from models.core.settings import Settings
from models.core.sql import Connection
from models.ledger.stages import CATALOG
from models.ledger.steps import published_tables
from models.published.manifest import Manifest
from models.warehouse.compactions import first_live_day

FEW_ROWS = 50_000
"""Below this, handing work from thread to thread takes longer than the work itself."""


def build(con: Connection, home: Home, settings: Settings, base: Manifest, is_committed: bool = True) -> Manifest:
    """Brings a manifest up to date with the warehouse and the settings."""
    first_live_day(con, settings.timezone)  # refuses a time zone that compacted days cannot be cut in
    [about] = sql.rows(con, "builder/about")
    con.execute("set threads = 1" if about["rows"] < FEW_ROWS else "reset threads")
    is_ours = (base.warehouse_id, base.format_version) == (about["warehouse_id"], about["format_version"])
    is_ours = is_ours and base.revision <= about["revision"]
    manifest = base.copy() if is_ours and base.is_whole(home.published) else Manifest()
    manifest.tables = {name: parts for name, parts in manifest.tables.items() if name in published_tables()}
    run = Build(home.progress, Draft(con, settings, Files(home.published, manifest)), is_committed)

    before = manifest.copy()
    run.outcomes(run.ledger(), before)
    closed_months.rework(run)
    run.whole(CATALOG)

    manifest.spellings = {}
    for row in sql.fetch(run.draft.execute(sql.text("builder/spellings"))):
        manifest.spellings.setdefault(row["role"], {})[row["key"]] = row["name"]
    manifest.version, manifest.warehouse_id = uuid.uuid4().hex, about["warehouse_id"]
    manifest.format_version, manifest.revision = about["format_version"], about["revision"]
    return manifest
