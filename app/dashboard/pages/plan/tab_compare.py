"""One service before and after a change, or two side by side."""

from datetime import UTC
from typing import cast

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, Figure, charts, colors
from app.dashboard.pages.plan import change_log, planner_notes
from app.dashboard.viewer import current
from app.reports import sizing
from app.reports.parameters import Basis
from models.core.filters import Filters
from models.planning import compare
from models.planning.compare.verdict import Comparison, JudgedSide
from models.reports.outcomes import bases_on_offer, outcomes

ACROSS, BETWEEN = "Across a change", "Two services"
snapshot = current().snapshot
with_outcomes = sorted(row["service"] for row in kit.cached(outcomes, snapshot) if row["tasks"])
log = [
    change
    for change in kit.cached(sizing.changes, snapshot, Filters()).rows[::-1]
    if change["service"] in with_outcomes
]
# A change brings its own days, so the period applies only to two services.
is_across = log and kit.url.chosen("compare", [BETWEEN]) is None
hidden = kit.ALL_FILTERS if is_across else ["cluster", "team", "service"]
viewer, filters = kit.page("Which buys a verified outcome for less?", hide=hidden, needs_all_prices=True)


def chosen(services: list[str]) -> Comparison | None:
    with st.container(horizontal=True):
        modes = [ACROSS, BETWEEN] if log else [BETWEEN]
        mode = kit.url.choose("Compare", "compare", modes, width=180)
        bases = {name: term.label for name, term in kit.cached(bases_on_offer, snapshot, filters).items()}
        basis = cast(Basis, kit.url.choose("Cost", "basis", bases, width=160))
        if mode == ACROSS:
            logged = {change_log.link_value(one["time"], one["service"]): one for one in log}
            names = {key: change_log.title(one) for key, one in logged.items()}
            change = logged[kit.url.choose("Change", "logged", names, width=480)]
            days = kit.url.enter_whole("Days each side", "span", compare.DAYS, 1, 90, width=140)
            made_at = change["time"].replace(tzinfo=UTC)
            return kit.cached(sizing.compare, snapshot, Filters(), change["service"], None, made_at, days, basis).full
        first = kit.url.choose("First", "first", services)
        second = kit.url.choose("Second", "second", services, services[:2][-1])
    if first == second:
        st.info("Choose two different services, or log a change to compare one across it.")
        return None
    return kit.cached(sizing.compare, snapshot, filters, first, second, basis=basis).full


def intervals(result: Comparison) -> go.Figure:
    figure, rows = go.Figure(layout={"showlegend": False}), result.rows
    costs = [row["cost_per_1000_verified"] for row in rows]
    charts.add_intervals(
        figure, [(row["cost_per_1000_low"], row["cost_per_1000_high"]) for row in rows], [(0, 0), (1, 1)]
    )
    charts.add_row_bars(figure, costs, "", colors.SKY, width=0.4, **charts.hover(costs, "money"))
    figure.update_xaxes(showgrid=True, **charts.value_axis("money"))
    return charts.label_rows(figure, [row["name"] for row in rows], row_height=135)


def cost_figure(row: JudgedSide) -> Figure:
    places = kit.formats.places_for(row["cost_per_1000_verified"], 4)
    span = " to ".join(kit.money(end, places) for end in (row["cost_per_1000_low"], row["cost_per_1000_high"]))
    return Figure(
        row["name"],
        row["cost_per_1000_verified"],
        row["why"] or f"Per 1,000 verified; 95% interval {span}.",
        "unit_cost",
        missing="No figure",
    )


def saving(result: Comparison) -> list[Figure]:
    """Only of two services, of which one wins."""
    old, new = sorted(result.rows, key=lambda row: row["wins"])
    if is_across or not new["wins"]:
        return []
    amount = compare.monthly_saving_of_move(snapshot, filters, old, new)
    meaning = f"Estimated, if {old['name']}'s tasks moved to {new['name']}."
    return [Figure("Saving a month", amount, meaning)] if amount and amount > 0 else []


def show(result: Comparison) -> None:
    kit.headline(
        *(cost_figure(row) for row in result.rows),
        Figure(
            "Each extra verified outcome",
            result.price_per_extra_verified,
            "What the more expensive side pays for each, if it clearly verifies more.",
            "unit_cost",
            missing="No clear gain",
        ),
        *saving(result),
    )
    planner_notes.answer(result.verdict)
    planner_notes.doubts(result.warnings)
    with kit.side_by_side():
        with kit.card("Cost per 1,000 verified", "With its 95% interval."):
            charts.draw(intervals(result))
        with kit.card("Day by day", "Cost per 1,000 verified. A ◆ marks a logged change."):
            days = charts.daily_lines(result.days, "cost_per_1000_verified", "name", "unit_cost")
            charts.draw(charts.mark_changes(days, result.changes))
    with kit.card("Side by side", "All measured. Review cost is not part of the bill."):
        kit.table(
            result.rows,
            [
                Column("name", "Side", "text" if is_across else "service"),
                Column("first_day", "From", "day"),
                Column("last_day", "To", "day"),
                "cost",
                "verified",
                "pass_rate",
                Column("on_time_rate", "Deadlines met", "percent"),
                Column("mean_latency_ms", "Mean latency, ms", "count"),
                Column("review_cost", "Review cost", "money"),
                Column("meets_requirement", "Meets requirement", "flag"),
            ],
            download="comparison",
        )


if not with_outcomes:
    kit.not_measured("Outcomes", "outcomes")
elif comparison := chosen(with_outcomes):
    show(comparison)
change_log.show(viewer, with_outcomes)
planner_notes.assumptions(compare.ASSUMPTIONS)
