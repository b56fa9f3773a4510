"""Small typed inputs, for tests of everything downstream of the readers."""

from datetime import datetime, timedelta
from itertools import count

import pyarrow as pa

from models.operations import writer
from models.operations.current import open_snapshot
from models.warehouse.batch import Batch

NOON = datetime(2026, 11, 2, 12)
HOUR = timedelta(hours=1)
_ids = count(1)


def at(minutes=0, *, hours=0, days=0, seconds=0):
    """A UTC time, counted from noon on Monday 2 November 2026."""
    return NOON + timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)


def pod(name="llm-0", cost=3.6, *, gpus=1, window=NOON, length=HOUR, labels='{"team": "ml"}', **other):
    """An allocation row: a pod that lives all through its window, and whose cost is all GPU."""
    row = {
        "window_start": window,
        "window_end": window + length,
        "start": window,
        "end": window + length,
        "cluster": "prod",
        "node": "node-1",
        "namespace": "ml",
        "controller": name and name.rsplit("-", 1)[0],
        "pod": name,
        "labels": labels,
        "total_cost": float(cost),
        "gpu_cost": float(cost if gpus else 0),
    } | other
    return {"gpu_hours": gpus * max((row["end"] - row["start"]) / HOUR, 0.0)} | row


def idle(cost, **other):
    return pod(None, cost, **{"gpus": 0, "namespace": "__idle__", "labels": None, "gpu_cost": float(cost)} | other)


def request(start, end, pod="llm-0", **other):
    return {"request_id": f"r{next(_ids)}", "start": start, "end": end, "pod": pod} | other


def call(start, model, provider="openai", **other):
    """A request that a hosted API answered in a second."""
    return request(start, start + timedelta(seconds=1), None, model=model, provider=provider) | other


def hold(kind, start, end, pod="llm-0", **other):
    return {"hold_id": f"h{next(_ids)}", "kind": kind, "start": start, "end": end, "pod": pod} | other


def batch(kind, rows, **options):
    columns = dict.fromkeys(name for row in rows for name in row)
    table = pa.table({name: [row.get(name) for row in rows] for name in columns})
    options.setdefault("replace", kind == "outcomes")
    return Batch(kind, table, options.pop("name", f"{kind}.test"), **options)


def load(home, **rows_by_kind):
    """load(home, allocations=[pod()], requests=[...]) in one transaction."""
    return writer.load(home, [batch(kind, rows) for kind, rows in rows_by_kind.items()])


def configure(home, text):
    home.path.mkdir(parents=True, exist_ok=True)
    home.settings_file.write_text(text, encoding="utf-8")


def costs(home, *columns, measure="cost"):
    """The ledger's non-zero sums, by the given columns."""
    listed = ", ".join(columns)
    rows = open_snapshot(home).select(f"select {listed}, sum({measure}) as amount from ledger group by all")
    keyed = {tuple(row[column] for column in columns): float(row["amount"]) for row in rows if row["amount"]}
    return {key if len(columns) > 1 else key[0]: amount for key, amount in keyed.items()}
