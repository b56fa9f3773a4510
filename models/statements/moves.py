"""The teams whose bills differ between two versions of the ledger."""

from decimal import Decimal
from typing import NamedTuple, TypedDict

from models.core.settings import name_key
from models.published.snapshot import Snapshot
from models.reports.prices.unset import blank_unpriced
from models.statements.months import period
from models.statements.reading import known_months
from models.statements.rounding import ZERO, totals_by
from models.statements.totals import differences


class Move(TypedDict):
    team: str
    before: Decimal | None
    after: Decimal | None
    change: Decimal | None


class Moves(NamedTuple):
    teams: list[Move]
    """Their bills without corrections, summed over `months`. The largest rise is first.

    A bill that includes GPUs without a price is None.
    """
    months: list[str]
    """The months in which any team's bill differs."""
    closed_months: list[str]
    """The closed ones among them, whose difference becomes a correction."""


def moves(current: Snapshot, proposed: Snapshot) -> Moves:
    old, new = (one.lookup(tuple[str, str], Decimal, "statements/moves") for one in (current, proposed))
    names = {name_key(team): team for _, team in (*old, *new)}

    def by_team(totals: dict[tuple[str, str], Decimal], months: list[str]) -> dict[str, Decimal]:
        return totals_by((name_key(team), total) for (month, team), total in totals.items() if month in months)

    known = sorted({month for month, _ in (*old, *new)})
    months = [month for month in known if differences(by_team(new, [month]), by_team(old, [month]))]
    before, after = by_team(old, months), by_team(new, months)
    teams: list[Move] = [
        {"team": names[team], "before": before.get(team, ZERO), "after": after.get(team, ZERO), "change": change}
        for team, change in sorted(differences(after, before).items(), key=lambda one: -one[1])
    ]
    for month in months:
        for snapshot, bill in ((current, "before"), (proposed, "after")):
            teams = blank_unpriced(snapshot, period(month), teams, [bill, "change"], ["team"])[0]
    return Moves(teams, months, [month for month in months if known_months(current).get(month)])
