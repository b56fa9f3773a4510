"""What a load would add and replace, and what it would do to cost per verified outcome."""

from typing import NamedTuple, TypedDict

from models.core.home import Home
from models.operations import writer
from models.published.snapshot import Snapshot
from models.reports.outcomes import Outcome, outcomes
from models.warehouse.batch import Batch, Receipt


class Effect(TypedDict):
    service: str
    left_out: int
    verified_before: int | None
    verified_after: int
    cost_per_verified_before: float | None
    cost_per_verified_after: float | None


class Rehearsal(NamedTuple):
    receipt: Receipt
    effect: list[Effect]
    """A row for each service whose outcomes would change."""


def rehearsal(home: Home, now: Snapshot, batch: Batch) -> Rehearsal:
    """Nothing is saved, and the effect shows only what `now` may see."""
    [receipt], then = writer.rehearse(home, [batch], built=batch.kind == "outcomes")
    if batch.kind != "outcomes":
        return Rehearsal(receipt, [])
    before = {now.settings.service_key(row["service"]): row for row in outcomes(now)}
    effect: list[Effect] = []
    for row in outcomes(then if now.teams is None else then.for_teams(now.teams)):
        old = before.get(now.settings.service_key(row["service"]))
        if old is None or _gist(old) != _gist(row):
            effect.append(
                {
                    "service": row["service"],
                    "left_out": row["tasks_left_out"],
                    "verified_before": old["verified"] if old else None,
                    "verified_after": row["verified"],
                    "cost_per_verified_before": _each(old) if old else None,
                    "cost_per_verified_after": _each(row),
                }
            )
    return Rehearsal(receipt, effect)


def _gist(row: Outcome) -> tuple[float | None, ...]:
    return row["tasks"], row["verified"], row["failed"], row["tasks_left_out"], _each(row)


def _each(row: Outcome) -> float | None:
    """Without the last digits, which vary with the order of a sum."""
    each = row["cost_per_verified"]
    return each and float(f"{each:.12g}")
