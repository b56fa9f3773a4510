"""From OpenCost's figure to the invoices, cluster by cluster."""

import json
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import cast

from models.core.rows import grouped
from models.core.sql import Row
from models.published.snapshot import Snapshot
from models.statements import months
from models.statements.invoices import invoice_items
from models.statements.rounding import ZERO, apportion, to_cents, total_of, totals_by
from models.statements.statement import BridgeRow, Line, PriceSteps, Statement
from models.statements.totals import billed_as, is_charged

PRICE_STEPS = ("opencost", "time", "shared_gpus", "rates", "currency")
INVOICE_STEPS = ("ledger", "adjustment", "rounding", "charged", "invoiced")


def bridge_of(snapshot: Snapshot, month: str, lines: list[Line]) -> list[BridgeRow]:
    """One row per cluster: `ledger` + `adjustment` + `rounding` = `charged`, which is `invoiced` if it was.

    The adjustment is that of the statement's lines, which were rounded team by team.
    """
    adjustments = totals_by((line.cluster, line.amount) for line in lines if line.heading == "adjustment")
    ledger = snapshot.lookup(str, Decimal, "statements/cluster_costs", months.period(month), month=month)
    items = grouped(invoice_items(snapshot, month), lambda row: billed_as(row["cluster"], set(ledger)))
    invoiced = {cluster: total_of(row["amount"] for row in rows) for cluster, rows in items.items()}
    settings, policy = snapshot.settings, snapshot.settings.policy.hosted_api
    exact = {name: amount for name, amount in sorted((ledger | invoiced).items()) if is_charged(name, policy)}
    changes = {row["cluster"]: row for row in snapshot.exact_rows("statements/price_steps", months.period(month))}
    has_time = any(row["time"] for row in changes.values())
    rows: list[BridgeRow] = []
    for cluster, charged in apportion(to_cents(total_of(exact.values())), exact).items():
        own, adjustment = to_cents(ledger.get(cluster, ZERO)), adjustments.get(cluster, ZERO)
        named = totals_by((row["item"] or "invoice", row["amount"]) for row in items.get(cluster, []))
        steps = _steps(ledger.get(cluster, ZERO), changes.get(cluster, {}), settings.currency) if changes else {}
        if not has_time:
            steps.pop("time", None)
        rows.append(
            {
                **steps,
                "cluster": cluster,
                "ledger": own,
                "adjustment": adjustment,
                "rounding": charged - own - adjustment,
                "charged": charged,
                "invoiced": charged if cluster in invoiced else None,
                "items": apportion(charged, named),
            }
        )
    return rows


def _steps(ledger: Decimal, changes: Row, currency: str) -> PriceSteps:
    """Each step is the gap between two rounded sums, so they add up to the cent."""
    exact = [changes.get(step, ZERO) for step in PRICE_STEPS[1:]]
    sums = map(to_cents, accumulate(exact, initial=ledger - total_of(exact)))
    steps = zip(PRICE_STEPS, (after - before for before, after in pairwise([ZERO, *sums])), strict=True)
    return cast(PriceSteps, {"billed_in": changes.get("billed_in", currency), **dict(steps)})


def has_price_steps(bridge: list[BridgeRow]) -> bool:
    return any("opencost" in row for row in bridge)


def price_steps(bridge: list[BridgeRow]) -> list[str]:
    """Time is a step only in a month that has it, so that one closed without it exports as it did."""
    return [step for step in PRICE_STEPS if step != "time" or any(step in row for row in bridge)]


def columns(bridge: list[BridgeRow]) -> tuple[str, ...]:
    return ("cluster", "billed_in", *price_steps(bridge), *INVOICE_STEPS, "items")


def bridge_from_json(text: str) -> list[BridgeRow]:
    """Reads a stored bridge, whose money is written as text."""
    return [
        row
        | {column: row[column] and Decimal(row[column]) for column in (*PRICE_STEPS, *INVOICE_STEPS) if column in row}
        | {"items": {item: Decimal(amount) for item, amount in row["items"].items()}}
        for row in json.loads(text)
    ]


def invoiced_total(bridge: list[BridgeRow]) -> Decimal | None:
    amounts = [row["invoiced"] for row in bridge if row["invoiced"] is not None]
    return total_of(amounts) if amounts else None


def bridge_rows(statement: Statement) -> list[dict[str, object]]:
    """The bridge with every step filled in, and the invoice items as text."""
    rows = []
    for row in statement.bridge:
        items = "; ".join(f"{item} {amount:,}" for item, amount in row["items"].items())
        full = {**_steps(row["ledger"], {}, statement.terms.currency), **row, "items": items or None}
        rows.append({column: full[column] for column in columns(statement.bridge)})
    return rows
