"""Try a split: a workload's bill under seconds, tokens and a tariff."""

from typing import Any

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, fields
from app.dashboard.pages.settings.price_forms import TOKENS
from app.dashboard.viewer import Viewer
from app.reports import statements
from models.reports.pools import pools
from models.statements import months

_COLUMNS = (
    "team",
    Column("seconds", "By seconds", "money"),
    Column("tokens", "By tokens", "money"),
    Column("tariff", "On a tariff", "money"),
)


def show(viewer: Viewer, month: str) -> None:
    if not (workloads := kit.cached(pools, viewer.snapshot, months.period(month))):
        return
    with kit.card("Try a split", "One workload's bill under each way to divide it. Nothing is saved."):
        with st.grid(4, min_column_width=200):
            workload = kit.url.choose("Workload", "pool", workloads)
            typed = {
                name: fields.number(
                    f"{label}, a million", f"trial {name}", currency=viewer.snapshot.settings.currency, is_rate=True
                )
                for name, label in TOKENS.items()
            }
        with kit.refusals(), kit.formats.in_currency(viewer.snapshot.settings.currency):
            prices: dict[str, Any] = {f"{name}_per_million": one.value(0) for name, one in typed.items()}
            if None in (prices["input_per_million"], prices["output_per_million"]):
                prices = {}
            result = kit.cached(statements.try_policy, viewer.snapshot, month, workload=workload, **prices)
            kit.table(result.rows, _COLUMNS, download=f"split-trial-{month}", max_rows=14)
            st.caption(kit.escape(" ".join(result.notes)))
        kit.link("pools", "Set a tariff in Settings")
