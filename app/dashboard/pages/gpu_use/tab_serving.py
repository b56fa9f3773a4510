"""What a token costs, how fast it comes, and how busy each serving workload is."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, Figure, charts, colors
from app.exports.plain import Rows
from app.reports import costs
from models.core.names import notes_by_name
from models.reports.model_costs import METHOD
from models.reports.serving import NO_TARGET, NOT_MEASURED, serving_by_day
from models.reports.serving.load import BASIS, describe

CHARTED, LISTED = 6, 20
LATENCIES = {
    "p50_ttft_ms": "First token p50",
    "p95_ttft_ms": "First token p95",
    "p50_queue_ms": "Queue p50",
    "p95_queue_ms": "Queue p95",
}
NO_TOKENS = "Needs token counts, from the engine's metrics or on request records."


def latency(value: float | None, at_most: float | None) -> str | None:
    """An engine's histogram tells only which bucket a percentile is in."""
    if value is None:
        return None
    return f"≤ {kit.number(at_most)} ms" if at_most else f"{kit.number(round(value, 1))} ms"


def on_target(least: float | None, most: float | None) -> str | None:
    ends = dict.fromkeys(map(kit.percent, (least, most)))
    return None if least is None else " to ".join(ends)


def busy(share: float | None, margin: float | None) -> str | None:
    if share is None:
        return None
    return kit.percent(share) + (f" ± {kit.percent(margin)}" if margin else "")


