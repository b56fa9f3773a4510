"""The observed peak against load-tested capacity."""

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, Figure, charts, colors
from app.dashboard.pages.plan import planner_notes
from app.reports import sizing as reports
from models.core.days import DAY
from models.core.filters import Filters
from models.planning import capacity
from models.planning.capacity.one_setup import verdict

viewer, filters = kit.page("Do we need more GPUs?", needs_bill=False)
snapshot, defaults = viewer.snapshot, viewer.snapshot.settings.planning
found, proofs = kit.cached(reports.capacity, snapshot, filters).full
if proofs:
    with kit.card(
        "Without a load test", "From each workload's own metrics, which give only a lower bound on capacity."
    ):
        kit.short_table(
            proofs,
            [
                "workload",
                Column("replicas", "Replicas", "count"),
                Column("replicas_needed", "Needed", "count"),
                Column("monthly_saving", "Saving a month", "money"),
                Column("verdict", "Why"),
            ],
        )
if not found:
    kit.not_measured("Capacity", how=capacity.NO_TESTS)
    st.stop()

with st.container(horizontal=True):
    names = list(dict.fromkeys(one.row["workload"] or "No workload" for one in found))
    workload = kit.url.choose("Workload", "workload", names, width=320)
    own = [place for place, one in enumerate(found) if (one.row["workload"] or "No workload") == workload]
    setups = {found[at].setup: at for at in own}
    place = setups[kit.url.choose("Tested setup", f"setup:{workload}", list(setups))] if own[1:] else own[0]
    ttft, tpot = (
        kit.url.enter(label, f"{name}:{workload}", getattr(found[place].targets, name), placeholder="None")
        for name, label in (("ttft_ms", "First token, ms"), ("tpot_ms", "Per token, ms"))
    )
    burst = kit.url.enter("Burst allowance, %", "burst", 100 * defaults.burst_allowance) / 100
    spares = kit.url.enter_whole("Spare replicas", "spares", defaults.spare_replicas)
sizing = kit.cached(reports.capacity, snapshot, filters, None, ttft, tpot, None, burst, spares).full[0][place]
row, saving = sizing.row, sizing.row["monthly_saving"]
peak_span = "hour" if row["peak_is_by_minute"] is False else "minute"

kit.headline(
    Figure(
        "Sustainable rate",
        row["sustainable_rate"],
        "Requests a second on one replica, as tested.",
        "number",
        missing="None passed",
    ),
    Figure("Observed peak", row["peak_rate"], f"Requests a second in the busiest {peak_span}.", "number"),
    Figure(
        "Headroom",
        row["headroom"],
        "The share of tested capacity left at the peak.",
        "percent",
        missing="Unknown",
    ),
    Figure(
        "Replicas",
        row["replicas_needed"] and f"{kit.count(row['replicas'])} → {row['replicas_needed']}",
        "Running now, and needed for a burst and a failure.",
        missing="Unknown",
    ),
    Figure(
        "Extra cost a month" if saving and saving < 0 else "Saving a month",
        saving and abs(saving),
        "Estimated, from resizing to what is needed.",
        missing="Unknown",
    ),
)
planner_notes.answer(verdict(row))
planner_notes.doubts([*sizing.blockers, *sizing.doubts])

with kit.side_by_side():
    with kit.card("Daily peak against capacity", f"Requests a second in each day's busiest {peak_span}."):
        if sizing.days:
            figure = charts.daily_lines(sizing.days, "peak_rate", kind="number").update_traces(name="Peak")
            if limit := row["capacity_rate"]:
                ends = [sizing.days[0]["day"] - DAY, sizing.days[-1]["day"] + DAY]
                charts.add_line(figure, ends, [limit] * 2, "Today's replicas, as tested", colors.RED, "dash")
                figure.layout.showlegend = True
            own_services = Filters(filters.first_day, filters.last_day, services=sizing.services)
            charts.draw(charts.mark_changes(figure, kit.cached(reports.changes, snapshot, own_services).rows))
        else:
            kit.nothing("No arrivals are known in this period.")
    with kit.card("The load test", sizing.setup):
        figure = go.Figure(layout={"showlegend": True})
        for name, color, symbol, is_faulty in (
            ("Sustainable", colors.BLUE, "circle", False),
            ("Not sustainable", colors.ORANGE, "x", True),
        ):
            runs = [run for run in sizing.runs if bool(run["faults"]) is is_faulty]
            rates, times = [run["request_rate"] or run["throughput"] for run in runs], [run["ttft_ms"] for run in runs]
            charts.add_points(figure, rates, times, name, color, symbol, text=[run["faults"] for run in runs])
        if target := sizing.targets.ttft_ms:
            highest = max(run["request_rate"] or run["throughput"] for run in sizing.runs)
            charts.add_line(figure, [0, highest], [target] * 2, "Target", colors.RED, "dash")
        figure.update_xaxes(title="Requests a second").update_yaxes(
            title="First token, ms", type="log", dtick="D2", tickformat=",~r", minorloglabels="complete"
        )
        charts.draw(figure)

with kit.card("Every rate tested", "Measured by the load test. Times are at the percentile shown."):
    kit.short_table(
        sizing.runs,
        [
            Column("request_rate", "Offered, /s", "number"),
            Column("throughput", "Completed, /s", "number"),
            Column("ttft_ms", "First token, ms", "count"),
            Column("tpot_ms", "Per token, ms", "number"),
            Column("percentile", "Percentile", "count"),
            "pass_rate",
            "faults",
        ],
    )
    kit.download_csv([row], "capacity")
planner_notes.assumptions(capacity.ASSUMPTIONS)
