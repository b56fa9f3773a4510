"""How the workloads that several teams pay for were split among them."""

from dataclasses import replace

from models.core.rows import grouped
from models.core.sql import Row
from models.core.states import FAMILIES
from models.statements.rounding import ZERO
from models.statements.statement import Statement


def shared_workloads(statement: Statement) -> dict[str, list[Row]]:
    """By workload, most expensive first: one row per team, with its cost by family and its share of the whole."""
    usage = (line for line in statement.lines if line.workload and line.state and line.amount)
    parts = {name: replace(statement, lines=own) for name, own in grouped(usage, lambda line: line.workload).items()}
    splits = {str(name): _by_team(part) for name, part in sorted(parts.items(), key=lambda one: -one[1].total)}
    return {workload: teams for workload, teams in splits.items() if len(teams) > 1}


def _by_team(workload: Statement) -> list[Row]:
    whole = workload.total
    return [
        {"team": row["team"], **{family: row.get(family, ZERO) for family in FAMILIES}}
        | {"total": row["total"], "share": row["total"] / whole if whole else None}
        for row in sorted(workload.by_team(), key=lambda row: -row["total"])
    ]
