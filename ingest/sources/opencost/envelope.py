"""Streams the rows out of an OpenCost response, and reads the values in them."""

import math
import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import ijson

from models.core.days import naive_utc
from models.core.errors import Refused

Entry = dict[str, Any]
_NOT_FINITE = re.compile(rb'": ?(?:NaN|-?Infinity)(?=[,}\s])')


class Unreadable(Refused):
    """Keeps the cause apart from the fix, which is for a saved file and not for a pull."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(f"{cause}. {fix}.")
        self.cause = cause


def entries(content: bytes | Path, name: str, route: str) -> Iterator[tuple[str, Entry]]:
    """Each row with its key. The response is streamed, since parsed JSON takes several times its size in memory."""
    with content.open("rb") if isinstance(content, Path) else BytesIO(content) as file:
        if not (start := file.read(1000).decode(errors="replace").strip()):
            raise Unreadable(f"{name} is empty", _save_hint(route))
        if start[0] not in "{[":
            raise Unreadable(
                f'{name} is not JSON. It begins: "{_shortened(start.splitlines()[0])}"',
                f"{_save_hint(route)}; if that text is OpenCost's, fix the request first",
            )
        count = 0
        try:
            prefix = _prefix_of_rows(_Finite(file), name, route)
            for count, (key, row) in enumerate(ijson.kvitems(_Finite(file), prefix, use_float=True), 1):
                if key in ("step", "sets"):
                    raise Unreadable(
                        f"{name} is a summary, which has no pods, GPU-hours or idle", f"Save {route} without `/summary`"
                    )
                if not isinstance(row, dict):
                    raise Unreadable(f"{name}, row {count}: not a set of OpenCost rows", _save_hint(route))
                yield key, row
        except (ijson.JSONError, UnicodeError) as error:
            if "trailing garbage" in str(error):
                raise Unreadable(f"{name}: more than one JSON document", "Save each in a file of its own") from None
            cause = f"the JSON is truncated or invalid ({_shortened(str(error).splitlines()[0])})"
            raise Unreadable(f"{name}, after {count:,} rows: {cause}", "Fetch the response again") from None


class _Finite:
    """Reads a file from its start, with null for the NaN and Infinity that Python writes and JSON forbids."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        file.seek(0)

    def read(self, size: int) -> bytes:
        chunk = bytearray(self._file.read(size))
        while chunk and not chunk.endswith(b",") and (byte := self._file.read(1)):  # never split a value
            chunk += byte
        return _NOT_FINITE.sub(b'":null', chunk)


def _prefix_of_rows(file: _Finite, name: str, route: str) -> str:
    """Reads as far as the first row. OpenCost's assets are one set of rows, and all else a list of sets."""
    top, has_steps = Entry(), False
    for prefix, event, value in ijson.parse(file, use_float=True):
        if prefix in ("data", "data.item") and event == "map_key" and top.get("code", 200) in (200, "200"):
            return str(prefix)
        if prefix in ("data", "data.item") and event in ("number", "string", "boolean"):
            raise Unreadable(f"{name}: its data is not a set of OpenCost rows", _save_hint(route))
        if prefix in ("code", "message", "error", "data"):
            top[prefix] = value
        has_steps |= prefix == "data.item"
    code, message = top.get("code", 200), top.get("message") or top.get("error")
    if (message and not has_steps) or code not in (200, "200"):
        cause = f"{name} is an error from OpenCost (code {code}): {_shortened(message)}"
        raise Unreadable(cause, "Fix the request and save the response again")
    if "data" not in top:
        raise Unreadable(f'{name} is not an OpenCost response: it has no "data"', _save_hint(route))
    return "data.item"


def _save_hint(route: str) -> str:
    return f"Save the response of OpenCost's {route}"


def _shortened(message: object) -> str:
    return " ".join(str(message or "no message").split())[:300].rstrip(".")


def number(row: Entry, field: str) -> float | None:
    """0 where the field is absent, and None where OpenCost could not work it out."""
    value = row.get(field, 0)
    if value is None:
        return None
    if type(value) not in (int, float):
        raise ValueError(f"{field} is {_shortened(repr(value))}, not a number")
    return float(value) if math.isfinite(value) else None


def part(row: Entry, field: str) -> Entry:
    value = row.get(field) or {}
    if not isinstance(value, dict):
        raise ValueError(f"{field} is not an object")
    return value


def text(row: Entry, field: str) -> str | None:
    value = row.get(field)
    return None if value in (None, "", "__unallocated__") else str(value)


def window(row: Entry) -> tuple[datetime, datetime]:
    bounds = part(row, "window") or row
    start, end = time(bounds, "start"), time(bounds, "end")
    if start is None or end is None:
        raise ValueError("it has no window")
    if end <= start:
        raise ValueError(f"its window ends at {end}, which is not after its start at {start}")
    return start, end


def time(row: Entry, field: str) -> datetime | None:
    value = text(row, field)
    try:
        return None if value is None else _utc(value)
    except (ValueError, OverflowError):
        raise ValueError(f"{field} is {_shortened(value)!r}, not a time") from None


@lru_cache(maxsize=4096)
def _utc(value: str) -> datetime | None:
    moment = datetime.fromisoformat(value)
    return None if moment.year == 1 else naive_utc(moment)  # Go leaves an unset time in the year 1
