"""What surrounds OpenCost's rows, and the values in them."""

import json
import math
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from models.core.errors import Refused

Entry = dict[str, Any]


class Unreadable(Refused):
    """Keeps the cause apart from the fix, which is for a saved file and not for a pull."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(f"{cause}. {fix}.")
        self.cause = cause


def entries(content: bytes, name: str, route: str) -> Iterator[tuple[int, str, Entry]]:
    """Each row with its step's number and its key. OpenCost's assets are one set, and all else a list."""
    data = _data(content, name, route)
    if isinstance(data, dict) and "sets" in data:
        raise Unreadable(
            f"{name} is a summary, which has no pods, GPU-hours or idle", f"Save {route} without `/summary`"
        )
    for number, step in enumerate(data if isinstance(data, list) else [data], 1):
        if step is None:
            continue
        if not isinstance(step, dict) or not all(isinstance(row, dict) for row in step.values()):
            raise Unreadable(f"{name}, step {number}: not a set of OpenCost rows", _save(route))
        yield from ((number, key, row) for key, row in step.items())


def _data(content: bytes, name: str, route: str) -> Any:
    try:
        body = json.loads(content)
    except json.JSONDecodeError as error:
        raise _not_json(error, name, route) from None
    except (ValueError, RecursionError):
        raise Unreadable(f"{name} is not JSON text", _save(route)) from None
    if isinstance(body, dict):
        code, message = body.get("code", 200), body.get("message") or body.get("error")
        if (isinstance(code, int) and code != 200) or (message and not body.get("data")):
            raise Unreadable(
                f"{name} is an error from OpenCost (code {code}): {_brief(message)}",
                "Mend the request and save the response again",
            )
        if "data" in body:
            return body["data"]
    raise Unreadable(f'{name} is not an OpenCost response: it has no "data"', _save(route))


def _not_json(error: json.JSONDecodeError, name: str, route: str) -> Unreadable:
    content = error.doc.strip()
    if not content:
        return Unreadable(f"{name} is empty", _save(route))
    if content[0] not in "{[":
        return Unreadable(
            f'{name} is not JSON. It begins: "{_brief(content.splitlines()[0])}"',
            f"{_save(route)}; if that text is OpenCost's, mend the request first",
        )
    place = f"{name}, line {error.lineno}, column {error.colno}"
    if error.msg == "Extra data":
        return Unreadable(f"{place}: more than one JSON document", "Save each response in a file of its own")
    return Unreadable(f"{place}: the JSON is cut short or broken ({error.msg})", "Fetch the response again")


def _save(route: str) -> str:
    return f"Save the response of OpenCost's {route}"


def _brief(message: object) -> str:
    return " ".join(str(message or "no message").split())[:300].rstrip(".")


def number(row: Entry, field: str) -> float | None:
    """0 where the field is absent, and None where OpenCost could not work it out."""
    value = row.get(field, 0)
    if value is None:
        return None
    if type(value) not in (int, float):
        raise ValueError(f"{field} is {_brief(repr(value))}, not a number")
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
        raise ValueError(f"{field} is {_brief(value)!r}, not a time") from None


@lru_cache(maxsize=4096)
def _utc(value: str) -> datetime | None:
    moment = datetime.fromisoformat(value)
    if moment.year == 1:  # Go's way to leave a time unset
        return None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


@lru_cache(maxsize=4096)
def label_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", "_", name)
