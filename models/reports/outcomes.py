"""Cost per verified outcome: a service's cost over its verified tasks, on the days that both cover."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from typing import Any

from models.core.errors import Refused
from models.core.filters import EVERYTHING, Filters
from models.core.settings.accounting import Service
from models.core.sql import Row
from models.core.states import Term
from models.published.snapshot import Snapshot
from models.reports.outcomes_figures import Tally, figures

BASES = {
    "loaded": Term("Fully loaded", "Every line of the service, with its share of idle and overhead."),
    "direct": Term("Direct", "The service's own lines, without its share of idle and overhead."),
    "working": Term("Working", "Only the time in which the service's requests or jobs were running."),
}
GROUPINGS = ("day", "week", "task_type")
NO_OUTCOMES = "No outcomes match. Load some with `goodspend load outcomes FILE`, or widen the filters."
_ENOUGH = 0.9
"""The share of each type's tasks that must have a measure for it to divide the cost among types."""

Tallies = dict[tuple[str, date | None], Tally]


def outcomes(
    snapshot: Snapshot, filters: Filters = EVERYTHING, basis: str = "loaded", by: str | None = None
) -> list[Row]:
    """A row a service, cheapest first and unsuitable last; with `by`, a row a service and group.

    Outcomes have no team or cluster, so those filters choose services, and each is shown whole.
    """
    if basis not in BASES or by not in (None, *GROUPINGS):
        raise Refused(f"The basis is one of {', '.join(BASES)}; the grouping one of {', '.join(GROUPINGS)}.")
    found = tallies(snapshot, filters, basis, None if by == "task_type" else by)
    if by == "task_type":
        return _by_type(snapshot, filters, found)
    rows = [
        {"service": service} | ({by: period} if by else {}) | figures(tally, snapshot.settings.service(service))
        for (service, period), tally in found.items()
        if not by or tally.days_covered or tally.tasks_left_out
    ]
    return sorted(rows, key=(lambda row: (row["service"], row[by])) if by else _rank)


def columns(by: str | None = None) -> list[str]:
    groups = {None: [], "task_type": ["task_type", "cost_divided_by"]}.get(by, [str(by)])
    return ["service", *groups, *figures(Tally(), Service.model_validate({}))]


def tallies(snapshot: Snapshot, filters: Filters, basis: str = "loaded", by: str | None = None) -> Tallies:
    """By service and first day of the period, which is None without `by`."""
    sides: dict[tuple[str, date | None], Row] = defaultdict(dict)
    for query in ("reports/outcome_tasks", "reports/outcome_costs"):
        for row in snapshot.rows(query, filters, basis=basis, by=by or ""):
            sides[row["service"], row["period"]] |= _measures(row)
    picked = {service for (service, _), side in sides.items() if side.get("is_picked")}
    found = {}
    for (service, period), side in sides.items():
        if service in picked or not (filters.teams or filters.clusters):
            is_sample = snapshot.settings.service(service).sampled
            found[service, period] = Tally(**side, lacks_ungraded=is_sample and not side.get("pending"))
    return found


def _measures(row: Row) -> Row:
    return {name: value for name, value in row.items() if name not in ("service", "period", "type")}


def _rank(row: Row) -> tuple[Any, ...]:
    each = row["cost_per_verified"]
    return row["meets_requirement"] is False, each is None, each or 0, row["service"]


def _by_type(snapshot: Snapshot, filters: Filters, wholes: Tallies) -> list[Row]:
    work = {(r["service"], r["type"]): r["cost"] for r in snapshot.rows("reports/outcome_type_work", filters)}
    types: dict[str, list[Row]] = defaultdict(list)
    for row in snapshot.rows("reports/outcome_tasks", filters, by="task_type"):
        types[row["service"]].append(row)
    rows = []
    for (service, _), whole in sorted(wholes.items()):
        own = sorted(types[service], key=lambda row: (row["type"] is None, row["type"]))
        divided_by, weights = _type_weights(own, [work.get((service, row["type"])) for row in own])
        for row, weight in zip(own, weights, strict=True):
            share = weight / (sum(weights) or 1)
            tally = replace(
                whole,
                **_measures(row),
                cost=None if whole.cost is None or not weight else whole.cost * share,
                cost_left_out=whole.cost_left_out * share,
                unmeasured_cost=whole.unmeasured_cost * share,
            )
            names = {"service": service, "task_type": row["type"], "cost_divided_by": divided_by}
            rows.append(names | figures(tally, snapshot.settings.service(service)))
    return rows


def _type_weights(types: list[Row], work: list[float | None]) -> tuple[str, list[float]]:
    """The best measure that nearly every task has, and each type's tasks times its mean of that."""
    measures = {
        "request cost": (work, "traced_tasks"),
        "latency": ([row["latency_ms"] for row in types], "timed_tasks"),
    }
    for name, (sums, count) in measures.items():
        pairs = list(zip(types, sums, strict=True))
        if all((total or 0) > 0 and row[count] >= _ENOUGH * row["tasks"] for row, total in pairs if row["tasks"]):
            return name, [total * row["tasks"] / row[count] if row["tasks"] else 0.0 for row, total in pairs]
    return "task count", [row["tasks"] for row in types]
