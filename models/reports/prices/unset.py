"""GPU prices that nobody set in OpenCost. The money that rests on them waits until a rate fits."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any, TypedDict

from models.core.errors import Command, Message
from models.core.filters import EVERYTHING, Filters
from models.core.names import some_of
from models.core.settings import name_key
from models.published.snapshot import Snapshot
from models.reports.ledger import ledger
from models.reports.periods import filter_choices


class UnsetPrice(TypedDict):
    cluster: str
    gpu_model: str | None
    opencost_price: float
    currency: str
    first_day: date
    last_day: date
    has_later_rate: bool


def unset_prices(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[UnsetPrice]:
    """A member learns only of the clusters in which their teams have lines."""
    rows = snapshot.for_all_teams().read(UnsetPrice, "reports/prices/unset", filters)
    return [row for row in rows if snapshot.teams is None or row["cluster"] in filter_choices(snapshot)["cluster"]]


def question(unset: Sequence[UnsetPrice]) -> Message:
    clusters = some_of(sorted({row["cluster"] for row in unset}))
    return Message(
        f"Nobody has set a price for the GPUs of {clusters}, so its cost is only OpenCost's placeholder.",
        Command("prices", "An admin can give a price for each GPU model <how>."),
    )


def priced_only(snapshot: Snapshot, filters: Filters, *, by_cluster: bool = True) -> Filters | None:
    """The filters without the clusters that lack a price. None if none is left, or a figure is not `by_cluster`."""
    if not (waiting := {name_key(row["cluster"]) for row in unset_prices(snapshot, filters)}):
        return filters
    clusters = [
        name for name in filters.clusters or filter_choices(snapshot)["cluster"] if name_key(name) not in waiting
    ]
    return replace(filters, clusters=tuple(clusters)) if clusters and by_cluster else None


def blank_unpriced(
    snapshot: Snapshot,
    filters: Filters,
    rows: list[Any],
    money: Sequence[str],
    by: Sequence[str],
    states: Sequence[str] = (),
) -> tuple[list[Any], str]:
    """Empties the `money` of each row whose `by` columns have lines in a cluster without a price, and says why."""
    unset = unset_prices(snapshot, filters)
    unpriced = replace(filters, clusters=tuple(row["cluster"] for row in unset))
    lines = ledger(snapshot, unpriced, ["cluster", *by], states) if unset else []
    keys = {tuple(map(line.get, by)) for line in lines}
    blanked = [row | dict.fromkeys(money) if tuple(map(row.get, by)) in keys else row for row in rows]
    return blanked, question(unset) if keys else ""


def rate_for(unset: UnsetPrice, hourly: Decimal | None = None) -> dict[str, object]:
    """The row of `rates` that answers the question. With no price, it confirms OpenCost's."""
    return {
        "starts": unset["first_day"],
        "ends": unset["last_day"] if unset["has_later_rate"] else None,
        "cluster": unset["cluster"],
        "gpu_model": unset["gpu_model"],
        "gpu_hourly": unset["opencost_price"] if hourly is None else hourly,
        "currency": unset["currency"],
    }
