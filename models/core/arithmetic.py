"""Arithmetic in which None means unknown, and never becomes zero."""

from collections.abc import Iterable
from typing import TypeVar

Number = TypeVar("Number", int, float)


def ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top is not None and bottom else None


def sum_of_known(values: Iterable[Number | None]) -> Number | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None


def sum_if_all_known(values: Iterable[float | None]) -> float | None:
    listed = list(values)
    return None if None in listed else sum(value or 0 for value in listed)
