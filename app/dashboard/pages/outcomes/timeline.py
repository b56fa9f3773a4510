"""One task's steps on a time axis."""

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, charts, colors
from app.dashboard.pages.outcomes.step_card import COST, HELD
from models.reports.steps import TimelineStep, totals

_MAX_NAMES, _MAX_BARS = 25, 2000
_COLUMNS = (
    "step",
    Column("offset_seconds", "Starts at, s", "number"),
    Column("seconds", "Seconds", "number"),
    Column("has_failed", "Failed", "flag"),
    COST,
    HELD,
    Column("gpu_seconds", "GPU-s used", "number"),
    Column("held_gpu_seconds", "GPU-s held", "number"),
    Column("trace_id", "Trace"),
)
_LOOKS = {
    "Calls a model": colors.BLUE,
    "Keeps GPUs waiting": colors.ORANGE,
    "Failed": colors.RED,
    "Other": colors.GREY,
}


def show(rows: list[TimelineStep]) -> None:
    total = totals(rows)
    kept = total["kept_gpu_seconds"]
    used = f"{_short(total['used_gpu_seconds'])} of {_short(kept)}" if kept else total["used_gpu_seconds"]
    seconds = total["seconds"]
    kit.headline(
        kit.Figure("Duration", None if seconds is None else f"{_short(seconds)} s", "First step to last."),
        kit.Figure("GPU-seconds used", used, "Of those that it used or held." if kept else "By its calls.", "number"),
        kit.Figure("Cost", total["cost"], COST.help, "unit_cost"),
        kit.Figure("Held", total["held_cost"], "Its session's GPUs, kept waiting meanwhile.", "unit_cost"),
    )
    first = rows[0]
    began = kit.formats.local(first["start"])
    about = f"{first['service']}, from {began:%H:%M:%S} on {kit.formats.day(began)}."
    with kit.card(f"Timeline of {first['task_id'] or first['trace_id']}"):
        st.caption(kit.escape(about))
        names = list(dict.fromkeys(row["step"] for row in rows))[:_MAX_NAMES]
        drawn = [row for row in rows[:_MAX_BARS] if row["step"] in names]
        charts.draw(_chart(drawn, names))
        if len(drawn) < len(rows):
            st.caption(f"The chart has {len(drawn):,} of the {len(rows):,} steps.")
        kit.table(rows, _COLUMNS, download="timeline")


def _chart(rows: list[TimelineStep], names: list[str]) -> go.Figure:
    figure = go.Figure(layout={"showlegend": True})
    for look, color in _LOOKS.items():
        spans = [
            (names.index(row["step"]), (start := row["offset_seconds"]), start + (row["seconds"] or 0), _about(row))
            for row in rows
            if _look(row) == look
        ]
        charts.add_spans(figure, spans, look, color)
    return charts.label_rows(figure.update_xaxes(ticksuffix=" s"), names, margin=80)


def _short(value: float | None) -> str:
    text = kit.number(value)
    return text.rstrip("0").rstrip(".") if "." in text else text


def _look(row: TimelineStep) -> str:
    if row["has_failed"]:
        return "Failed"
    return "Calls a model" if row["calls"] else "Keeps GPUs waiting" if row["held_cost"] else "Other"


def _about(row: TimelineStep) -> str:
    return f"{kit.number(row['seconds'])} s, cost {kit.unit_cost(row['cost'])}, held {kit.unit_cost(row['held_cost'])}"
