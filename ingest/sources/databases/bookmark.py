"""Where a query stopped: its highest cursor, and a fingerprint of the rows at and just behind it.

A row may arrive late with a cursor that was already passed. The fingerprint then differs, and that tail is
read again; rows replace themselves by key, so none counts twice.
"""

import hashlib
import json
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any

from models.core.errors import Refused

_READERS: dict[str, Callable[[str], object]] = {
    "int": int,
    "float": float,
    "str": str,
    "Decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
}


@dataclass(frozen=True)
class Bookmark:
    recipe: str
    """A hash of the query and its mapping. When they change, the source starts over."""
    since: Any
    until: Any
    fingerprint: int

    def __str__(self) -> str:
        bounds = {"since": str(self.since), "until": str(self.until), "type": type(self.until).__name__}
        return json.dumps(vars(self) | bounds)

    @staticmethod
    def parse(text: str, recipe: str) -> "Bookmark | None":
        saved = json.loads(text)
        if saved.get("recipe") != recipe:
            return None
        read = _READERS[saved["type"]]
        return Bookmark(recipe, read(saved["since"]), read(saved["until"]), saved["fingerprint"])


class Tail:
    """Follows rows in their cursor's order, remembering only those that a late row could land among."""

    def __init__(self, recipe: str, lateness: timedelta) -> None:
        self.recipe, self.lateness = recipe, lateness
        self._sums: deque[list[Any]] = deque()
        self._since: Any = None

    def add(self, cursor: Any, row: Sequence[object]) -> None:
        if type(cursor).__name__ not in _READERS:
            raise Refused(f"A cursor of type {type(cursor).__name__} is not supported. Use a number or a time.")
        if isinstance(cursor, datetime) and cursor.tzinfo:
            cursor = cursor.astimezone(UTC)  # local arithmetic goes wrong when the clocks change
        if not self._sums or self._sums[-1][0] != cursor:
            self._sums.append([cursor, 0])
            self._since = cursor - self.lateness if isinstance(cursor, datetime) else cursor
            while self._sums[0][0] != cursor and not _is_within(self._sums[0][0], self._since):
                self._sums.popleft()
        self._sums[-1][1] += int.from_bytes(hashlib.blake2b(repr(tuple(row)).encode(), digest_size=8).digest())

    def bookmark(self) -> Bookmark | None:
        if not self._sums:
            return None
        return Bookmark(self.recipe, self._since, self._sums[-1][0], sum(total for _, total in self._sums))


def _is_within(cursor: Any, since: Any) -> bool:
    # Only times are compared here: a database orders text by rules of its own.
    return isinstance(cursor, datetime) and cursor >= since
