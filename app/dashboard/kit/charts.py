"""Charts from a report's rows. Each function gives a figure, to add to if need be and then `draw`.

`by` names the column that tells the series apart. With "state" or "family", each has its own colour and
plain name. `kind` is how values read: money, unit_cost, percent, count or number.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import cycle
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from app.dashboard.kit import colors, formats
from app.dashboard.kit.notices import nothing
from app.dashboard.kit.text import chart_text
from app.exports.plain import Rows
from models.core.rows import grouped, sums_by
from models.core.states import FAMILIES, STATES
from models.reports.changes import Change, describe

Span = tuple[int, Any, Any, str]
"""A row, a start and an end as local times or as numbers, and what it says when pointed at."""
_DAY_MS = 86_400_000
_LABEL_WIDTH = 23  # characters, so that half of a phone's card is left for the bars
_FAINT = "rgba(128, 138, 150, 0.9)"
_SHAPES: dict[str, dict[str, Any]] = {
    "star": {"size": 14},
    "diamond": {"size": 14},
    "tick": {"symbol": "line-ns-open", "size": 20, "line_width": 2},
}


def draw(figure: go.Figure, key: str | None = None, height: int | None = None) -> None:
    if not figure.data:
        nothing()
        return
    _legend_above(figure)
    _set(
        figure.layout,
        height=height or figure.layout.height or 300,
        margin={"l": 4, "r": figure.layout.margin.r or 12, "t": 12, "b": 4},
        legend={"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top", "traceorder": "normal"},
        hoverlabel={"namelength": -1},
        dragmode=False,
    )
    for axis in (figure.layout.xaxis, figure.layout.yaxis):
        _set(axis, automargin=True, fixedrange=True)
    _show_cents(figure)
    st.plotly_chart(figure, key=key, config={"displayModeBar": False})


def daily_bars(
    rows: Rows, value: str = "cost", by: str | None = None, kind: str = "money", color: str = colors.BLUE
) -> go.Figure:
    """A stack for each `day`."""
    figure = go.Figure(layout={"barmode": "relative", "bargap": 0.15})
    for name, shade, part in _series(rows, by, color):
        values = [row[value] for row in part]
        figure.add_bar(
            x=[row["day"] for row in part],
            y=values,
            name=name,
            marker_color=shade,
            width=0.85 * _DAY_MS,
            **hover(values, kind),
        )
    return _over_days(figure, rows, kind, by)


def daily_lines(rows: Rows, value: str = "cost", by: str | None = None, kind: str = "money") -> go.Figure:
    """A line over `day`, broken where a day has no value."""
    figure = go.Figure()
    symbols = cycle(("circle", "square", "diamond", "triangle-up", "x"))
    for name, shade, part in _series(rows, by, colors.BLUE):
        known = {row["day"]: row[value] for row in part}
        span = [min(known) + timedelta(days=n) for n in range((max(known) - min(known)).days + 1)]
        values = [known.get(day) for day in span]
        figure.add_scatter(
            x=span,
            y=values,
            name=name,
            mode="lines+markers",
            line={"color": shade, "width": 2},
            marker={"size": 5, "symbol": next(symbols)},
            **hover(values, kind),
        )
    return _over_days(figure, rows, kind, by).update_yaxes(rangemode="tozero")


def ranked_bars(
    rows: Rows,
    label: str,
    value: str = "cost",
    by: str | None = None,
    kind: str = "money",
    color: str = colors.BLUE,
    top: int = 8,
) -> go.Figure:
    """A bar for each of the `top` largest labels, stacked if there is a `by`."""
    rows = [row for row in rows if row[value] is not None]
    totals = sums_by((row[label], float(row[value])) for row in rows)
    shown = sorted(totals, key=lambda name: -totals[name])[:top]
    figure = go.Figure(layout={"barmode": "relative", "bargap": 0.35, "showlegend": by is not None})
    for name, shade, part in _series([row for row in rows if row[label] in shown], by, color):
        values = [row[value] for row in part]
        places = [shown.index(row[label]) for row in part]
        figure.add_bar(y=places, x=values, orientation="h", name=name, marker_color=shade, **hover(values, kind))
    look = {"xanchor": "left", "xshift": 4, "showarrow": False}
    texts = [chart_text(formats.FORMATS[kind](totals[name])) for name in shown]
    figure.layout.annotations = [
        {"x": max(totals[name], 0), "y": place, "text": texts[place], **look} for place, name in enumerate(shown)
    ]
    fit_end_labels(figure, [totals[name] for name in shown], texts)
    if len(totals) > top:
        figure.layout.xaxis.title = {"text": f"The {top} largest of {len(totals):,}", "font_size": 12}
    margin = (70 if by else 30) + 24 * (len(totals) > top)
    return label_rows(figure, [_plain(label, name) for name in shown], margin=margin)


def fit_end_labels(figure: go.Figure, ends: Sequence[float], texts: Sequence[str]) -> None:
    """Hides the value axis, and keeps room for the figures beside the bars, however narrow the card is."""
    span = [min([0, *ends]), 1.02 * max([0, *ends]) or 1]
    _set(figure.layout.xaxis, showticklabels=False, showgrid=False, zeroline=False, range=span)
    figure.layout.margin.r = 12 + 7 * max(map(len, texts), default=0)


def add_row_bars(figure: go.Figure, values: Sequence[Any], name: str, color: str, **look: Any) -> None:
    """A bar on each of the rows that `label_rows` names."""
    figure.add_bar(y=list(range(len(values))), x=values, orientation="h", name=name, marker_color=color, **look)


def add_spans(figure: go.Figure, spans: Sequence[Span], name: str, color: str, **look: Any) -> None:
    """Bars on a time axis. The outline keeps a short one in sight."""
    if not spans:
        return
    rows, starts, ends, texts = zip(*spans, strict=True)
    lengths = [end - start for start, end in zip(starts, ends, strict=True)]
    if isinstance(lengths[0], timedelta):
        lengths, figure.layout.xaxis.type = [length / timedelta(milliseconds=1) for length in lengths], "date"
    look |= {"hovertext": [chart_text(text, 60) for text in texts], "hoverinfo": "text"}
    marker = {"color": color, "line": {"color": color, "width": 1.5}}
    figure.add_bar(y=rows, base=starts, x=lengths, orientation="h", width=0.6, name=name, marker=marker, **look)
    _set(figure.layout, barmode="overlay", xaxis={"showgrid": True})


def add_points(
    figure: go.Figure, x: Sequence[Any], y: Sequence[Any], name: str, color: str, shape: str = "circle", **look: Any
) -> None:
    """A `star` marks today, and a `tick` a limit."""
    marker = {"color": color, "symbol": shape, "size": 9} | _SHAPES.get(shape, {})
    figure.add_scatter(x=x, y=y, name=name, mode="markers", marker=marker, **look)


def add_intervals(figure: go.Figure, x: Sequence[tuple[Any, Any]], y: Sequence[tuple[Any, Any]]) -> None:
    """A faint band between each pair of ends."""
    xs, ys = ([end for ends in axis for end in (*ends, None)] for axis in (x, y))
    line = {"color": colors.BLUE, "width": 5}
    figure.add_scatter(x=xs, y=ys, mode="lines", line=line, opacity=0.45, hoverinfo="skip", showlegend=False)


def add_line(figure: go.Figure, x: Sequence[Any], y: Sequence[Any], name: str, color: str, dash: str = "solid") -> None:
    figure.add_scatter(x=x, y=y, name=name, mode="lines", line={"color": color, "dash": dash})


def label_rows(figure: go.Figure, names: Sequence[str], row_height: int = 34, margin: int = 30) -> go.Figure:
    """Names the rows 0, 1, 2… from the top, and makes the figure tall enough for none to be cut off."""
    ticks = [chart_text(name, _LABEL_WIDTH) for name in names]
    _set(
        figure.layout.yaxis,
        tickvals=list(range(len(ticks))),
        ticktext=ticks,
        range=[len(ticks) - 0.5, -0.5],
        showgrid=False,
        zeroline=False,
    )
    lines = max((tick.count("<br>") + 1 for tick in ticks), default=1)
    figure.layout.height = margin + max(len(ticks), 2) * max(row_height, 16 * lines + 4)
    return figure


def mark_changes(figure: go.Figure, changes: Sequence[Change], *, with_service: bool = False) -> go.Figure:
    for day, own in grouped(changes, lambda change: formats.local(change["time"]).date()).items():
        mark_day(figure, day, *(f"{one['service']}, " * with_service + describe(one) for one in own))
    return figure


def mark_day(figure: go.Figure, day: date, *texts: str) -> go.Figure:
    """A dotted line, which shows the texts when pointed at."""
    line, hover = {"color": _FAINT, "dash": "dot", "width": 1}, "<br>".join(chart_text(text, 60) for text in texts)
    figure.add_shape(type="line", x0=day, x1=day, y0=0, y1=1, yref="paper", line=line)
    return figure.add_annotation(x=day, y=1, yref="paper", text="◆", showarrow=False, hovertext=hover)


def value_axis(kind: str) -> dict[str, str]:
    """For `update_yaxes(**value_axis("money"))` on a figure of your own."""
    if kind == "percent":
        return {"tickformat": ".1~%"}
    return {
        "tickformat": ",~r",
        "tickprefix": formats.currency_symbol() if kind in ("money", "unit_cost") else "",
    }


def _legend_above(figure: go.Figure) -> None:
    """Of plain bars, as text that wraps. Plotly's own takes three lines in a card, and can slip over the bars."""
    if figure.layout.showlegend is False or not (figure.layout.showlegend or figure.data[1:]):
        return
    if all(trace.type == "bar" and trace.name and not trace.marker.pattern.shape for trace in figure.data):
        keys = (
            f'<span><i style="background: {trace.marker.color}"></i>{trace.name.replace("<br>", " ")}</span>'
            for trace in figure.data
        )
        st.html(f'<div class="key">{"".join(keys)}</div>')  # the names have been through `chart_text`
        _set(figure.layout, showlegend=False, height=figure.layout.height and figure.layout.height - 30)


