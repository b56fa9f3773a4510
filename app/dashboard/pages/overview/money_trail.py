"""The money followed from billed, to allocated, to busy, to verified."""

from typing import Literal

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import charts, colors
from app.dashboard.viewer import Viewer
from models.core.filters import Filters
from models.reports.outcomes.funnel import Step, funnel


def show(viewer: Viewer, filters: Filters) -> None:
    steps = kit.cached(funnel, viewer.snapshot, filters)
    with kit.card("From billed to verified", "How much of the bill was reserved by pods, kept them busy, and passed."):
        charts.draw(_chart(steps), height=270)
        st.caption(kit.prose(f"{steps[-1]['label']}: {steps[-1]['definition']}"))


def _chart(steps: list[Step]) -> go.Figure:
    figure = go.Figure(layout={"barmode": "stack", "bargap": 0.3})
    labels = [step["label"] for step in steps]
    parts: tuple[tuple[Literal["cost", "unknown", "lost"], str, object], ...] = (
        ("cost", "Came this far", {"color": colors.BLUE}),
        (
            "unknown",
            "Cannot tell",
            {
                "color": colors.GREY,
                "pattern": {
                    "shape": "/",
                    "size": 6,
                    "fillmode": "replace",
                    "fgcolor": colors.GREY,
                    "bgcolor": "rgba(0, 0, 0, 0)",
                },
            },
        ),
        ("lost", "Did not", {"color": "rgba(128, 138, 150, 0.16)"}),
    )
    for column, name, marker in parts:
        amounts = [step[column] for step in steps]
        if any(amounts):
            hover = [
                kit.chart_text(f"{name}: {kit.money(step[column])}") + "<br>" + kit.chart_text(step["definition"], 50)
                for step in steps
            ]
            figure.add_bar(
                y=labels,
                x=amounts,
                orientation="h",
                name=name,
                marker=marker,
                hovertext=hover,
                hoverinfo="text",
            )
    figure.update_yaxes(tickvals=labels, ticktext=list(map(_caption, steps)), autorange="reversed", ticklabelstandoff=8)
    return figure.update_xaxes(visible=False)


def _caption(step: Step) -> str:
    amount = "not measured" if step["cost"] is None else f"{kit.money(step['cost'])} · {kit.percent(step['share'])}"
    return f"<b>{step['label']}</b><br>{amount}"
