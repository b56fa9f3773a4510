"""What the company pays for GPUs, tokens and other currencies."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.pages.settings import price_forms, tab
from models.reports import prices

GPU_RATES = (
    "starts",
    "ends",
    "cluster",
    "gpu_model",
    "node_label",
    Column("gpu_hourly", "A GPU-hour", "exact"),
    "currency",
)
BILLED = ("cluster", "gpu_model", Column("cost_per_gpu_hour", "A GPU-hour", "unit_cost"))
TOKEN_RATES = (
    "starts",
    "ends",
    "model",
    Column("service_tier", "Tier"),
    Column("above_input_tokens", "Prompts over", "count"),
    Column("input_per_million", "Input", "exact"),
    Column("cached_input_per_million", "Cached input", "exact"),
    Column("cache_write_per_million", "Cache write", "exact"),
    Column("output_per_million", "Output", "exact"),
    "currency",
)


with tab.page("What does the company really pay?", edits_file=False) as viewer:
    snapshot, home_currency = viewer.snapshot, viewer.snapshot.settings.currency
    about = "A rate replaces OpenCost's GPU price. The one with the most selectors wins, then the latest."
    with kit.card("GPU rates", about):
        if rates := kit.cached(prices.gpu_rates, snapshot):
            kit.table(rates, GPU_RATES, download="gpu-rates", max_rows=8)
        else:
            kit.nothing("No rates yet, so OpenCost's prices apply. On owned hardware they are only a placeholder.")
        with st.expander("Add a rate, or work one out for owned hardware", expanded=not rates):
            price_forms.gpu_rate(viewer)

    if billed := kit.cached(prices.billed_gpus, snapshot):
        with kit.card("What the ledger charges", "For an hour of a whole card, on the last day that each was billed."):
            kit.table(billed, BILLED, max_rows=8)

    with kit.card("Hosted models", "A million tokens' price, for calls that report no cost of their own."):
        if tokens := kit.cached(prices.token_rates, snapshot):
            kit.table(tokens, TOKEN_RATES, download="token-rates", max_rows=8)
        with st.expander("Add a model's price"):
            price_forms.token_rate(viewer)

    with kit.card("Exchange rates", f"{home_currency} for one unit. A rate holds until the next month that has one."):
        if exchange := kit.cached(prices.exchange_rates, snapshot):
            columns = (Column("month", "From"), "currency", Column("rate", f"{home_currency} for one", "exact"))
            kit.table(exchange, columns, download="exchange-rates", max_rows=8)
        with st.expander("Add an exchange rate"):
            price_forms.exchange_rate(viewer)

    st.caption(
        "Each entry is a load, which the Data page can undo. The same first day and selectors replace an entry, "
        "and one that reaches a closed month makes a correction."
    )
