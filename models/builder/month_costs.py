"""Each month's cost in a built ledger, between the boundaries that closed statements have fixed."""

from collections.abc import Mapping
from typing import NamedTuple
from zoneinfo import ZoneInfo

from models.builder.draft import Draft
from models.core import sql
from models.core.sql import Row
from models.statements import months


class MonthCosts(NamedTuple):
    costs: list[Row]
    """Rows of month, cluster, team and cost, which include the boundary lines."""
    boundary_lines: list[Row]


def month_costs(draft: Draft, closed: Mapping[str, ZoneInfo]) -> MonthCosts:
    """`closed` has each closed month's time zone, in the order of closing."""
    zone, moved = draft.settings.zone, list[Row]()
    for month in sorted({*closed, *map(months.after, closed)}):
        midnight, fixed = months.bounds(month, zone)[0], months.statement_bounds(month, zone, closed)[0]
        if fixed != midnight:
            start, end = sorted((midnight, fixed))
            gains = 1 if fixed < midnight else -1
            for one, sign in ((month, gains), (months.before(month), -gains)):
                select = sql.text("statements/boundary_lines")
                moved += sql.fetch(draft.execute(select, month=one, sign=sign, start=start, end=end))
    costs = sql.fetch(draft.execute(sql.text("statements/team_costs")))
    return MonthCosts(costs + [{key: row[key] for key in ("month", "cluster", "team", "cost")} for row in moved], moved)
