"""The Outcomes page's own charts."""

from collections.abc import Sequence
from typing import Literal

import plotly.graph_objects as go

from app.dashboard.kit import charts, colors
from models.reports.outcomes import Outcome
from models.reports.outcomes.spend import SpendByResult

_RESULTS: dict[Literal["verified_cost", "late_cost", "failed_cost", "ungraded_cost"], tuple[str, str]] = {
    "verified_cost": ("Verified", colors.BLUE),
    "late_cost": ("Late", colors.ORANGE),
    "failed_cost": ("Failed", colors.RED),
    "ungraded_cost": ("Not graded", colors.GREY),
}
_Rate = Literal["pass_rate", "min_pass_rate", "on_time_rate", "min_on_time_rate"]
_RATES: dict[str, tuple[_Rate, _Rate, str, float]] = {
    "Pass rate": ("pass_rate", "min_pass_rate", colors.BLUE, -0.16),
    "On time": ("on_time_rate", "min_on_time_rate", colors.ORANGE, 0.16),
}
MAX_SERVICES = 8


def daily_figure(days: Sequence[Outcome]) -> go.Figure:
    """One service's cost per verified outcome, with each day's interval."""
    figure = charts.daily_lines(days, "cost_per_verified", kind="unit_cost")
    known = [day for day in days if day["cost_per_verified"] is not None]
    highest = max(day["cost_per_verified"] or 0 for day in known)
    ends = [(day["cost_per_verified_low"], day["cost_per_verified_high"]) for day in known]
    charts.add_intervals(figure, [(day["day"], day["day"]) for day in known], ends)
    # A day with few tasks has an interval that would flatten the line.
    top = min(max(day["cost_per_verified_high"] or 0 for day in known), 1.5 * highest)
    return figure.update_yaxes(range=[0, 1.1 * top])


def quality(services: Sequence[Outcome]) -> go.Figure:
    figure = go.Figure()
    places, hover = range(len(services)), {"hovertemplate": "%{x:.2%}"}
    ends = [(row["pass_rate_low"], row["pass_rate_high"]) for row in services]
    charts.add_intervals(figure, ends, [(place + _RATES["Pass rate"][3],) * 2 for place in places])
    for name, (rate, _, color, offset) in _RATES.items():
        charts.add_points(figure, [row[rate] for row in services], [at + offset for at in places], name, color, **hover)
    floors = [row[floor] for _, floor, _, _ in _RATES.values() for row in services]
    beside = [place + offset for *_, offset in _RATES.values() for place in places]
    charts.add_points(figure, floors, beside, "Required", colors.RED, "tick", **hover)
    return _label(figure, services).update_xaxes(**charts.value_axis("percent"), showgrid=True)


def spend(services: Sequence[SpendByResult]) -> go.Figure:
    figure = go.Figure(layout={"barmode": "relative", "bargap": 0.4})
    for column, (name, color) in _RESULTS.items():
        amounts = [row[column] for row in services]
        charts.add_row_bars(figure, amounts, name, color, **charts.hover(amounts, "money"))
    return _label(figure, services).update_xaxes(**charts.value_axis("money"), showgrid=True)


def _label(figure: go.Figure, services: Sequence[Outcome | SpendByResult]) -> go.Figure:
    return charts.label_rows(figure, [row["service"] for row in services], row_height=48, margin=90)
