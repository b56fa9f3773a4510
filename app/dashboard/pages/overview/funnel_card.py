"""The money followed from billed, to allocated, to busy, to verified."""

from typing import Literal

import plotly.graph_objects as go

from app.dashboard import kit
from app.dashboard.kit import charts, colors
from app.dashboard.viewer import Viewer
from app.reports import costs
from models.core.filters import Filters
from models.reports.outcomes.funnel import Step, funnel
from models.reports.serving.load import describe


def show(viewer: Viewer, filters: Filters) -> None:
    steps = kit.cached(funnel, viewer.snapshot, filters)
    with kit.card("From billed to verified", "How much of the bill was reserved by pods, kept them busy, and passed."):
        charts.draw(_chart(steps), height=270)
        saturation = describe(kit.cached(costs.serving, viewer.snapshot, filters).full)
        kit.notes(saturation, f"{steps[-1]['label']}: {steps[-1]['definition']}")


def _chart(steps: list[Step]) -> go.Figure:
    figure = go.Figure(layout={"barmode": "stack", "bargap": 0.3})
    hatched = {"shape": "/", "size": 6, "fillmode": "replace", "fgcolor": colors.GREY, "bgcolor": "rgba(0, 0, 0, 0)"}
    parts: tuple[tuple[Literal["cost", "unknown", "lost"], str, str, object], ...] = (
        ("cost", "Came this far", colors.BLUE, None),
        ("unknown", "Cannot tell", colors.GREY, hatched),
        ("lost", "Did not", "rgba(128, 138, 150, 0.16)", None),
    )
    for column, name, color, pattern in parts:
        amounts = [step[column] for step in steps]
        if any(amounts):
            hover = [
                kit.chart_text(f"{name}: {kit.money(step[column])}") + "<br>" + kit.chart_text(step["definition"], 50)
                for step in steps
            ]
            charts.add_row_bars(figure, amounts, name, color, marker_pattern=pattern, hovertext=hover, hoverinfo="text")
    places = list(range(len(steps)))
    figure.update_yaxes(tickvals=places, ticktext=[*map(_caption, steps)], autorange="reversed", ticklabelstandoff=8)
    return figure.update_xaxes(visible=False).update_yaxes(showgrid=False, zeroline=False)


def _caption(step: Step) -> str:
    amount = "not measured" if step["cost"] is None else f"{kit.money(step['cost'])} · {kit.percent(step['share'])}"
    return f"<b>{step['label']}</b><br>{amount}"
