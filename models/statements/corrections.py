"""The difference between a month's current total and what was billed for it."""

import json
from collections.abc import Iterator, Mapping, Sequence, Set
from decimal import Decimal
from typing import TypedDict

from models.core.sql import Row
from models.statements import months
from models.statements.rounding import CENT, ZERO, to_cents, total_of, totals_by
from models.statements.totals import MonthTotals, differences

_ROUNDING = 5 * CENT
"""A cluster's part of a bill can differ by this much through rounding alone."""


class Correction(TypedDict):
    month: str
    corrects: str
    team: str
    amount: Decimal
    clusters: str | None
    """The amount by cluster, as a JSON object."""


def corrections_due(
    by_month: Mapping[str, MonthTotals], billed: Sequence[Row], closed: Set[str]
) -> Iterator[Correction]:
    """`billed` is what the closed statements charged, by the month it was for, team and cluster.

    A reopened month is charged in full again, so later statements' corrections of it are reversed.
    """
    for month in sorted({*closed, *(row["month"] for row in billed)}):
        rows = [row for row in billed if row["month"] == month]
        totals = by_month[month] if month in closed else MonthTotals({}, {}, {})
        for team, amount in differences(
            totals.by_team, totals_by((row["team"], row["amount"]) for row in rows)
        ).items():
            now = {cluster: part for (cluster, payer), part in totals.by_cluster.items() if payer == team}
            then = {row["cluster"]: row["amount"] for row in rows if row["team"] == team}
            yield {
                "month": first_open_after(month, closed),
                "corrects": month,
                "team": team,
                "amount": amount,
                "clusters": _by_cluster(amount, now, then),
            }


def _by_cluster(amount: Decimal, now: Mapping[str, Decimal], billed: Mapping[str | None, Decimal]) -> str | None:
    """Unknown after an earlier correction that named no cluster. The largest part takes the rounding."""
    gaps = {
        name: to_cents(now.get(name, ZERO) - billed.get(name, ZERO)) for name in sorted({*now, *filter(None, billed)})
    }
    if billed.get(None) or not gaps:
        return None
    largest = max(gaps, key=lambda name: abs(gaps[name]))
    parts = {name: gap for name, gap in gaps.items() if name != largest and abs(gap) > _ROUNDING}
    return json.dumps(parts | {largest: amount - total_of(parts.values())}, default=str, sort_keys=True)


def first_open_after(month: str, closed: Set[str]) -> str:
    while (month := months.after(month)) in closed:
        pass
    return month
