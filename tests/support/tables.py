"""Whole published tables, for comparing two homes or two moments."""

import math

from models.ledger.steps import published_tables
from models.operations.current import open_snapshot

_ABOUT_LOADS = ("load_id", "load_ids")


def contents(home, tables=None):
    """Table -> its rows, sorted, without the numbers of the loads that they came from."""
    snapshot = open_snapshot(home)
    tables = tables or [name for name in published_tables() if name not in ("loads", "sweeps")]
    return {
        table: sorted({repr([_rounded(v) for k, v in row.items() if k not in _ABOUT_LOADS]) for row in rows})
        for table in tables
        for rows in [snapshot.select(f"from {table}")]
    }


def _rounded(value):
    return float(f"{value:.11g}") if isinstance(value, float) and math.isfinite(value) else value
