"""What each end customer costs, against what their tasks were worth."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.kit.tables import MAX_ROWS
from app.reports.steps import customers

viewer, filters = kit.page(
    "Which customers cost more than they bring in?", hide=["cluster", "team"], needs_all_prices=True
)
search = kit.url.type_in("Customer", "customer", placeholder="Find a customer", width=420)
result = kit.cached(customers, viewer.snapshot, filters, search, MAX_ROWS)
if not search and not any(row["customer"] for row in result.rows):
    kit.not_measured("Cost by customer", how=result.notes[0])
    st.stop()

with kit.card("Customers", "Loss-makers first. A service's whole cost is divided by its customers' use."):
    columns = (
        "customer",
        Column("margin", "Margin", "money", "The value, less the cost that is not awaiting outcomes."),
        Column("value", "Value", "money", "Of the verified tasks. Unknown where only some are graded or valued."),
        Column("cost", "Cost", "money", "With idle and overhead."),
        Column("cost_awaiting_outcomes", "Awaiting outcomes", "money", "Pending tasks, and days without verdicts."),
        Column("tasks", "Tasks", "count"),
        "verified",
    )
    kit.table([{**row, "customer": row["customer"] or "(no customer)"} for row in result.rows], columns, max_rows=16)
    if len(result.rows) == MAX_ROWS:
        st.caption(f"The first {MAX_ROWS}. The download has them all.")
    kit.notes(*result.notes)
    kit.download_csv(lambda: customers(viewer.snapshot, filters, search).rows, "customers")
