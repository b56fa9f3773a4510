"""Hold or release: what other keep-alive time-outs would have cost."""

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, Figure, charts, colors
from app.dashboard.panels import planner_notes
from models.planning import keep_alive
from models.planning.common import duration

viewer, filters = kit.page("Keep-alive", "Should a quiet pod be held, or released?")
snapshot = viewer.snapshot
workloads = kit.cached(keep_alive.replayable, snapshot, filters)
if not workloads:
    kit.not_measured("Gaps between requests", "requests")
    st.stop()

with st.container(horizontal=True):
    workload = st.selectbox("Workload", workloads, key="workload", bind="query-params")
    history = kit.cached(keep_alive.history_of, snapshot, filters, workload)
    given = st.number_input(
        "Load time, seconds",
        min_value=0.0,
        value=None,
        step=5.0,
        format="%g",
        placeholder="Not measured"
        if history.load_seconds is None
        else f"{history.load_seconds:.1f}, as measured",
        key=f"load {workload}",
    )
    default_target = 100.0 * snapshot.settings.planning.max_cold_share
    target = st.number_input("Requests that may wait, %", 0.0, 100.0, default_target, 0.5, format="%g") / 100
load = history.load_seconds if given is None else given
if load is None:
    kit.not_measured("This workload's load time", how="Enter one above, or load holds of kind `load`.")
    st.stop()

rows, today = keep_alive.replay(history, keep_alive.TIMEOUTS, load, target), history.today
best = keep_alive.cheapest(rows)
kit.headline(
    Figure("Cost today", today["cost"], "Measured: the pods' bill from their first request to their last."),
    Figure(
        "Best time-out",
        duration(best["timeout_s"]) if best else "Keep holding",
        "The cheapest of those tried that meets the latency target.",
    ),
    Figure(
        "Estimated saving", best and best["saving"], "Over this period, at that time-out.", missing="None"
    ),
    Figure(
        "Cold starts",
        best and best["cold_starts"],
        "Estimated: each makes one request wait for a load.",
        "count",
        missing="None added",
    ),
)
planner_notes.answer(keep_alive.other_side(history, load))
planner_notes.doubts(keep_alive.doubts(history))


def trade_off(measure: str, title: str, today_at: float) -> go.Figure:
    figure = go.Figure()
    groups = (
        ("Meets the target", colors.BLUE, "circle", [row for row in rows if row["meets_target"]]),
        ("Misses it", colors.ORANGE, "x", [row for row in rows if not row["meets_target"]]),
    )
    line = {"color": colors.GREY, "width": 1}
    figure.add_scatter(
        x=[r[measure] for r in rows],
        y=[r["cost"] for r in rows],
        mode="lines",
        line=line,
        showlegend=False,
        hoverinfo="skip",
    )
    for name, color, symbol, part in groups:
        figure.add_scatter(
            x=[row[measure] for row in part],
            y=[row["cost"] for row in part],
            text=[f"{duration(row['timeout_s'])}: {kit.money(row['cost'])}" for row in part],
            name=name,
            mode="markers",
            marker={"color": color, "size": 9, "symbol": symbol},
            hoverinfo="text",
        )
    marker = {"color": colors.GREEN, "size": 14, "symbol": "star"}
    figure.add_scatter(
        x=[today_at], y=[today["cost"]], name="Today", mode="markers", marker=marker, hoverinfo="name+y"
    )
    if best:
        figure.add_annotation(
            x=best[measure], y=best["cost"], text=duration(best["timeout_s"]), ax=45, ay=-30
        )
    return figure.update_xaxes(title=title, tickformat=",~r").update_yaxes(
        rangemode="tozero", **charts.value_axis("money")
    )


with kit.side_by_side():
    with kit.card("Cost against cold starts", "Each point is a time-out, replayed on the real gaps."):
        charts.draw(trade_off("cold_starts", "Cold starts", today["cold_starts"]))
    with kit.card("Cost against added wait", "The same, by the waiting that all requests do together."):
        charts.draw(trade_off("added_wait_s", "Added wait, seconds", history.wait_today(load)))

with kit.card("Every time-out tried", "All of these are estimates."):
    kit.table(
        [{"timeout": duration(row["timeout_s"])} | row for row in rows],
        [
            Column("timeout", "Time-out"),
            Column("cost", "Cost", "money"),
            Column("saving", "Saving", "money"),
            Column("gpu_hours", "GPU-hours", "number"),
            Column("cold_starts", "Cold starts", "count"),
            Column("added_wait_s", "Added wait, s", "count"),
            Column("cold_share", "Requests that wait", "percent"),
            Column("meets_target", "Meets target", "flag"),
        ],
        download="keep-alive",
    )
planner_notes.assumptions(keep_alive.ASSUMPTIONS)
