"""Number formatting. Unknown is a dash, never a zero."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime
from decimal import Decimal

import streamlit as st

from models.core.currencies import symbol_of
from models.core.settings import Settings

Number = float | Decimal | None
UNKNOWN = "–"
_SETTINGS = "kit.settings"


def use_settings(settings: Settings) -> None:
    """Sets this session's currency and time zone."""
    st.session_state[_SETTINGS] = settings


@contextmanager
def in_currency(currency: str) -> Iterator[None]:
    """A closed month keeps the currency that it was closed in."""
    settings = _settings()
    use_settings(settings.model_copy(update={"currency": currency}))
    try:
        yield
    finally:
        use_settings(settings)


def _settings() -> Settings:
    settings: Settings = st.session_state.get(_SETTINGS) or Settings.model_validate({})
    return settings


def currency() -> str:
    return _settings().currency


def currency_symbol() -> str:
    return symbol_of(currency())


def places_for(amount: Number, digits: int = 3) -> int:
    """Two decimal places, or as many more as it takes to show that many digits of a tiny amount."""
    if not amount or not math.isfinite(amount):
        return 2
    return min(max(2, digits - 1 - math.floor(math.log10(abs(float(amount))))), 9)


def money(amount: Number, places: int | None = None) -> str:
    """$12,346, $12.35 or $0.0042. A statement passes `places=2`."""
    if amount is None or not math.isfinite(amount):
        return UNKNOWN
    if places is None:
        size = abs(float(amount))
        places = 0 if size >= 1000 else 2 if size >= 0.01 else places_for(amount, 2)
    digits = f"{abs(amount):,.{places}f}"
    return f"{'-' if amount < 0 and digits.strip('0.,') else ''}{currency_symbol()}{digits}"


def unit_cost(amount: Number) -> str:
    """A price, to three digits however small it is: $3.60, $0.00202."""
    return money(amount, places_for(amount))


def percent(share: Number, places: int | None = None) -> str:
    """A share that is nearly none or nearly all is not rounded to 0% or 100%."""
    if share is None or not math.isfinite(share):
        return UNKNOWN
    if places is None:
        places = 1 if 0 < abs(float(share)) < 0.1 or 0.9 < share < 1 else 0
    step = 10.0**-places
    if 0 < float(share) * 100 < step / 2:
        return f"<{step:.{places}f}%"
    if 100 - step / 2 <= float(share) * 100 < 100:
        return f">{100 - step:.{places}f}%"
    return f"{share:,.{places}%}"


def count(value: Number) -> str:
    return UNKNOWN if value is None else f"{value:,.0f}"


def number(value: Number) -> str:
    """GPU-hours and the like: 1,234, 12.3 or 0.0667."""
    if value is None or not math.isfinite(value):
        return UNKNOWN
    size = abs(float(value))
    places = 0 if size >= 100 or size.is_integer() else 1 if size >= 10 else places_for(value)
    return f"{value:,.{places}f}"


def exact(value: Number) -> str:
    """A price as it was given, with no symbol, since its currency may not be the home's: 2.50 or 0.0065."""
    if value is None or not math.isfinite(value):
        return UNKNOWN
    whole, _, fraction = f"{value:,.9f}".partition(".")
    return f"{whole}.{fraction.rstrip('0'):0<2}"


def change(now: Number | str, before: Number, kind: str = "money") -> str | None:
    """From the period before: in points for a share, else in percent. None if it is unknown."""
    if now is None or isinstance(now, str) or before is None:
        return None
    if kind == "percent":
        return f"{(float(now) - float(before)) * 100:+z.1f} pts"
    return f"{float(now) / float(before) - 1:+z,.1%}" if before > 0 else None


def day(value: date) -> str:
    return f"{value.day} {value:%b %Y}"


def days(first: date, last: date) -> str:
    if first == last:
        return day(last)
    return f"{day(first) if first.year != last.year else f'{first.day} {first:%b}'} – {day(last)}"


def local(moment: datetime) -> datetime:
    """A stored time on the wall clock of the settings' zone."""
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(_settings().zone).replace(tzinfo=None)


FORMATS: dict[str, Callable[[Number], str]] = {
    "money": money,
    "unit_cost": unit_cost,
    "percent": percent,
    "count": count,
    "number": number,
    "exact": exact,
}


def for_column(kind: str, values: Sequence[Number]) -> Callable[[Number], str]:
    """Writes a table's column to one number of places, so that its digits line up. Prices keep their own."""
    known = [value for value in values if value and math.isfinite(value)]
    largest = max((abs(float(value)) for value in known), default=0)
    if kind == "percent":
        return lambda share: percent(share, 1)
    if kind == "money":
        is_in_cents = all(round(value, 2) == value for value in known)
        return lambda amount: money(amount, 2 if largest >= 0.1 or is_in_cents else places_for(largest))
    if kind == "number":
        is_whole = all(value == int(value) for value in known)
        places = 0 if is_whole else 1 if largest >= 10 else places_for(largest)
        return lambda value: UNKNOWN if value is None else f"{value:,.{places}f}"
    return FORMATS.get(kind, count)
