"""What a load would add and replace, and what it would do to cost per verified outcome."""

from typing import NamedTuple

from models.core.home import Home
from models.core.sql import Row
from models.operations import writer
from models.published.snapshot import Snapshot
from models.reports.outcomes import outcomes
from models.warehouse.batch import Batch, Receipt


class Rehearsal(NamedTuple):
    receipt: Receipt
    effect: list[Row]
    """A row for each service whose outcomes would change."""


def rehearsal(home: Home, now: Snapshot, batch: Batch) -> Rehearsal:
    """Nothing is saved, and the effect shows only what `now` may see."""
    [receipt], then = writer.rehearse(home, [batch], built=batch.kind == "outcomes")
    if batch.kind != "outcomes":
        return Rehearsal(receipt, [])
    before = {now.settings.service_key(row["service"]): _figures(row) for row in outcomes(now)}
    effect = []
    for row in outcomes(then if now.teams is None else then.for_teams(now.teams)):
        old, new = before.get(now.settings.service_key(row["service"]), {}), _figures(row)
        if new != old:
            effect.append(
                {"service": row["service"], "left_out": row["tasks_left_out"]}
                | {f"{name}_before": old.get(name) for name in new}
                | {f"{name}_after": value for name, value in new.items()}
            )
    return Rehearsal(receipt, effect)


def _figures(row: Row) -> Row:
    each = row["cost_per_verified"]
    counts = {name: row[name] for name in ("tasks", "verified", "failed", "tasks_left_out")}
    return counts | {"cost_per_verified": each and float(f"{each:.12g}")}
