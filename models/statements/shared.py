"""How the workloads that several teams pay for were split among them."""

from collections import defaultdict
from decimal import Decimal
from typing import TypedDict, cast

from models.core.states import FAMILIES
from models.statements.rounding import ZERO, total_of, totals_by
from models.statements.statement import Line, Statement


class TeamShare(TypedDict):
    """It also has an amount under each family's name."""

    team: str
    total: Decimal
    share: Decimal | None


def shared_workloads(statement: Statement) -> dict[str, list[TeamShare]]:
    """By workload, most expensive first: one row per team, with its cost by family and its share of the whole."""
    lines: dict[str, list[Line]] = defaultdict(list)
    for line in statement.lines:
        if line.workload and line.state and line.amount:
            lines[line.workload].append(line)
    by_cost = sorted(lines, key=lambda workload: -total_of(line.amount for line in lines[workload]))
    splits = {workload: _by_team(lines[workload]) for workload in by_cost}
    return {workload: teams for workload, teams in splits.items() if len(teams) > 1}


def _by_team(lines: list[Line]) -> list[TeamShare]:
    cells = totals_by(((line.team, line.heading), line.amount) for line in lines)
    teams = totals_by((line.team, line.amount) for line in lines)
    whole = total_of(teams.values())
    return [
        cast(
            TeamShare,
            {"team": team, **{family: cells.get((team, family), ZERO) for family in FAMILIES}}
            | {"total": total, "share": total / whole if whole else None},
        )
        for team, total in sorted(teams.items(), key=lambda item: -item[1])
    ]
