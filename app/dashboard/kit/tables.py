"""Rows under plain column names, with a download."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

import pandas as pd
import streamlit as st

from app.dashboard.kit import formats
from app.dashboard.kit.notices import nothing
from app.dashboard.kit.text import escape, prose
from app.exports.plain import Rows, as_csv
from models.states import FAMILIES, STATES

_NUMBERS = ("money", "unit_cost", "percent", "count", "number")


@dataclass(frozen=True)
class Column:
    key: str
    label: str
    kind: Literal[
        "text", "money", "unit_cost", "percent", "count", "number", "day", "time", "flag", "state", "family"
    ] = "text"
    help: str = ""


@dataclass(frozen=True)
class Badge:
    """A cell of a short table that gives a verdict, in words as well as colour."""

    text: str
    color: Literal["blue", "orange", "red", "gray"] = "gray"


def table(rows: Rows, columns: Sequence[Column], *, download: str | None = None, max_rows: int = 12) -> None:
    """Scrolls beyond `max_rows`. `download` names a CSV file of the rows, as the commands print them."""
    if not rows:
        nothing()
        return
    cells = {column.key: [_cell(column, row[column.key]) for row in rows] for column in columns}
    st.dataframe(
        pd.DataFrame({column.label: _series(column, cells[column.key]) for column in columns}),
        column_config={column.label: _config(column, cells[column.key]) for column in columns},
        hide_index=True,
        placeholder=formats.UNKNOWN,
        row_height=32,
        height="content" if len(rows) <= max_rows else 32 * (max_rows + 1) + 18,
    )
    if download:
        download_csv(rows, download)


def short_table(rows: Rows, columns: Sequence[Column]) -> None:
    """A few rows to read rather than to sort. Long text wraps."""
    lines = [
        [escape(column.label) for column in columns],
        ["--:" if column.kind in _NUMBERS else ":--" for column in columns],
        *([_markdown_cell(column, row[column.key]) for column in columns] for row in rows),
    ]
    st.markdown("\n".join(f"| {' | '.join(cells)} |" for cells in lines))


def download_csv(rows: Rows, name: str, label: str = "Download CSV") -> None:
    st.download_button(
        label,
        lambda: as_csv(rows),
        f"{name.removesuffix('.csv')}.csv",
        "text/csv",
        key=f"download {name}",
        on_click="ignore",
        icon=":material/download:",
        type="tertiary",
    )


def _markdown_cell(column: Column, value: Any) -> str:
    if value is None:
        return formats.UNKNOWN
    if isinstance(value, Badge):
        return f":{value.color}-badge[{escape(value.text)}]"
    if column.kind == "percent":
        return escape(formats.percent(value, 1))
    if column.kind == "money" and abs(value) >= 0.01:
        return escape(formats.money(value, 2))
    if column.kind in _NUMBERS:
        return escape(formats.FORMATS[column.kind](value))
    if column.kind == "time":
        moment = formats.local(value)
        return escape(f"{formats.day(moment)}, {moment:%H:%M}")
    if column.kind == "day":
        return formats.day(value)
    text = " ".join(str(_cell(column, value)).split())
    return escape(text) if "|" in text else prose(text)  # a bar would end the cell, even inside code


def _series(column: Column, cells: list[Any]) -> "pd.Series[Any]":
    return pd.Series(cells, dtype=float if column.kind in _NUMBERS else None)


def _cell(column: Column, value: Any) -> object:
    if value is None:
        return None
    match column.kind:
        case "percent":
            return float(value) * 100
        case "state":
            return STATES[value].label
        case "family":
            return FAMILIES[value].label
        case "flag":
            return "Yes" if value else "No"
        case "time":
            return formats.local(value)
        case "text":
            return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return float(value) if isinstance(value, Decimal) else value


def _config(column: Column, cells: list[Any]) -> Any:
    explanation = prose(column.help) or None
    if column.kind in _NUMBERS:
        return st.column_config.NumberColumn(
            help=explanation, format=_pattern(column.kind, cells), alignment="right"
        )
    if column.kind == "day":
        return st.column_config.DateColumn(help=explanation, format="D MMM YYYY")
    if column.kind == "time":
        return st.column_config.DatetimeColumn(help=explanation, format="D MMM YYYY, HH:mm")
    return st.column_config.TextColumn(help=explanation)


def _pattern(kind: str, cells: list[Any]) -> str:
    """One number of places for the column, so that its digits line up."""
    sizes = [abs(cell) for cell in cells if cell] or [1]
    match kind:
        case "percent":
            return "%.1f%%"
        case "count":
            return "%,.0f"
        case "number":
            return f"%,.{1 if max(sizes) >= 10 else formats.places_for(max(sizes))}f"
        case "unit_cost":
            return f"{formats.currency_symbol()}%,.{formats.places_for(min(sizes))}f"
    return f"{formats.currency_symbol()}%,.{2 if max(sizes) >= 0.1 else formats.places_for(max(sizes))}f"
