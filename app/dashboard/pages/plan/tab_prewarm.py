"""Whether each team's pre-warms are worth what they cost."""

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, Figure, charts, colors
from app.dashboard.pages.plan import planner_notes
from app.reports import savings
from models.planning import prewarm
from models.planning.common import duration

viewer, filters = kit.page("Is the waiting avoided worth the guesses?")
snapshot = viewer.snapshot
if not kit.is_measured(snapshot, "prewarm holds"):
    kit.not_measured("Pre-warms", "prewarm holds")
    st.stop()

with st.container(horizontal=True):
    worth = kit.url.enter(
        f"Worth of an hour's waiting, {snapshot.settings.currency}",
        "worth",
        snapshot.settings.planning.wait_worth_per_hour,
        placeholder="Enter one to see the break-even",
    )
    load = kit.url.enter("Load time, seconds", "prewarm_load", None, placeholder="As measured")
rows = kit.cached(savings.prewarm_worth, snapshot, filters, worth, load).rows
if not rows:
    st.info("No pre-warm has a verdict in this period with these filters.")
    st.stop()

total = prewarm.totals(rows)
avoided = total["wait_avoided_s"]
kit.headline(
    Figure(
        "Cost per hit",
        total["cost_per_hit"],
        "Measured: the cost of hits and misses, per hit.",
        "unit_cost",
        missing="No hits",
    ),
    Figure("Waiting avoided", None if avoided is None else duration(avoided), "Estimated: one load for each hit."),
    Figure(
        "Price of an avoided second",
        total["price_per_avoided_s"],
        "Estimated: all that pre-warms cost, divided by the waiting avoided.",
        "unit_cost",
        missing="Unknown",
    ),
    Figure(
        "Saving a month",
        prewarm.monthly_misses(snapshot, filters, rows),
        "Estimated, if all teams below stopped: their misses. A hit's load is paid for either way.",
        missing="Unknown",
    ),
)
if verdict := prewarm.verdict(rows):
    planner_notes.answer(verdict)
planner_notes.doubts(prewarm.doubts(rows))

with kit.side_by_side():
    with kit.card("Hit rate against break-even", "A team whose bar passes its mark earns its misses back."):
        shown = rows[:8]
        figure, marks = go.Figure(layout={"bargap": 0.5}), [row["break_even_hit_rate"] for row in shown]
        charts.add_row_bars(figure, [row["hit_rate"] for row in shown], "Hit rate", colors.BLUE, hoverinfo="x")
        charts.add_points(figure, marks, [*range(len(shown))], "Break-even", colors.ORANGE, "diamond", hoverinfo="x")
        charts.label_rows(figure, [row["team"] for row in shown], row_height=40, margin=90)
        charts.draw(figure.update_xaxes(range=[0, 1.03], **charts.value_axis("percent")))
    with kit.card("Cost per hit", "Each team's misses are counted into its hits."):
        charts.draw(charts.ranked_bars(rows, "team", "cost_per_hit", kind="unit_cost"))

with kit.card(
    "By requester", "No break-even means that it is unknown, or that even a hit costs more than it is worth."
):
    kit.table(
        rows,
        [
            "team",
            Column("hits", "Hits", "count"),
            Column("misses", "Misses", "count"),
            Column("hit_rate", "Hit rate", "percent"),
            "cost",
            Column("miss_cost", "Of which misses", "money"),
            Column("cost_per_hit", "Per hit", "unit_cost"),
            Column("wait_avoided_s", "Wait avoided, s (est.)", "count"),
            Column("price_per_avoided_s", "Per second (est.)", "unit_cost"),
            Column("break_even_hit_rate", "Break-even (est.)", "percent"),
            Column("is_worth_it", "Worth it", "flag"),
        ],
        download="prewarm-worth",
    )
planner_notes.assumptions(prewarm.ASSUMPTIONS)
