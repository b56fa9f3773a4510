"""A team's tariffs and reservations. A team without them sees neither card."""

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.viewer import Viewer
from app.reports import pools
from models.core.filters import Filters

_PAID = [
    Column("workload", "Pool", "workload"),
    Column("input_tokens", "Input tokens", "count"),
    Column("input_per_million", "Input, a million", "unit_cost"),
    Column("output_tokens", "Output tokens", "count"),
    Column("output_per_million", "Output, a million", "unit_cost"),
    Column("price", "Price paid", "money"),
    Column("replaced_cost", "In place of", "money"),
    Column("at_cost", "Uncounted traffic at cost", "money"),
]
_OWNED = [
    Column("workload", "Pool", "workload"),
    Column("pool_cost", "Cost borne", "money"),
    Column("recovered", "Recovered", "money"),
    Column("gain", "Gain or loss", "money"),
]
_RESERVED = [
    Column("scope", "Where"),
    Column("gpus", "GPUs", "exact"),
    Column("reserved_gpu_hours", "Reserved", "number"),
    Column("held_gpu_hours", "Held", "number"),
    Column("working_gpu_hours", "Working", "number"),
    Column("unused_cost", "Paid for unused", "money"),
]


def show(viewer: Viewer, filters: Filters) -> None:
    used = kit.cached(pools.tariffs, viewer.snapshot, filters).rows
    if paid := [row for row in used if row["price"] or row["replaced_cost"] or row["at_cost"]]:
        with kit.card(
            "Pools on a tariff", "Its statement has the price. The other figures on this page are true costs."
        ):
            kit.short_table(paid, _PAID)
    if owned := [row for row in used if row["recovered"] is not None]:
        with kit.card("Its own pools", "What their tariffs recovered, against their cost with idle and overhead."):
            kit.short_table(owned, _OWNED)
    if reserved := kit.cached(pools.reservations, viewer.snapshot, filters).rows:
        with kit.card("Reserved GPUs", "GPU-hours that it reserved, that its pods held, and in which they worked."):
            kit.short_table([{**row, "scope": row["scope"] or "Anywhere"} for row in reserved], _RESERVED)
