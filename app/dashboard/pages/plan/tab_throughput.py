"""What more throughput does to unit costs, and when self-hosting beats a hosted API."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, Figure
from app.dashboard.pages.plan import hosting_comparison, planner_notes
from app.reports import sizing
from models.planning import self_hosting, throughput

viewer, filters = kit.page("What would more work from the same GPUs save, and would an API be cheaper?")
snapshot = viewer.snapshot
known = {row["workload"]: row for row in kit.cached(throughput.token_costs, snapshot, filters)}
if not known:
    kit.not_measured("Cost per token", how=throughput.NO_TOKENS)
    st.stop()

with st.container(horizontal=True):
    workload = kit.url.choose("Workload", "workload", list(known), width=340)
    costs = known[workload]
    gain = kit.url.enter("Throughput gain, %", "gain", 25, -90, 10_000)
    measured = max(round(100.0 * costs["utilization"], 1), 0.1) if costs["utilization"] else None
    today, target = (
        kit.url.enter(label, f"{name}:{workload}", measured, 0.1, 100, placeholder="Not measured")
        for name, label in (("utilization", "Utilization today, %"), ("reach", "Utilization to reach, %"))
    )
if not (today and target):
    today = target = None
units = kit.cached(sizing.throughput, snapshot, filters, gain, target, today, workload).rows
fall = units[0]["cheaper_by"]
kit.headline(
    Figure(
        "A million tokens today",
        units[0]["cost"],
        "Measured: the workload's cost divided by its tokens.",
        "unit_cost",
    ),
    Figure(
        "After the change",
        units[0]["estimated_cost"],
        "Estimated: the same cost over more tokens.",
        "unit_cost",
    ),
    Figure("Cheaper by", kit.percent(fall, 1), "Less than the gain: twice the work is half the price, not free."),
)
with kit.card("Unit costs", "An outcome gains only on the part of its cost that this workload carries."):
    kit.table(
        units,
        [
            Column("unit", "Per"),
            Column("cost", "Today", "unit_cost"),
            Column("estimated_cost", "After (est.)", "unit_cost"),
            Column("cheaper_by", "Cheaper by", "percent"),
        ],
        download="throughput",
    )

hosting_comparison.show(viewer, filters, workload)
planner_notes.assumptions([*throughput.GAIN_ASSUMPTIONS, *self_hosting.ASSUMPTIONS])
