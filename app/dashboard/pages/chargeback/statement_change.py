"""Why did the bill change? A waterfall from last month's total to this month's."""

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, Figure, charts, colors
from app.dashboard.viewer import Viewer
from models.core.errors import Refused
from models.statements import months
from models.statements.change import CAUSES, Comparison, compare


def show(viewer: Viewer, month: str, team: str | None) -> None:
    try:
        compared = kit.cached(compare, viewer.snapshot, month, team)
    except Refused as nothing_to_compare:
        st.info(kit.prose(nothing_to_compare))
        return
    last, this = months.in_words(months.before(month)), months.in_words(month)
    amounts = compared.amounts
    largest = max(CAUSES, key=lambda cause: abs(amounts[cause]))
    kit.headline(
        Figure(last, kit.money(amounts["last_month"], 2), "That month's statement."),
        Figure(this, kit.money(amounts["this_month"], 2), "This month's statement."),
        Figure("Change", kit.money(amounts["change"], 2), "The causes below add up to it exactly."),
        Figure("Largest cause", CAUSES[largest].label if amounts[largest] else "None", CAUSES[largest].definition),
    )
    if compared.caveats:
        st.warning(kit.escape(" ".join(compared.caveats)), icon=":material/info:")
    with kit.card("Why did it change?", "From last month's total to this month's, cause by cause."):
        charts.draw(_waterfall(compared, last, this), height=320)
    with kit.side_by_side():
        with kit.card("The causes"):
            causes = [
                {"cause": term.label, "meaning": term.definition, "amount": kit.money(amounts[cause], 2)}
                for cause, term in CAUSES.items()
            ]
            kit.short_table(
                causes, [Column("cause", "Cause"), Column("meaning", "Meaning"), Column("amount", "Change")]
            )
            kit.download_csv(compared.waterfall, f"change-{month}")
        with kit.card("Where", "The largest changes first."):
            drivers = [{**row, "cause": CAUSES[row["cause"]].label} for row in compared.drivers]
            columns = [
                Column("workload", "Workload or cluster"),
                Column("cause", "Cause"),
                Column("amount", "Change", "money"),
            ]
            kit.table(drivers, columns, download=f"change-by-workload-{month}")


def _waterfall(compared: Comparison, last: str, this: str) -> go.Figure:
    amounts = [row["amount"] for row in compared.waterfall]
    bars = go.Waterfall(
        x=[last, *(term.label for term in CAUSES.values()), this],
        y=amounts,
        measure=["absolute", *["relative"] * len(CAUSES), "total"],
        text=[kit.chart_text(kit.money(amount)) for amount in amounts],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
        increasing_marker_color=colors.ORANGE,
        decreasing_marker_color=colors.GREEN,
        totals_marker_color=colors.BLUE,
        connector_line={"color": colors.GREY, "width": 1},
    )
    return go.Figure(bars).update_xaxes(type="category").update_yaxes(**charts.value_axis("money"))
