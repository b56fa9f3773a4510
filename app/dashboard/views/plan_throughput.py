"""What more throughput does to unit costs, and when self-hosting beats a hosted API."""

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, Figure, charts, colors
from app.dashboard.panels import planner_notes
from models.planning import throughput

viewer, filters = kit.page("Throughput", "What would more work from the same GPUs save, and would an API be cheaper?")
snapshot = viewer.snapshot
known = {row["workload"]: row for row in kit.cached(throughput.token_costs, snapshot, filters)}
if not known:
    kit.not_measured("Cost per token", how=throughput.NO_TOKENS)
    st.stop()

with st.container(horizontal=True):
    workload = st.selectbox("Workload", list(known), key="workload", bind="query-params", width=340)
    costs = known[workload]
    gain = st.number_input("Throughput gain, %", -90.0, 10_000.0, 25.0, 1.0, "%g")
    measured = max(round(100.0 * costs["utilization"], 1), 0.1) if costs["utilization"] else None
    today, target = (
        st.number_input(label, 0.1, 100.0, measured, 1.0, "%g", placeholder="Not measured", key=f"{label} {workload}")
        for label in ("Utilization today, %", "Utilization to reach, %")
    )
fall = throughput.cheaper_by(gain / 100, *((today / 100, target / 100) if today and target else ()))
units = kit.cached(throughput.unit_costs, snapshot, filters, costs, fall)
kit.headline(
    Figure(
        "A million tokens today",
        units[0]["cost"],
        "Measured: the workload's cost over its tokens.",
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

st.subheader("Self-hosted or a hosted API", anchor=False)
saved = throughput.saved_prices(snapshot)
with st.container(horizontal=True):
    name = st.selectbox("Saved prices", list(saved), width=340) if saved else "given"
    input_price, output_price = (
        st.number_input(
            f"A million {side} tokens, {snapshot.settings.currency}",
            0.0,
            None,
            price,
            0.1,
            "%g",
            placeholder="The API's price",
            key=f"{side} {name}",
        )
        for side, price in zip(("input", "output"), saved.get(name, (None, None)), strict=True)
    )
if input_price is None or output_price is None:
    st.info("Enter the API's two prices to see the volume at which self-hosting breaks even.")
elif not (
    rows := kit.cached(throughput.self_hosting, snapshot, filters, {name: (input_price, output_price)}, workload)
):
    kit.not_measured("The mix of input and output tokens", how=throughput.NO_TOKENS)
else:
    [row] = rows
    volume = row["break_even_monthly_tokens"]
    kit.headline(
        Figure(
            "Self-hosted, a month",
            row["monthly_cost"],
            "This period's bill for the workload, over 730 hours.",
        ),
        Figure(
            "Hosted, a month",
            row["hosted_monthly_cost"],
            f"Estimated, for today's {throughput.millions(row['monthly_tokens'])} tokens.",
        ),
        Figure(
            "Break-even",
            volume and throughput.millions(volume),
            "Tokens a month above which self-hosting is cheaper.",
            missing="Never",
        ),
    )
    planner_notes.answer(throughput.hosting_verdict(row))
    with kit.card("Monthly cost by volume", "Self-hosting costs the same until it needs more replicas."):
        figure, ends = go.Figure(), throughput.cost_lines(row)
        for label, amounts, color, dash in (
            ("Self-hosted", [end["own"] for end in ends], colors.BLUE, "solid"),
            ("Hosted API", [end["hosted"] for end in ends], colors.ORANGE, "dash"),
        ):
            line = {"color": color, "dash": dash}
            figure.add_scatter(
                x=[end["tokens"] for end in ends],
                y=amounts,
                name=label,
                mode="lines",
                line=line,
            )
        star = {"color": colors.GREEN, "size": 14, "symbol": "star"}
        figure.add_scatter(
            x=[row["monthly_tokens"]], y=[row["monthly_cost"]], name="Today", mode="markers", marker=star
        )
        charts.draw(figure.update_xaxes(title="Tokens a month").update_yaxes(**charts.value_axis("money")))
        kit.download_csv(rows, "self-hosting")
planner_notes.assumptions([*throughput.GAIN_ASSUMPTIONS, *throughput.HOSTED_ASSUMPTIONS])
