"""Hold or release: what other keep-alive time-outs would have cost."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, Figure, charts, colors
from app.dashboard.pages.plan import planner_notes
from app.reports import savings
from models.planning import keep_alive
from models.planning.common import duration, per_month

viewer, filters = kit.page("Should a quiet pod be held, or released?")
snapshot = viewer.snapshot
workloads = kit.cached(keep_alive.replayable, snapshot, filters)
if not workloads:
    kit.not_measured("Gaps between requests", how="Pull an inference engine's metrics, or load requests.")
    st.stop()

with st.container(horizontal=True):
    workload = kit.url.choose("Workload", "workload", workloads, width=380)
    history = kit.cached(keep_alive.history_of, snapshot, filters, workload)
    measured = "Not measured" if history.load_seconds is None else f"{history.load_seconds:.1f}, as measured"
    given = kit.url.enter("Load time, seconds", f"load:{workload}", None, placeholder=measured)
    default_target = 100.0 * snapshot.settings.planning.max_cold_share
    target = kit.url.enter("Requests that may wait, %", "may_wait", default_target, 0, 100) / 100
load = history.default_load_seconds if given is None else given
if load is None:
    kit.not_measured("This workload's load time", how="Enter one above, or load holds of kind `load`.")
    st.stop()

rows, today = kit.cached(savings.keep_alive, snapshot, filters, workload, None, load, target).rows, history.today
best = None if history.caveat else keep_alive.cheapest(rows)
monthly = kit.cached(per_month, snapshot, filters, workload, best["saving"]) if best else None
kit.headline(
    Figure("Cost as it ran", today["cost"], "Measured: the pods' bill from their first request to their last."),
    Figure(
        "Best time-out",
        duration(best["timeout_s"]) if best else "Keep holding",
        "The cheapest of those tried that meets the latency target.",
    ),
    Figure(
        "Saving a month",
        monthly,
        f"Estimated, from {kit.money(best['saving'])} in this period at {duration(best['timeout_s'])}."
        if best
        else keep_alive.advice(history, rows, target),
        missing="None",
    ),
    Figure(
        "Cold starts",
        best["cold_starts"] if best else None,
        "Estimated: each makes at least one request wait.",
        "count",
        missing="None added",
    ),
)
planner_notes.answer(" ".join([keep_alive.release_trade_off(history, load), *keep_alive.basis(history, load)]))
planner_notes.doubts(keep_alive.doubts(history))


def points(x_of: Callable[[keep_alive.Replay], object], today_at: object) -> go.Figure:
    figure = go.Figure()
    costs, line = [row["cost"] for row in rows], {"color": colors.GREY, "width": 1}
    figure.add_scatter(x=[*map(x_of, rows)], y=costs, mode="lines", line=line, showlegend=False, hoverinfo="skip")
    for name, color, symbol, meets in (
        ("Meets the target", colors.BLUE, "circle", True),
        ("Misses it", colors.ORANGE, "x", False),
    ):
        part = [row for row in rows if row["meets_target"] is meets]
        texts = [f"{duration(row['timeout_s'])}: {kit.money(row['cost'])}" for row in part]
        costs = [row["cost"] for row in part]
        charts.add_points(figure, [*map(x_of, part)], costs, name, color, symbol, text=texts, hoverinfo="text")
    charts.add_points(figure, [today_at], [today["cost"]], "Today", colors.GREEN, "star", hoverinfo="name+y")
    return figure.update_yaxes(rangemode="tozero", **charts.value_axis("money"))


with kit.side_by_side():
    with kit.card("Cost by time-out", "Too short a time-out can pay more for loads than it saves in holding."):
        figure = points(lambda row: duration(row["timeout_s"]), "Today")
        if best:
            figure.add_annotation(x=rows.index(best), y=best["cost"], text="Best", ax=0, ay=-35, arrowcolor=colors.GREY)
        charts.draw(figure.update_xaxes(title="Time-out", type="category"))
    with kit.card("Cost against cold starts and added wait", "Each point is a time-out, replayed on the real gaps."):
        figure = points(lambda row: row["cold_starts"], today["cold_starts"])
        ticks = keep_alive.wait_scale(rows, load)
        labels = [f"{starts:,}<br>{duration(wait)}" for starts, wait in ticks.items()]
        charts.draw(figure.update_xaxes(title="Cold starts, and their total wait", tickvals=[*ticks], ticktext=labels))

with kit.card("Every time-out tried", "All of these are estimates."):
    kit.table(
        [{"timeout": duration(row["timeout_s"]), **row} for row in rows],
        [
            Column("timeout", "Time-out"),
            "cost",
            Column("saving", "Saving in the period", "money"),
            "gpu_hours",
            Column("cold_starts", "Cold starts", "count"),
            Column("added_wait_s", "Added wait, s", "count"),
            Column("cold_share", "Requests that wait", "percent"),
            Column("meets_target", "Meets target", "flag"),
        ],
        download="keep-alive",
    )
planner_notes.assumptions(keep_alive.ASSUMPTIONS)
