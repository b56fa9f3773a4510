"""Each source's freshness and gaps on a time line. For admins."""

from collections.abc import Sequence
from datetime import datetime

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import charts, colors, formats
from app.dashboard.viewer import Viewer
from ingest.pull.status import failures, source_names, with_status
from models.core.errors import Message
from models.reports.sources import Lane, source_lanes

_BADGES = {
    "current": kit.Badge("Up to date", "blue"),
    "behind": kit.Badge("Behind", "orange"),
    "failed": kit.Badge("Failed", "red"),
    "empty": kit.Badge("No dated rows"),
    "new": kit.Badge("Never pulled"),
    "files": kit.Badge("From files"),
}
_COLUMNS = (
    "input",
    "source",
    "status",
    kit.Column("last_at", "Data until", "time"),
    kit.Column("loaded_at", "Last loaded", "time"),
    kit.Column("last_pull", "Last pull", "time", optional=True),
    kit.Column("next_pull", "Next pull", "time", optional=True),
    kit.Column("gap_hours", "Hours in gaps", "number"),
)


def show(viewer: Viewer) -> None:
    settings, lanes = viewer.snapshot.settings, kit.cached(source_lanes, viewer.snapshot)
    definition = f"The time that each input covers, and its gaps. Times are in {settings.timezone}."
    with kit.card("Sources", definition), kit.refusals():
        for name, error in failures(viewer.home, settings).items():
            st.warning(kit.prose(Message(f"The last pull of {name} failed.", error)), icon=":material/sync_problem:")
        if lanes:
            charts.draw(_time_line(lanes), key="sources time line")
        if rows := with_status(lanes, viewer.home, settings):
            cells = [
                {**row, "status": _BADGES[row["status"]], "input": row["kind"] and _title(row["kind"], row["lane"])}
                for row in rows
            ]
            kit.short_table(cells, _COLUMNS)
        kit.link("settings", "Test, pull or change the sources" if source_names(settings) else "Connect a source")


def _title(kind: str, lane: str | None, with_source: bool = False) -> str:
    if kind == "allocations":
        return f"Bill of {lane}"
    name = "Nodes" if kind == "assets" else kind.replace("_", " ").capitalize()
    return f"{name} from {lane}" if with_source else name


def _time_line(lanes: Sequence[Lane]) -> go.Figure:
    figure = go.Figure(layout={"showlegend": True})
    spans = [_span(place, *span) for place, lane in enumerate(lanes) for span in lane["spans"]]
    gaps = [_span(place, *gap) for place, lane in enumerate(lanes) for gap in lane["gaps"]]
    charts.add_spans(figure, spans, "Has data", colors.BLUE)
    charts.add_spans(figure, gaps, "Gap", colors.ORANGE)
    names = [_title(lane["kind"], lane["lane"], with_source=True) for lane in lanes]
    return charts.label_rows(figure, names, row_height=26, margin=80)


def _span(place: int, start: datetime, end: datetime) -> charts.Span:
    start, end = formats.local(start), formats.local(end)
    return place, start, end, f"{start:%d %b %Y %H:%M} to {end:%d %b %Y %H:%M}"
