"""A service's steps: which cost most, which fail, and which keep GPUs waiting."""

from dataclasses import replace

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, charts, colors
from app.dashboard.viewer import Viewer
from app.reports.steps import steps
from models.core.filters import Filters

COST = Column("cost", "Cost", "unit_cost", "The working and API cost of its calls.")
HELD = Column("held_cost", "Held", "unit_cost", "Its session's GPUs, kept waiting during it.")
_COLUMNS = (
    "step",
    "kind",
    Column("count", "Times run", "count"),
    Column("failed", "Failed", "count"),
    Column("seconds", "Seconds", "count"),
    replace(COST, kind="money"),
    Column("failed_cost", "On failures", "money"),
    replace(HELD, kind="money"),
)


def show(viewer: Viewer, filters: Filters) -> None:
    """Nothing for a service without steps."""
    result = kit.cached(steps, viewer.snapshot, replace(filters, clusters=()))
    if not (rows := result.rows):
        return
    everywhere = " Steps have no cluster, so these are all of them." * bool(filters.clusters)
    with kit.card("Steps", f"Its tools, its retrievals, and its calls outside those.{everywhere}"):
        if waiting := [row for row in rows if row["held_cost"]]:
            st.markdown("**What keeps GPUs waiting**")
            st.caption("The session hold during each step. The rest of it fell between steps or after them.")
            bars = charts.ranked_bars(waiting, "step", "held_cost", color=colors.ORANGE, top=5)
            charts.draw(bars, key="held by step")
        kit.table(rows, _COLUMNS, download="steps")
        kit.notes(*result.notes)
        kit.link("tasks", "Follow one task", service=filters.services)
