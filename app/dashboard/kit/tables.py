"""Rows under plain column names, with a download."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

import pandas as pd
import streamlit as st

from app.dashboard.kit import formats, links
from app.dashboard.kit.notices import nothing
from app.dashboard.kit.remedies import for_page
from app.dashboard.kit.text import escape, prose
from app.exports.plain import Rows, as_csv
from models.core.states import FAMILIES, STATES

MAX_ROWS = 500
_NUMBERS = formats.FORMATS.keys()
_WRAPS, _LONG = 20, 64
# Streamlit writes a formatted table cell by cell, and each write would copy a whole Arrow column.
pd.set_option("mode.string_storage", "python")


@dataclass(frozen=True)
class Column:
    key: str
    label: str
    kind: Literal[
        "text", "money", "unit_cost", "percent", "count", "number", "exact", "day", "time", "flag", "state", "family",
        "team", "service", "workload", "task", "message",
    ] = "text"  # fmt: skip
    """A team, service, workload or task leads to its page. A message is our own text, and is reworded for a page."""
    help: str = ""
    optional: bool = False
    """It is left out unless some row has a value."""


Columns = Sequence[Column | str]
"""A key alone stands for its column in `_SHARED`, or else for one labelled with it, as text or by `_KINDS`."""
_SHARED = {
    "gpu_model": Column("gpu_model", "GPU model"),
    "gpu_hours": Column("gpu_hours", "GPU-hours", "number"),
    "load_id": Column("load_id", "Load", "count"),
    "loaded_at": Column("loaded_at", "Loaded", "time"),
    "loaded_by": Column("loaded_by", "By"),
    "start": Column("start", "Started", "time"),
    "starts": Column("starts", "From", "day"),
    "ends": Column("ends", "Until", "day"),
}
_KINDS: dict[str, Any] = {
    **{key: key for key in ("team", "service", "workload", "state", "family")},
    **dict.fromkeys(("cost", "amount", "change", "total"), "money"),
    **dict.fromkeys(("share", "pass_rate"), "percent"),
    **dict.fromkeys(("verified", "days"), "count"),
}


@dataclass(frozen=True)
class Badge:
    """A cell of a short table that gives a verdict, in words as well as colour."""

    text: str
    color: Literal["blue", "orange", "red", "gray"] = "gray"


def table(rows: Rows, wanted: Columns, *, download: str | None = None, max_rows: int = 12) -> None:
    """Scrolls if it has well over `max_rows`. `download` names a CSV file of the rows, as the commands print them."""
    if not rows:
        nothing()
        return
    columns, zeros = _shown(rows, wanted)
    cells = {column.key: [_cell(column, row[column.key]) for row in rows[:MAX_ROWS]] for column in columns}
    # Streamlit wraps a cell only in a tall row.
    row_height = 62 if any(_is_long(column, cells[column.key]) for column in columns) else 32
    max_rows = max_rows if row_height == 32 else max(4, max_rows * 2 // 3)
    frame = pd.DataFrame({column.label: _series(column, cells[column.key]) for column in columns})
    writers: dict[Any, Any] = {
        column.label: formats.for_column(column.kind, cells[column.key])
        for column in columns
        if column.kind in _NUMBERS
    }
    key = f"{download} {hash(str(cells))}"
    st.dataframe(
        frame.style.format(writers, na_rep=formats.UNKNOWN),
        column_config={column.label: _config(column, cells[column.key], key) for column in columns},
        hide_index=True,
        placeholder=formats.UNKNOWN,
        row_height=row_height,
        height="content" if len(rows) <= 1.5 * max_rows else row_height * max_rows + 50,
    )
    for column in columns:
        if column.kind in links.OWN_PAGES:
            links.follow(column.kind, f"{column.key} {key}", cells[column.key])
    note_zeros(zeros)
    if len(rows) > MAX_ROWS:
        st.caption(f"The first {MAX_ROWS} of {len(rows):,} rows.{' The download has them all.' if download else ''}")
    if download:
        download_csv(rows, download)


def short_table(rows: Rows, wanted: Columns) -> None:
    """A few rows to read rather than to sort. Long text wraps."""
    columns, zeros = _shown(rows, wanted)
    cells = [_markdown_cells(column, [row[column.key] for row in rows]) for column in columns]
    lines = [
        [escape(column.label) for column in columns],
        [_alignment(column, rows) for column in columns],
        *zip(*cells, strict=True),
    ]
    st.markdown("\n".join(f"| {' | '.join(line)} |" for line in lines))
    note_zeros(zeros)


def note_zeros(labels: Sequence[str]) -> None:
    """So that a column that is left out is not taken for one that is unknown."""
    if labels:
        st.caption(escape(f"Zero in every row: {', '.join(labels)}."))


def download(label: str, content: Callable[[], str | bytes], name: str, media_type: str, **look: Any) -> None:
    """The content is made on the click, and the page does not run again."""
    st.download_button(escape(label), content, name, media_type, on_click="ignore", icon=":material/download:", **look)


def download_csv(rows: Rows | Callable[[], Rows], name: str, label: str = "Download CSV") -> None:
    file, look = f"{name.removesuffix('.csv')}.csv", {"key": f"download {name}", "type": "tertiary"}
    download(label, lambda: as_csv(rows() if callable(rows) else rows), file, "text/csv", **look)


def _shown(rows: Rows, wanted: Columns) -> tuple[Sequence[Column], list[str]]:
    """The columns to show, and the labels of those that hold only zeros. A table keeps some figure."""
    declared = (_column(one) if isinstance(one, str) else one for one in wanted)
    columns = [one for one in declared if not one.optional or any(row.get(one.key) for row in rows)]
    figures = [column for column in columns if column.kind in _NUMBERS]
    zeros = [column for column in figures if all(row[column.key] == 0 for row in rows)]
    if zeros == figures:
        return columns, []
    return [column for column in columns if column not in zeros], [column.label for column in zeros]


def _column(key: str) -> Column:
    return _SHARED.get(key) or Column(key, key.replace("_", " ").capitalize(), _KINDS.get(key, "text"))


def _alignment(column: Column, rows: Rows) -> str:
    """The stylesheet wraps the columns that are aligned left by name, and no others."""
    if column.kind in _NUMBERS:
        return "--:"
    texts = (value.text if isinstance(value := row[column.key], Badge) else str(value) for row in rows)
    return ":--" if any(len(text) > _WRAPS for text in texts) else "---"


def _markdown_cells(column: Column, values: list[Any]) -> list[str]:
    if column.kind not in _NUMBERS:
        return [_markdown_text(column, value) for value in values]
    write = formats.for_column(column.kind, [value for value in values if not isinstance(value, str)])
    return [escape(value if isinstance(value, str) else write(value)) for value in values]


def _markdown_text(column: Column, value: Any) -> str:
    if value is None or (value == "" and column.kind in links.OWN_PAGES):
        return formats.UNKNOWN
    if isinstance(value, Badge):
        return f":{value.color}-badge[{escape(value.text)}]"
    if column.kind in links.OWN_PAGES:
        return links.in_text(column.kind, value)
    if column.kind == "time":
        moment = formats.local(value)
        return escape(f"{formats.day(moment)}, {moment:%H:%M}")
    if column.kind == "day":
        return formats.day(value)
    text = " ".join(str(_cell(column, value)).split())
    # A bar would end the cell, even inside code.
    return prose(text) if column.kind == "message" and "|" not in text else escape(text)


def _is_long(column: Column, cells: list[Any]) -> bool:
    return column.kind in ("text", "message") and any(len(cell or "") > _LONG for cell in cells)


def _series(column: Column, cells: list[Any]) -> "pd.Series[Any]":
    return pd.Series(cells, dtype=float if column.kind in _NUMBERS else None)


def _cell(column: Column, value: Any) -> Any:
    if value is None:
        return None
    match column.kind:
        case "state":
            return STATES[value].label
        case "family":
            return FAMILIES[value].label
        case "flag":
            return "Yes" if value else "No"
        case "time":
            return formats.local(value)
        case "message":
            return for_page(value)
        case "text":
            return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return float(value) if isinstance(value, Decimal) else value


def _config(column: Column, cells: list[Any], key: str) -> Any:
    explanation = prose(column.help) or None
    if column.kind in links.OWN_PAGES:
        return links.button_column(column.kind, column.label, f"{column.key} {key}", cells, help=explanation)
    if column.kind in _NUMBERS:
        return st.column_config.NumberColumn(help=explanation)
    if column.kind == "day":
        return st.column_config.DateColumn(help=explanation, format="D MMM YYYY")
    if column.kind == "time":
        return st.column_config.DatetimeColumn(help=explanation, format="D MMM YYYY, HH:mm")
    return st.column_config.TextColumn(help=explanation, width=340 if _is_long(column, cells) else None)
