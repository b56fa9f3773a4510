"""The ledger's sums under other policies. It runs the ledger's own steps, and saves nothing."""

from collections.abc import Mapping, Sequence

from models.core import sql
from models.core.filters import Filters
from models.core.sql import Row
from models.ledger.steps import steps
from models.published.snapshot import Snapshot


def costs_under(snapshot: Snapshot, period: Filters, choices: Mapping[str, str], by: Sequence[str]) -> list[Row]:
    """The `by` columns, with names as keys, and `cost`. Policies not chosen stay as they are."""
    reused = [f"{one.table} as (\n{one.select}\n)" for one in steps("charges") if "month try" in one.reused_by]
    statement = sql.text("reports/other_policy").replace("/* policy steps */", ",\n".join(reused))
    policies = {f"{policy}_policy": choice for policy, choice in choices.items()}
    return snapshot.select(statement, period, first=period.first_day, by=list(by), **policies)
