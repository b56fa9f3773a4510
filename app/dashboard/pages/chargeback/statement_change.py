"""Why did the bill change? A waterfall from last month's total to this month's."""

from decimal import Decimal
from itertools import accumulate

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, Figure, charts, colors
from app.dashboard.viewer import Viewer
from app.reports.statements import bill_change
from models.core.errors import Refused
from models.core.states import Term
from models.reports.names import known_names
from models.statements import months
from models.statements.change import CAUSES

_MAX_SHOWN = 12


def show(viewer: Viewer, month: str, team: str | None) -> None:
    try:
        compared = kit.cached(bill_change, viewer.snapshot, month, team).full
    except Refused as nothing_to_compare:
        st.info(kit.prose(nothing_to_compare))
        return
    last, this = months.in_words(months.before(month)), months.in_words(month)
    amounts = compared.amounts
    largest = CAUSES[compared.largest_cause] if compared.largest_cause else Term("None", "Nothing else changed.")
    causes = {cause: term for cause, term in CAUSES.items() if amounts.get(cause)}
    invoices = " or invoices" * ("adjustment" in compared.excluded)
    kit.headline(
        Figure(last, kit.money(amounts["last_month"], 2), "That month's statement."),
        Figure(this, kit.money(amounts["this_month"], 2), "This month's statement."),
        Figure("Change", kit.money(amounts["change"], 2), "The causes below add up to it exactly."),
        Figure("Like for like", kit.money(compared.like_for_like, 2), f"The change without missing hours{invoices}."),
        Figure("Its largest cause", largest.label, largest.definition),
    )
    if compared.caveats:
        st.warning(kit.escape(" ".join(compared.caveats)), icon=":material/info:")
    with kit.card("Why did it change?", "From last month's total to this month's, cause by cause."):
        charts.draw(_waterfall(amounts, causes, last, this))
    with kit.side_by_side():
        with kit.card("The causes"):
            rows = [
                {"cause": term.label, "meaning": term.definition, "amount": kit.money(amounts[cause], 2)}
                for cause, term in causes.items()
            ]
            kit.short_table(rows, ["cause", "meaning", Column("amount", "Change", "money")])
            kit.download_csv(compared.waterfall, f"change-{month}")
        with kit.card("Where", "The largest changes. The download has them all."):
            clusters = kit.cached(known_names, viewer.snapshot)["cluster"]
            drivers = [{**row, "cause": CAUSES[row["cause"]].label} for row in compared.drivers]
            shown = [
                {**row, "workload": kit.Badge(row["workload"])} if row["workload"] in clusters else row
                for row in drivers[:_MAX_SHOWN]
            ]
            place = Column("workload", "Workload or cluster", "workload")
            kit.short_table(shown, [place, "cause", Column("amount", "Change", "money")])
            kit.download_csv(
                drivers,
                f"change-by-workload-{month}",
            )


def _waterfall(by_cause: dict[str, Decimal], causes: dict[str, Term], last: str, this: str) -> go.Figure:
    amounts = [by_cause[step] for step in ("last_month", *causes, "this_month")]
    texts = [kit.chart_text(kit.money(amount)) for amount in amounts]
    bars = go.Waterfall(
        y=list(range(len(amounts))),
        x=amounts,
        orientation="h",
        measure=["absolute", *["relative"] * len(causes), "total"],
        text=texts,
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
        increasing_marker_color=colors.ORANGE,
        decreasing_marker_color=colors.GREEN,
        totals_marker_color=colors.BLUE,
        connector_line={"color": colors.GREY, "width": 1},
    )
    ends = [0, *map(float, accumulate(amounts[:-1]))]
    if min(ends) < 0:  # a figure then stands left of its bar
        ends.append(min(ends) - 0.5 * (max(ends) - min(ends)))
    charts.fit_end_labels(figure := go.Figure(bars), ends, texts)
    return charts.label_rows(figure, [last, *(term.label for term in causes.values()), this], row_height=28)
