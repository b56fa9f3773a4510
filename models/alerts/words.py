"""Formats numbers and names for alert messages."""

from datetime import date
from math import floor, log10

from models.core.currencies import symbol_of

_FRACTIONS = {
    1 / 4: "A quarter",
    1 / 3: "A third",
    2 / 5: "Two fifths",
    1 / 2: "Half",
    3 / 5: "Three fifths",
    2 / 3: "Two thirds",
    3 / 4: "Three quarters",
    4 / 5: "Four fifths",
    9 / 10: "Nine tenths",
    1: "All",
}
_ORDINALS = {2: "second", 3: "third", 4: "fourth", 5: "fifth", 6: "sixth", 7: "seventh", 8: "eighth"}
_MAX_NAME_LENGTH = 80


def money(amount: float, currency: str) -> str:
    """$1,234, $2.98 or $0.00202."""
    size = abs(amount)
    places = 0 if size >= 100 or not size else min(max(2, 2 - floor(log10(size))), 9)
    return f"{'-' * (amount < 0)}{symbol_of(currency)}{size:,.{places}f}"


def about(amount: float, currency: str) -> str:
    """An estimate, to two digits."""
    rounded = float(f"{amount:.2g}")
    return f"{symbol_of(currency)}{rounded:,.0f}" if rounded >= 10 else money(rounded, currency)


def fraction(share: float) -> str:
    nearest = min(_FRACTIONS, key=lambda known: abs(known - min(share, 1)))
    return f"{share:.0%}" if share < 0.22 else "Nearly all" if nearest == 1 and share < 0.995 else _FRACTIONS[nearest]


def more_replicas(before: int, after: int) -> str:
    if after == before + 1 and after in _ORDINALS:
        return f"a{'n' * (after == 8)} {_ORDINALS[after]} replica"
    return f"{after} replicas, up from {before},"


def when(day: date) -> str:
    return f"{day:%A} {day.day} {day:%b}"


def name(text: str) -> str:
    """On one line, and short enough for any channel."""
    line = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    return line if len(line) <= _MAX_NAME_LENGTH else f"{line[: _MAX_NAME_LENGTH - 1]}…"


def short(workload: str) -> str:
    return name(workload.rsplit("/", 1)[-1])
