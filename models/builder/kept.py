"""The days whose requests and metrics `compact` dropped. Their tables are kept in the warehouse as built."""

from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from models.builder.draft import Draft
from models.core.sql import Connection, literal
from models.ledger.stages import LEDGER, LISTENING, Stage
from models.ledger.steps import steps
from models.published.manifest import Manifest

KEPT_STAGES = (LISTENING, LEDGER)


def keep(con: Connection, root: Path, manifest: Manifest, since: date, until: date) -> None:
    """Stores the published files from one first of a month up to another."""
    for table in (step.table for stage in KEPT_STAGES for step in steps(stage.name) if step.grain):
        for key, file in manifest.tables[table].items():
            if str(since)[:7] <= key[:7] < str(until)[:7]:
                content = (root / file.path).read_bytes()
                con.execute("insert into raw.kept_files values (?, ?, ?)", [table, key, content])


def republish(draft: Draft, stage: Stage) -> None:
    tables = [step.table for step in steps(stage.name) if step.grain]
    listed = f"select table_name, key from raw.kept_files where list_contains({literal(tables)}, table_name)"
    with TemporaryDirectory() as folder:
        for number, (table, key) in enumerate(draft.con.execute(listed).fetchall()):
            one = "select content from raw.kept_files where table_name = ? and key = ?"
            file = Path(folder, f"{number}.parquet")
            file.write_bytes(draft.con.execute(one, [table, key]).fetchall()[0][0])
            # By name, so that a column added since then is there, and empty.
            columns = draft.manifest.select(draft.root, table, [])
            draft.write(table, key, f"{columns} union all by name from read_parquet({literal(file)})")
            file.unlink()
