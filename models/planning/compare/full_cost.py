"""An API's price covers its provider's idle GPUs, so a side that is compared with one must carry its own."""

from dataclasses import replace
from datetime import date
from typing import Any, TypeVar, cast

from models.core.filters import Filters
from models.planning.compare.verdict import Side
from models.published.snapshot import Snapshot
from models.reports.other_policy import costs_under

_CHARGE_TO_USERS = {"standby": "consumers", "idle": "proportional"}
_Figures = TypeVar("_Figures")


def with_idle_and_standby(snapshot: Snapshot, side: Side, basis: str = "loaded") -> Side:
    """The side as it would cost if the policies gave it its share of both, which by default they do."""
    policy, cost = snapshot.settings.policy, side.figures["cost"]
    if not cost or all(getattr(policy, name) == choice for name, choice in _CHARGE_TO_USERS.items()):
        return side
    period = Filters(side.figures["first_day"], side.figures["last_day"])
    service = snapshot.settings.service_key(side.figures["service"])
    days = {day["day"] for day in side.days if day["days_covered"]}
    uplifts = snapshot.lookup(tuple[date, str], float, "planning/compare/uplifts") if basis == "invoiced" else {}
    now, fully = (
        sum(
            float(row["cost"]) * (1 + uplifts.get((row["day"].replace(day=1), row["cluster"]), 0))
            for row in costs_under(snapshot, period, choices, ("day", "cluster", "service"))
            if row["service"] == service and row["day"] in days
        )
        for choices in ({}, _CHARGE_TO_USERS)
    )
    factor = 1 + (fully - now) / cost
    return replace(side, figures=_scaled(side.figures, factor), days=[_scaled(day, factor) for day in side.days])


def _scaled(figures: _Figures, factor: float) -> _Figures:
    row = cast(dict[str, Any], figures)
    costs = [name for name in row if row[name] is not None and (name == "cost" or name.startswith("cost_per_"))]
    return cast(_Figures, row | {name: row[name] * factor for name in costs})
