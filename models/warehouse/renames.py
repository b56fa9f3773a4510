"""A renamed cluster's hours count once, under the name that they were first billed to."""

from models.core import sql
from models.core.errors import Flag, Refused
from models.core.settings import Settings
from models.core.sql import Connection
from models.warehouse.batch import Batch


def drop_renamed(con: Connection, batch: Batch, load_id: int, settings: Settings) -> tuple[int, list[str]]:
    """Removes a pull's rows for those hours, and returns their number and a warning. A file is refused."""
    if batch.kind == "assets" and batch.is_pull and batch.covers_from:
        return sql.rows(con, "warehouse/drop_renamed_nodes", **vars(batch), load_id=load_id)[0]["Count"], []
    if batch.kind != "allocations" or batch.adds:
        return 0, []
    span = "select min(window_start) as first_at, max(window_end) as last_at from raw.allocations where load_id = ?"
    [times] = sql.fetch(con.execute(span, [load_id]))
    endpoints = settings.opencost if isinstance(settings.opencost, list) else [settings.opencost]
    pulled = [one.cluster for one in endpoints if one and one.cluster]
    dropped, warnings = 0, []
    for one in sql.rows(
        con, "warehouse/renamed_clusters", **vars(batch), **times, load_id=load_id, pulled_clusters=pulled
    ):
        name, earlier = one["cluster"], one["earlier_name"]
        if not batch.is_pull:
            raise Refused(
                f"{batch.name}: the pods of cluster {name} are already billed for the same time under {earlier} "
                f"(load {one['load_id']}), so they would count twice.",
                Flag(f"set cluster={earlier}", "If it was renamed, undo that load, or use the earlier name <how>."),
                Flag("add", "If they are two clusters, load both <how>."),
            )
        delete = "delete from raw.allocations where load_id = ? and cluster = ?"
        dropped += con.execute(delete, [load_id, name]).fetchall()[0][0]
        warnings.append(
            f"Some hours of {name} are already billed under {earlier}, with the same pods, and stay there. "
            f"To move them, undo the loads of {earlier} and pull those days again."
        )
    return dropped, warnings
