"""How a shared model was split between teams. It needs every team's lines, so it is for admins."""

from app.dashboard import kit
from app.dashboard.kit import Column
from models.core.states import FAMILIES
from models.statements.shared import shared_workloads
from models.statements.statement import Statement


def show(statement: Statement) -> None:
    if not (workloads := shared_workloads(statement)):
        return
    with kit.card("How a shared workload was split", "Before idle, overhead and adjustments are added."):
        rows = workloads[kit.url.choose("Workload", "shared", list(workloads), label_visibility="collapsed")]
        families = [Column(name, term.label, "money") for name, term in FAMILIES.items()]
        columns = [
            Column("team", "Team", "team"),
            *(column for column in families if any(row.get(column.key) for row in rows)),
            Column("total", "Total", "money"),
            Column("share", "Share", "percent"),
        ]
        kit.table(rows, columns, download=f"split-{statement.month}")
