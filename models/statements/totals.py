"""Each team's total for a month: its ledger cost, adjusted to the invoices and rounded."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from models.core.settings import name_key
from models.core.sql import Row
from models.core.states import API_PREFIX
from models.statements.rounding import ZERO, apportion, divide, to_cents, total_of, totals_by

Costs = dict[tuple[str, str], Decimal]
"""By cluster and team."""


class MonthTotals(NamedTuple):
    adjustments: Costs
    by_team: dict[str, Decimal]
    """In whole cents."""
    by_cluster: Costs
    """The same, not rounded."""


def month_totals(
    costs: Costs, invoices: Iterable[Row], platform_team: str, hosted_api: str = "charge", prices: Costs | None = None
) -> MonthTotals:
    """Under the `hosted_api` policy `show`, hosted APIs get an adjustment but are left out of the totals.

    `prices` are what tariffs charge and recover, which no invoice adjusts.
    """
    clusters = {cluster for cluster, _ in costs}
    invoiced = totals_by((billed_as(row["cluster"], clusters), row["amount"]) for row in invoices)
    adjustments: Costs = {}
    for cluster, amount in sorted(invoiced.items()):
        teams = {team: cost for (place, team), cost in sorted(costs.items()) if place == cluster}
        weights = {team: cost for team, cost in teams.items() if cost > 0} or {platform_team: Decimal(1)}
        if gap := amount - total_of(teams.values()):
            adjustments |= {(cluster, team): part for team, part in divide(gap, weights).items()}
    parts = (*costs.items(), *adjustments.items(), *(prices or {}).items())
    charged = totals_by((key, amount) for key, amount in parts if is_charged(key[0], hosted_api))
    exact = totals_by((team, amount) for (_, team), amount in charged.items())
    return MonthTotals(adjustments, apportion(to_cents(total_of(exact.values())), dict(sorted(exact.items()))), charged)


def is_charged(cluster: str, hosted_api: str) -> bool:
    return hosted_api == "charge" or not name_key(cluster).startswith(API_PREFIX)


def costs_of(rows: Iterable[Row], column: str = "cost") -> Costs:
    return totals_by(((row["cluster"], row["team"]), Decimal(row.get(column, 0))) for row in rows)


def billed_as(invoiced: str, clusters: set[str]) -> str:
    """The ledger's name for an invoice's cluster. An invoice for `Prod` must not be added to `prod`."""
    alike = [cluster for cluster in clusters if name_key(cluster) == name_key(invoiced)]
    return alike[0] if len(alike) == 1 else invoiced


def differences(now: Mapping[str, Decimal], billed: Mapping[str, Decimal]) -> dict[str, Decimal]:
    gaps = {team: now.get(team, ZERO) - billed.get(team, ZERO) for team in sorted({*now, *billed})}
    return {team: gap for team, gap in gaps.items() if gap}
