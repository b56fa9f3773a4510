"""Cost per verified outcome: a service's cost over its verified tasks, on the days that both cover."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import Any, NotRequired, TypedDict

from models.core.errors import Command, Message
from models.core.filters import EVERYTHING, Filters
from models.core.rows import columns_of, grouped
from models.core.settings import name_key
from models.core.sql import Row
from models.core.states import Term
from models.published.snapshot import Snapshot
from models.reports.caveats import caveats_of_services
from models.reports.outcomes.figures import Figures, figures
from models.reports.outcomes.judge import MIN_REVIEWED, Stratum
from models.reports.outcomes.tally import Tally
from models.reports.prices.unset import question, unset_prices

BASES = {
    "loaded": Term("Fully loaded", "Every line of the service, with its share of idle and overhead."),
    "direct": Term("Direct", "The service's own lines, without its share of idle and overhead."),
    "working": Term("Working", "Only the time in which the service's requests or jobs were running."),
    "invoiced": Term("Invoiced", "Fully loaded, with each line's part of the gap between the invoices and the ledger."),
}
NO_OUTCOMES = Message("No outcomes match.", Command("load outcomes FILE", "Load some <how>, or widen the filters."))
_INVOICE_DOUBTS = {
    "lacks_invoice": "Some of its cost has no invoice yet, so the ledger's figure is used.",
    "has_far_invoice": "An invoice is far from the ledger. If it covers hours or calls that the ledger lacks, "
    "this figure carries their cost without their outcomes.",
}
_ENOUGH = 0.9
"""The share of each type's tasks that must have a measure for it to divide the cost among types."""

Tallies = dict[tuple[str, date | None], Tally]


class _Names(TypedDict):
    service: str
    day: NotRequired[date]
    week: NotRequired[date]
    task_type: NotRequired[str | None]
    cost_divided_by: NotRequired[str]


class Outcome(_Names, Figures):
    """A service's figures. It has the other names only when it is grouped by them."""


class _TypeWork(TypedDict):
    service: str
    type: str | None
    tasks: int
    cost: float


def outcomes(
    snapshot: Snapshot, filters: Filters = EVERYTHING, basis: str = "loaded", by: str | None = None
) -> list[Outcome]:
    """A row per service, cheapest first and unsuitable last; with `by`, a row a service and group.

    Outcomes have no team or cluster, so those filters choose services, and each is shown whole.
    """
    found = tallies(snapshot, filters, basis, None if by == "task_type" else by)
    if by == "task_type":
        return _by_type(snapshot, filters, found)
    if not by:
        wholes = [_outcome(snapshot, {"service": service}, tally) for (service, _), tally in found.items()]
        return sorted(wholes, key=_rank)
    rows = []
    for (service, start), tally in sorted(found.items()):
        if start and (tally.days_covered or tally.tasks_left_out):
            names: _Names = {"service": service, "day": start} if by == "day" else {"service": service, "week": start}
            rows.append(_outcome(snapshot, names, tally))
    return rows


def misses_first(rows: Iterable[Outcome]) -> list[Outcome]:
    """Those that miss their requirement, however cheap, and then the rest. Each group keeps its order."""
    return sorted(rows, key=lambda row: row["meets_requirement"] is not False)


def bases_on_offer(snapshot: Snapshot, filters: Filters = EVERYTHING) -> dict[str, Term]:
    """`invoiced` only where some month in the period has its invoices."""
    has_invoices = bool(snapshot.column(str, "reports/outcomes/invoiced_months", filters))
    return {name: term for name, term in BASES.items() if has_invoices or name != "invoiced"}


def columns(by: str | None = None) -> list[str]:
    groups = {None: [], "task_type": ["task_type", "cost_divided_by"]}.get(by, [str(by)])
    return ["service", *groups, *columns_of(Figures)]


def task_counts(snapshot: Snapshot, filters: Filters, by: str | None) -> list[Row]:
    """By service, period and type. The other columns are fields of a `Tally`."""
    return snapshot.rows("reports/outcomes/task_counts", filters, by=by or "")


