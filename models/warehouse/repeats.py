"""Recognises a file that is already stored under another digest, so that it never counts twice.

That happens if it is loaded again with an option that changes none of its rows, such as a needless --dates, or if
its first load is from before format 3, whose digests cannot be computed from the file.
"""

from dataclasses import replace
from pathlib import Path

from models.core import sql
from models.core.kinds import KINDS
from models.core.sql import Connection
from models.warehouse.batch import Batch


def with_stored_digest(con: Connection, batch: Batch) -> Batch:
    """Gives the batch the digest of such a load, if the two have exactly the same rows."""
    data, is_of_file, _ = (batch.digest or "").partition(":")
    if not is_of_file or batch.is_pull:
        return batch
    if not (loads := sql.rows(con, "warehouse/possible_repeats", **vars(batch), data=data)):
        return batch
    rows = con.read_parquet(str(batch.rows)) if isinstance(batch.rows, Path) else con.from_arrow(batch.rows)
    columns, count = ", ".join(f'"{column.name}"' for column in KINDS[batch.kind].columns), len(rows)
    for load in (load for load in loads if load["rows"] == count):
        stored = f"select {columns} from raw.{batch.kind} where load_id = {load['id']}"
        con.execute(f"create or replace temp table new_rows as {stored} limit 0")
        con.register("incoming", rows).execute("insert into new_rows by name from incoming")
        differs = con.execute(f"from new_rows except all {stored} limit 1").fetchall()
        con.unregister("incoming").execute("drop table new_rows")
        if not differs or (load["is_compacted"] and load["name"] == batch.name):  # compaction drops the rows
            return replace(batch, digest=load["digest"])
    return batch
