"""The ledger's sums under other policies. It runs the ledger's own steps, and saves nothing."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from models.core import sql
from models.core.filters import Filters
from models.core.sql import Row
from models.ledger.steps import steps
from models.published.snapshot import Snapshot

_LEDGER = "from direct_lines union all by name from shared_lines"


def costs_under(snapshot: Snapshot, period: Filters, choices: Mapping[str, str], by: Sequence[str]) -> list[Row]:
    """The `by` columns, with names as keys, and `cost`. Policies not chosen stay as they are."""
    return _run(
        snapshot, period, choices, "select columns($by), sum(cost) as cost from ledger_daily group by all", by=by
    )


def bills_under(snapshot: Snapshot, period: Filters, choices: Mapping[str, str]) -> list[Row]:
    """Each cluster and team's `cost` after the tariffs, and the `price` that they charge."""
    return _run(snapshot, period, choices, sql.text("reports/other_bills"))


def pool_under(
    snapshot: Snapshot, period: Filters, workload: str, split: str | None, prices: Sequence[Decimal]
) -> list[Row]:
    """Each team's `cost` and tokens on a workload, and its `bill` at these input, cached and output prices."""
    return _run(snapshot, period, {}, sql.text("reports/other_pool"), workload=workload, split=split, prices=prices)


def _run(snapshot: Snapshot, period: Filters, choices: Mapping[str, str], result: str, **tried: object) -> list[Row]:
    selects = {
        one.table: one.select for one in steps("charges") if "month try" in one.reused_by or one.table == "ledger_daily"
    }
    reused = ",\n".join(f"{name} as (\n{select}\n)" for name, select in (selects | {"ledger_daily": _LEDGER}).items())
    statement = sql.text("reports/other_policy").replace("/* policy steps */", reused).replace("/* result */", result)
    policies = {f"{policy}_policy": choice for policy, choice in choices.items()}
    given = dict.fromkeys(("workload", "split", "prices")) | policies | tried
    return snapshot.select(statement, period, first=period.first_day, last=period.last_day, **given)
