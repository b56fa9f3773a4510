"""A month's invoice items as they stand today, whether or not its statement is closed."""

from decimal import Decimal
from typing import TypedDict

from models.published.snapshot import Snapshot


class Item(TypedDict):
    cluster: str
    item: str | None
    amount: Decimal
    load_id: int


def invoice_items(snapshot: Snapshot, month: str) -> list[Item]:
    return snapshot.read_exact(Item, "statements/invoice_items", month=month)