def tallies(
    snapshot: Snapshot, filters: Filters, basis: str = "loaded", by: str | None = None, *, with_caveats: bool = True
) -> Tallies:
    """By service and first day of the period, which is None without `by`."""
    sides: dict[tuple[str, date | None], dict[str, Any]] = defaultdict(dict)
    unset = unset_prices(snapshot, filters.period)
    unpriced = [name_key(row["cluster"]) for row in unset]
    costs = snapshot.rows("reports/outcomes/costs", filters, basis=basis, by=by or "", unpriced=unpriced)
    for row in [*task_counts(snapshot, filters, by), *costs]:
        sides[row["service"], row["period"]] |= _measures(row)
    picked = {service for (service, _), side in sides.items() if side.get("is_picked")}
    caveats = caveats_of_services(snapshot, filters, {name for name, _ in sides}) if with_caveats else {}
    reviews = snapshot.read(Stratum, "reports/outcomes/reviews", filters, min_reviewed=MIN_REVIEWED)
    found = {}
    for (service, period), side in sides.items():
        if service in picked or not (filters.teams or filters.clusters):
            doubts = [words for doubt, words in _INVOICE_DOUBTS.items() if side.pop(doubt, False)]
            caveat = " ".join(filter(None, [caveats.get(service), *doubts])) or None
            own = [one for one in reviews if one["service"] == service]
            price_question = question(unset) if side.pop("lacks_price", False) else None
            found[service, period] = Tally(**side, reviews=own, caveat=caveat, price_question=price_question)
    return found


def _outcome(snapshot: Snapshot, names: _Names, tally: Tally) -> Outcome:
    return {**names, **figures(tally, snapshot.settings.service(names["service"]))}


def _measures(row: Row) -> dict[str, Any]:
    """The columns that are fields of a `Tally`."""
    return {name: value for name, value in row.items() if name not in ("service", "period", "type")}


def _rank(row: Outcome) -> tuple[bool, bool, float, str]:
    each = row["cost_per_verified"]
    return row["meets_requirement"] is False, each is None, each or 0, row["service"]


def _by_type(snapshot: Snapshot, filters: Filters, wholes: Tallies) -> list[Outcome]:
    traced = snapshot.read(_TypeWork, "reports/outcomes/type_work", filters)
    work = {(row["service"], row["type"]): row for row in traced}
    types = grouped(task_counts(snapshot, filters, "task_type"), lambda row: row["service"])
    rows: list[Outcome] = []
    for (service, _), whole in sorted(wholes.items()):
        own = sorted(types[service], key=lambda row: (row["type"] is None, row["type"]))
        divided_by, weights = _type_weights(own, [work.get((service, row["type"])) for row in own])
        for row, weight in zip(own, weights, strict=True):
            share = weight / (sum(weights) or 1)
            tally = replace(
                whole,
                **_measures(row),
                cost=None if whole.cost is None or not weight else whole.cost * share,
                unrecorded=whole.unrecorded and whole.unrecorded * row["tasks"] / (whole.tasks or 1),
                requests=whole.requests and whole.requests * row["tasks"] / (whole.tasks or 1),
                cost_left_out=whole.cost_left_out * share,
                unmeasured_cost=whole.unmeasured_cost * share,
            )
            names: _Names = {"service": service, "task_type": row["type"], "cost_divided_by": divided_by}
            rows.append(_outcome(snapshot, names, tally))
    return rows


def _type_weights(types: list[Row], work: list[_TypeWork | None]) -> tuple[str, list[float]]:
    """The best measure that nearly every task has, and each type's tasks times its mean of that."""
    tasks = [row["tasks"] for row in types]
    measures = {
        "request cost": ([row["cost"] if row else None for row in work], [row["tasks"] if row else 0 for row in work]),
        "latency": ([row["latency_ms"] for row in types], [row["timed_tasks"] for row in types]),
    }
    for name, (sums, counts) in measures.items():
        known = [(whole, total or 0, count or 0) for whole, total, count in zip(tasks, sums, counts, strict=True)]
        if all(total > 0 and count >= _ENOUGH * whole for whole, total, count in known if whole):
            return name, [total * whole / count if whole else 0.0 for whole, total, count in known]
    return "task count", [*tasks]