def _show_cents(figure: go.Figure) -> None:
    """An axis of small amounts reads $1.50, not $1.5."""
    if figure.layout.yaxis.tickprefix and figure.layout.yaxis.type != "log":
        amounts = [abs(y) for trace in figure.data if trace.y is not None for y in trace.y if y]
        if 0.1 <= max(amounts, default=0) < 10:
            figure.update_yaxes(tickformat=",.2f")


def _series(rows: Rows, by: str | None, color: str) -> Iterator[tuple[str, str, list[Mapping[str, Any]]]]:
    parts = grouped(rows, lambda row: row[by] if by else "")
    fixed = {"state": colors.STATE_COLORS, "family": colors.FAMILY_COLORS}.get(by or "")
    palette = fixed or dict(zip(parts, cycle(colors.SERIES_COLORS if by else [color])))
    for name, shade in palette.items():
        if name in parts:
            yield chart_text(_plain(by, name), 36), shade, parts[name]


def _plain(column: str | None, name: Any) -> str:
    if column in ("state", "family"):
        return STATES[name].label if column == "state" else FAMILIES[name].label
    return "Unknown" if name is None else str(name)


def hover(values: list[Any], kind: str) -> dict[str, Any]:
    texts = [chart_text(formats.FORMATS[kind](value)) for value in values]
    return {"customdata": texts, "hovertemplate": "%{customdata}"}


def _over_days(figure: go.Figure, rows: Rows, kind: str, by: str | None) -> go.Figure:
    days = [row["day"] for row in rows]
    is_short = bool(days) and (max(days) - min(days)).days < 8
    dtick = _DAY_MS if is_short else None
    _set(figure.layout.xaxis, type="date", tickformat="%-d %b", hoverformat="%a %-d %b %Y", dtick=dtick)
    if days and (max(days) - min(days)).days < 3:  # or one day's bar would fill the chart
        figure.update_xaxes(range=[min(days) - timedelta(days=2), max(days) + timedelta(days=2)])
    _set(figure.layout, yaxis=value_axis(kind), hovermode="x unified", showlegend=by is not None)
    return figure


def _set(part: Any, **values: Any) -> None:
    """As Plotly's `update`, whose bookkeeping for notebooks takes much of a page's time."""
    for name, value in values.items():
        if isinstance(value, dict):
            _set(part[name], **value)
        else:
            part[name] = value
