"""Deleting an invoice's item. It is a load like any other, so it is on record and can be undone."""

import pyarrow as pa

from models.core.home import Home
from models.operations import writer
from models.warehouse.batch import Batch, Receipt


def delete_item(home: Home, month: str, cluster: str, item: str | None) -> Receipt:
    row = {"month": month, "cluster": cluster, "item": item, "amount": 0, "is_deleted": True}
    name = f"deleted: {', '.join(filter(None, [month, cluster, item]))}"
    [receipt] = writer.load(home, [Batch("invoices", pa.Table.from_pylist([row]), name)])
    return receipt
