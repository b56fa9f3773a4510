"""The difference between a month's current total and what was billed for it."""

from collections.abc import Iterator, Mapping, Sequence, Set
from decimal import Decimal
from typing import TypedDict

from models.core.sql import Row
from models.statements import months
from models.statements.rounding import totals_by
from models.statements.worth import differences


class Correction(TypedDict):
    month: str
    corrects: str
    team: str
    amount: Decimal


def corrections_due(
    worths: Mapping[str, Mapping[str, Decimal]], billed: Sequence[Row], closed: Set[str]
) -> Iterator[Correction]:
    """`billed` is what the closed statements charged, by the month it was for and by team.

    A reopened month is charged in full again, so later statements' corrections of it are reversed.
    """
    for month in sorted({*closed, *(row["month"] for row in billed)}):
        so_far = totals_by((row["team"], row["amount"]) for row in billed if row["month"] == month)
        for team, amount in differences(worths[month] if month in closed else {}, so_far).items():
            yield {
                "month": first_open_after(month, closed),
                "corrects": month,
                "team": team,
                "amount": amount,
            }


def first_open_after(month: str, closed: Set[str]) -> str:
    while (month := months.after(month)) in closed:
        pass
    return month
