"""Rows as CSV and JSON."""

import csv
import io
import json
import math
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

Rows = Sequence[Mapping[str, Any]]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\n")


def as_csv(rows: Rows, columns: Sequence[str] = ()) -> str:
    """`columns` picks and orders the columns, and gives an empty result its header."""
    columns = columns or (list(rows[0]) if rows else [])
    text = io.StringIO()
    if columns:
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(map(_csv_cell, columns))
        writer.writerows([_csv_cell(row[column]) for column in columns] for row in rows)
    return text.getvalue()


def as_json(rows: Rows) -> str:
    return json.dumps(_json_value(list(rows)), indent=2, ensure_ascii=False) + "\n"


def iso(moment: date) -> str:
    """ISO 8601. A time without a zone is in UTC."""
    if isinstance(moment, datetime) and moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC)
    return moment.isoformat().replace("+00:00", "Z")


def _is_unknown(value: object) -> bool:
    return value is None or (isinstance(value, float) and not math.isfinite(value))


def _json_value(value: object) -> object:
    if isinstance(value, str | int | float | None):
        return None if _is_unknown(value) else value
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, Mapping):
        return {str(_json_value(key)): _json_value(one) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return [_json_value(one) for one in value]
    return iso(value) if isinstance(value, date) else str(value)


def _csv_cell(value: object) -> str:
    if _is_unknown(value):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float | Decimal | int):
        return format(Decimal(str(value)), "f")
    if isinstance(value, date):
        return iso(value)
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    text = text.replace("\r\n", "\n").replace("\r", "\n")  # older Pythons leave a lone return unquoted
    # The apostrophe stops a spreadsheet from running someone's name as a formula.
    return f"'{text}" if text.startswith(_FORMULA_STARTS) or text.lstrip().startswith("=") else text
