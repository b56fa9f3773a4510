"""A heat map of when each workload waits."""

from collections.abc import Sequence

import plotly.graph_objects as go

from app.dashboard import kit
from app.dashboard.kit import charts, colors
from app.dashboard.viewer import Viewer
from app.reports import costs
from models.core.filters import Filters
from models.reports.warm_hold import WaitingHour

_HOURS = range(24)


def show(viewer: Viewer, filters: Filters) -> None:
    definition = (
        "The share of a workload's measured cost that was warm hold, wrong pre-warms or inactive, "
        f"by hour of the day ({viewer.snapshot.settings.timezone}). The costliest come first."
    )
    with kit.card("When GPUs wait", definition):
        if rows := kit.cached(costs.warm_hold, viewer.snapshot, filters, "hour").rows:
            charts.draw(_heat_map(rows))
            kit.download_csv(rows, "waiting-by-hour")
        else:
            kit.nothing("No waiting was measured here. It takes telemetry, and a bill in steps of an hour.")


def _heat_map(rows: Sequence[WaitingHour]) -> go.Figure:
    cells = {(row["workload"], row["hour"]): row for row in rows}
    workloads = list(dict.fromkeys(row["workload"] for row in rows))
    grid = [[cells.get((workload, hour)) for hour in _HOURS] for workload in workloads]
    figure = go.Figure()
    figure.add_heatmap(
        z=[[cell["waiting_share"] if cell else None for cell in line] for line in grid],
        text=[[_hover(cell) if cell else "" for cell in line] for line in grid],
        zmin=0,
        zmax=1,
        xgap=1,
        ygap=2,
        hoverinfo="text",
        hoverongaps=False,
        colorscale=colors.WAITING_SCALE,
        colorbar={"tickformat": ".0%", "thickness": 10, "outlinewidth": 0, "tickvals": [0, 0.5, 1]},
    )
    figure.update_xaxes(tickformat="02d", ticksuffix=":00", tickangle=0, zeroline=False)
    return charts.label_rows(figure, workloads, row_height=28, margin=60)


def _hover(cell: WaitingHour) -> str:
    share, cost = kit.percent(cell["waiting_share"]), kit.money(cell["waiting_cost"])
    return f"{kit.chart_text(cell['workload'])}<br>From {cell['hour']:02}:00: {share} waiting, {cost} in all"