def grouped_bars(rows: Rows, written: Callable[[float], str], *series: tuple[str, str, str]) -> go.Figure:
    """A group of bars for each workload, from (column, name, colour)."""
    shown = [row for row in rows if any(row[column] is not None for column, _, _ in series)][:CHARTED]
    figure = go.Figure(layout={"barmode": "group", "bargap": 0.3, "showlegend": True})
    for column, name, color in series if shown else ():
        values = [row[column] for row in shown]
        texts = ["not measured" if one is None else written(one) for one in values]
        look = {"text": texts, "textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}
        charts.add_row_bars(figure, [value or 0 for value in values], name, color, **look)
    ends = [row[column] or 0 for row in shown for column, _, _ in series]
    charts.fit_end_labels(figure, ends, [*map(written, ends)])
    return charts.label_rows(figure, [row["workload"] for row in shown], row_height=24 * len(series), margin=60)


viewer, filters = kit.page("What does a token cost, and how fast does it come?")
snapshot = viewer.snapshot
result = kit.cached(costs.serving, snapshot, filters)
rows, total = result.rows, result.full
if not rows:
    if kit.is_measured(snapshot, "requests") or kit.is_measured(snapshot, "metrics"):
        kit.nothing("No workload has request records or an engine's metrics in this period with these filters.")
    else:
        kit.not_measured("Serving", how=NOT_MEASURED)
    st.stop()
earlier = kit.before(snapshot, filters)
figure = kit.compared(total, kit.cached(costs.serving, snapshot, earlier).full if earlier else None)
limit_note = f" The {CHARTED} most expensive workloads are shown." if len(rows) > CHARTED else ""
untargeted = any(row["why_no_target_share"] == NO_TARGET for row in rows)

price, working = total["cost_per_million_tokens"], total["working_cost_per_million_tokens"]
about_price = NO_TOKENS if price is None else "Loaded: all that serving pods and hosted APIs cost, over all tokens."
about_work = (
    "Needs token counts and busy time." if working is None else "The same for the time with a request in flight."
)
about_requests = "From request records, or else as the engines count them."
kit.headline(
    figure("Per million tokens", "cost_per_million_tokens", about_price, "unit_cost"),
    figure("Per million, working", "working_cost_per_million_tokens", about_work, "unit_cost"),
    figure("Requests", "requests", about_requests, "count", better="neither"),
    Figure(
        "Busy time",
        busy(total["busy_share"], total["busy_share_margin"]),
        "Pod time with a request in flight, with the 95% margin of any sampling.",
    ),
    Figure(
        "Within target",
        met := on_target(total["on_target_at_least"], total["on_target_at_most"]),
        "Requests whose first token met their service's target."
        if met
        else "No service here has a target for its first token."
        if untargeted
        else "Needs first-token times, from the engine's metrics or on request records.",
    ),
)
kit.notes(describe(total))
if doubtful := notes_by_name((row["workload"], row["caveat"]) for row in rows):
    st.warning(kit.prose("\n".join(doubtful)), icon=":material/help:")
if snapshot.teams is not None:
    st.caption("These are the workloads that your teams own, each with all its users, and your own hosted calls.")
elif filters.teams or filters.services:
    st.caption("The filters choose workloads. Each is shown whole, with all teams' traffic and cost.")

with kit.side_by_side():
    with kit.card("Cost per million tokens", f"The gap is time paid for without a request in flight.{limit_note}"):
        if price is None:
            kit.nothing(NO_TOKENS)
        else:
            loaded = ("cost_per_million_tokens", "Loaded", colors.GREY)
            in_flight = ("working_cost_per_million_tokens", "Working", colors.FAMILY_COLORS["working"])
            charts.draw(grouped_bars(rows, kit.unit_cost, in_flight, loaded))
    with kit.card(
        "Busy time, load and GPU activity",
        f"High activity can be waiting on memory, so it is no measure of spare capacity.{limit_note}",
    ):
        share = ("busy_share", "Busy time", colors.FAMILY_COLORS["working"])
        load = ("load_share", "Load, at most", colors.GREY)
        activity = ("gpu_activity", "GPU activity", colors.SERIES_COLORS[1])
        charts.draw(grouped_bars(rows, kit.percent, share, load, activity))

if counted := tuple(row["workload"] for row in rows if row["requests"] is not None)[:CHARTED]:
    with kit.card("Requests a day", f"A line breaks where nothing was recorded.{limit_note}"):
        days = kit.cached(serving_by_day, snapshot, filters, counted)
        charts.draw(charts.daily_lines(days, "requests", "workload", "count"), height=340)

with kit.card(
    "Latency",
    "Half of the requests were within p50, and 95% within p95. With ≤, only the engine's bucket is known. "
    "A request has the target of the service that it names, else its pod's. A queue is one replica's.",
):
    latencies = [
        {**row, "met": on_target(row["on_target_at_least"], row["on_target_at_most"]) or row["why_no_target_share"]}
        | {key: latency(row[key], row[f"{key}_at_most"]) for key in LATENCIES}
        for row in rows[:LISTED]
    ]
    times = [Column(key, label, "number") for key, label in LATENCIES.items()]
    rest = [Column("met", "Within target", "percent"), Column("peak_queue_depth", "Longest queue", "count")]
    kit.short_table(latencies, ["workload", *times, *rest])
    if untargeted:
        kit.link("requirements", "Set a service's target for its first token")
    if len(rows) > LISTED:
        st.caption(f"The {LISTED} most expensive workloads are shown. The download below has them all.")

with kit.card("Workloads", "A price counts only the time in which the workload's tokens are known."):
    kit.table(
        rows,
        [
            "workload",
            Column("requests", "Requests", "count"),
            Column("input_tokens", "Input tokens", "count"),
            Column("output_tokens", "Output tokens", "count"),
            Column("cost", "Cost", "money", "Its pods' cost while watched, without idle nodes or overhead."),
            Column("cost_per_million_tokens", "Loaded per 1M", "unit_cost", "Its cost for a million tokens."),
            Column(
                "working_cost_per_million_tokens",
                "Working per 1M",
                "unit_cost",
                "Only with a request in flight.",
            ),
            Column("busy_share", "Busy", "percent"),
            Column(
                "busy_share_margin",
                "Margin",
                "percent",
                "Of the busy share, at 95%. Zero from request records.",
            ),
            Column("load_share", "Load", "percent", BASIS),
            Column("mean_concurrency", "At once", "number", "The mean requests running on a replica, by its gauge."),
            Column("kv_cache_use", "KV cache", "percent", "The mean share in use, by the engine's gauge."),
            Column("caveat", "Caveat", optional=True),
        ],
        download="serving",
    )

if models := kit.cached(costs.models, snapshot, filters).rows:
    with kit.card("Workloads with several models", METHOD):
        kit.table(models, ["workload", "model", "cost", "gpu_hours"], download="models")
