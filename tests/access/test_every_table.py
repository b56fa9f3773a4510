"""Real data leaves many tables empty, or with one team. So each table gets a stranger's rows planted in it."""

import duckdb
import pytest

from models.core.sql import literal
from models.ledger.steps import published_tables
from models.published.manifest import File, Manifest
from models.published.snapshot import Snapshot

PUBLIC = {"billed_time", "billed_windows", "measured_kinds", "statements"}
"""They say when there was a bill, what kinds were loaded and which months are closed, and nothing of any team."""
CARES = {"service": "chat-agent", "workload": "sample/care/chat-agent"}


def planted(home, table, folder, **names):
    """The home's tables, with one more row in this one. Its text is `stranger`, but for the names given."""
    manifest = Manifest.read(home.published)
    day = min(manifest.tables["ledger"])
    cells = [
        f'{literal(names.get(name, {"VARCHAR": "stranger", "DATE": day}.get(kind)))}::{kind} as "{name}"'
        for name, kind in manifest.columns[table].items()
    ]
    file = folder / "planted.parquet"
    duckdb.execute(f"copy (select {', '.join(cells)}) to {literal(file)}")
    manifest.tables[table][f"{day} planted"] = File(str(file), 0, 0, 0)
    return manifest


def rows_seen(home, manifest, table, teams):
    with Snapshot(home.published, manifest, home.settings(), teams).cursor() as cursor:
        return cursor.execute(f"select count(*) from {table} as t where t::varchar like '%stranger%'").fetchone()[0]


@pytest.mark.parametrize("table", sorted(published_tables().keys() - PUBLIC))
def test_a_member_sees_no_strangers_row(loaded, table, tmp_path):
    # What another team pays stays hidden even on the member's own service and workload.
    is_paid = "team" in Manifest.read(loaded.published).columns[table]
    manifest = planted(loaded, table, tmp_path, **(CARES if is_paid else {}))
    assert rows_seen(loaded, manifest, table, None) == 1
    assert rows_seen(loaded, manifest, table, frozenset({"care"})) == 0


def test_a_public_table_names_no_team_service_or_workload(loaded):
    columns = Manifest.read(loaded.published).columns
    assert not {name for table in PUBLIC for name in columns[table]} & {"team", "owner", "service", "workload", "pod"}
