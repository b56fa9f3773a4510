"""From OpenCost's figure to the invoices, cluster by cluster."""

import json
from decimal import Decimal
from typing import TypedDict

from models.core.rows import columns_of
from models.published.snapshot import Snapshot
from models.statements import months
from models.statements.rounding import ZERO, apportion, to_cents, total_of, totals_by
from models.statements.statement import BridgeRow, Line
from models.statements.worth import billed_as, is_charged

COLUMNS = tuple(column for column in columns_of(BridgeRow) if column != "items")


class _ClusterCost(TypedDict):
    cluster: str
    cost: Decimal


class _Item(TypedDict):
    cluster: str
    item: str | None
    amount: Decimal
    load_id: int


def bridge_of(snapshot: Snapshot, month: str, lines: list[Line]) -> list[BridgeRow]:
    """A row a cluster: `ledger` + `adjustment` + `rounding` = `charged`, which is `invoiced` if it was.

    The adjustment is that of the statement's lines, which were rounded team by team.
    """
    adjustments = totals_by((line.cluster, line.amount) for line in lines if line.heading == "adjustment")
    billed = snapshot.read_exact(_ClusterCost, "statements/cluster_costs", months.period(month))
    ledger = {row["cluster"]: row["cost"] for row in billed}
    items: dict[str, list[_Item]] = {}
    for row in snapshot.read_exact(_Item, "statements/invoice_items", month=month):
        items.setdefault(billed_as(row["cluster"], set(ledger)), []).append(row)
    invoiced = {cluster: total_of(row["amount"] for row in rows) for cluster, rows in items.items()}
    policy = snapshot.settings.policy.hosted_api
    exact = {name: amount for name, amount in sorted((ledger | invoiced).items()) if is_charged(name, policy)}
    rows: list[BridgeRow] = []
    for cluster, charged in apportion(to_cents(total_of(exact.values())), exact).items():
        own, adjustment = to_cents(ledger.get(cluster, ZERO)), adjustments.get(cluster, ZERO)
        named = totals_by((row["item"] or "invoice", row["amount"]) for row in items.get(cluster, []))
        rows.append(
            {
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


def bridge_from_json(text: str) -> list[BridgeRow]:
    """Reads a stored bridge, whose money is written as text."""
    return [
        row
        | {column: row[column] and Decimal(row[column]) for column in COLUMNS[1:]}
        | {"items": {item: Decimal(amount) for item, amount in row["items"].items()}}
        for row in json.loads(text)
    ]


def invoiced_total(bridge: list[BridgeRow]) -> Decimal | None:
    amounts = [row["invoiced"] for row in bridge if row["invoiced"] is not None]
    return total_of(amounts) if amounts else None


def with_items_in_words(bridge: list[BridgeRow]) -> list[dict[str, object]]:
    return [
        {**row, "items": "; ".join(f"{item} {amount:,}" for item, amount in row["items"].items()) or None}
        for row in bridge
    ]
