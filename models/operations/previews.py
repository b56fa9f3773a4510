"""What a load or a setting would do to the teams' bills and to cost per verified outcome."""

from typing import NamedTuple, TypedDict

from models.core.filters import EVERYTHING, Filters
from models.core.home import Home
from models.operations import writer
from models.published.snapshot import Snapshot
from models.reports.loose_ends import LooseEnds, loose_ends
from models.reports.outcomes import Outcome, outcomes
from models.statements.moves import Moves, moves
from models.warehouse.batch import Batch, Receipt


class Effect(TypedDict):
    service: str
    left_out: int
    verified_before: int | None
    verified_after: int
    cost_per_verified_before: float | None
    cost_per_verified_after: float | None
    meets_before: bool | None
    meets_after: bool | None


class LoadPreview(NamedTuple):
    receipt: Receipt
    effect: list[Effect]
    """A row for each service whose outcomes would change."""
    after: list[Outcome]
    """Those services' figures with the load."""


class Consequences(NamedTuple):
    moves: Moves
    effect: list[Effect]
    loose_before: LooseEnds
    loose_after: LooseEnds


def preview_load(home: Home, now: Snapshot, batch: Batch, filters: Filters = EVERYTHING) -> LoadPreview:
    """Nothing is saved, and the effect shows only what `now` may see."""
    [receipt], then = writer.dry_run(home, [batch], built=batch.kind == "outcomes")
    if batch.kind != "outcomes":
        return LoadPreview(receipt, [], [])
    then = then if now.teams is None else then.for_teams(now.teams)
    effect = _effect(now, then, filters)
    changed = {row["service"] for row in effect}
    return LoadPreview(receipt, effect, [row for row in outcomes(then, filters) if row["service"] in changed])


def consequences(now: Snapshot, then: Snapshot) -> Consequences:
    return Consequences(moves(now, then), _effect(now, then, EVERYTHING), loose_ends(now), loose_ends(then))


def _effect(now: Snapshot, then: Snapshot, filters: Filters) -> list[Effect]:
    before = {now.settings.service_key(row["service"]): row for row in outcomes(now, filters)}
    effect: list[Effect] = []
    for row in outcomes(then, filters):
        old = before.get(now.settings.service_key(row["service"]))
        if old is None or _key_figures(old) != _key_figures(row):
            effect.append(
                {
                    "service": row["service"],
                    "left_out": row["tasks_left_out"],
                    "verified_before": old["verified"] if old else None,
                    "verified_after": row["verified"],
                    "cost_per_verified_before": _unit_cost(old) if old else None,
                    "cost_per_verified_after": _unit_cost(row),
                    "meets_before": old["meets_requirement"] if old else None,
                    "meets_after": row["meets_requirement"],
                }
            )
    return effect


def _key_figures(row: Outcome) -> tuple[float | None, ...]:
    return (
        row["tasks"],
        row["verified"],
        row["failed"],
        row["tasks_left_out"],
        row["meets_requirement"],
        _unit_cost(row),
    )


def _unit_cost(row: Outcome) -> float | None:
    """Without the last digits, which vary with the order of a sum."""
    each = row["cost_per_verified"]
    return each and float(f"{each:.12g}")
