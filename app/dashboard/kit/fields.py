"""Inputs that keep what is typed. Streamlit's own read `2300,10` as 230010, and drop a new name at the Tab key."""

import math
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from typing import NamedTuple
from zoneinfo import available_timezones

import streamlit as st

from app.dashboard.kit import formats
from app.dashboard.kit.text import escape, prose
from ingest.files.numbers import OtherCurrency, Unit, readings
from models.core.currencies import currency_codes
from models.core.errors import Refused

ANOTHER = "Another…"
DAY_LIMITS = date(2000, 1, 1), date(2199, 12, 31)


class NumberInput(NamedTuple):
    """A number input's raw text."""

    label: str
    text: str
    given: float | None = None
    currency: str = "USD"
    """The currency whose sign or code may stand beside the number."""
    is_rate: bool = False
    """Rates often have three decimals, so the point in 1.085 is a decimal point. In an amount it may mark thousands."""

    def exact(self, least: float | None = None, most: float | None = None) -> Decimal | None:
        """None if it is empty. Ambiguous text is rejected, never guessed."""
        if not self.text:
            return None
        if self.text == _written(self.given):
            return Decimal(self.text)
        bare = self.text.removesuffix("%").strip() if "%" in self.label else self.text
        try:
            found = readings(bare, "", Unit(), self.currency)
        except OtherCurrency:
            raise Refused(f"{self.label}: {self.text} is in another currency. Give it in {self.currency}.") from None
        except ValueError:
            raise Refused(f"{self.label}: {self.text} is not a number. Write it like 2300.10.") from None
        if self.is_rate and "." in self.text and "point" in found:
            found = {"point": found["point"]}
        meanings = sorted(set(found.values()), key=abs)
        if len(meanings) > 1:
            small, large = meanings
            raise Refused(f"{self.label}: does {self.text} mean {large:.0f} or {small:.4f}? Write it as one of these.")
        [number] = meanings
        if not math.isfinite(number):
            raise Refused(f"{self.label}: {self.text} is too large.")
        if least is not None and number < least:
            raise Refused(f"{self.label} cannot be less than {least:g}.")
        if most is not None and number > most:
            raise Refused(f"{self.label} cannot be more than {most:g}.")
        return number

    def share(self) -> Decimal | None:
        """A percentage, as a part of one."""
        if (percent := self.exact(0, 100)) is None:
            return None
        if 0 < percent <= 1 and not self.text.endswith("%") and self.text != _written(self.given):
            large, small = (_written(float(one)) for one in (percent * 100, percent))
            raise Refused(f"{self.label}: does {self.text} mean {large}% or {small}%? Write it as one of these.")
        return percent / 100

    def value(self, least: float | None = None, most: float | None = None) -> float | None:
        number = self.exact(least, most)
        return None if number is None else float(number)

    def needed(self, least: float | None = None, most: float | None = None) -> float:
        if (number := self.value(least, most)) is None:
            raise Refused(f"Fill in {self.label}.")
        return number


def number(
    label: str,
    key: str,
    value: float | None = None,
    *,
    about: str = "",
    placeholder: str = "",
    currency: str | None = None,
    is_rate: bool = False,
) -> NumberInput:
    """An amount is in the settings' currency, unless the form has its own."""
    typed = st.text_input(escape(label), _written(value), key=key, help=prose(about) or None, placeholder=placeholder)
    return NumberInput(label, typed.strip(), value, currency or formats.currency(), is_rate)


class MomentInput(NamedTuple):
    label: str
    day: date | None
    clock: str

    def value(self, today: date) -> datetime | None:
        """None if both are empty. A day alone means its start, and a time alone means today."""
        if not self.clock:
            return datetime.combine(self.day, time()) if self.day else None
        try:
            clock = datetime.strptime(self.clock, "%H:%M").time()
        except ValueError:
            raise Refused(f"{self.label}: {self.clock} is not a time of day. Write it like 14:30.") from None
        return datetime.combine(self.day or today, clock)

    def needed(self, today: date) -> datetime:
        if (found := self.value(today)) is None:
            raise Refused(f"Fill in {self.label}.")
        return found


def moment(label: str, key: str, value: datetime | None = None, *, hint: str = "") -> MomentInput:
    """A day and an optional time. Streamlit's own input drops a day that has no time."""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xxsmall", wrap=False):
        day = st.date_input(
            escape(f"{label} ({hint})" if hint else label),
            value and value.date(),
            *DAY_LIMITS,
            key=f"{key} day",
            format="YYYY-MM-DD",
        )
        clock = st.text_input(
            escape(f"{label}: time"),
            f"{value:%H:%M}" if value else "",
            key=f"{key} time",
            placeholder="hh:mm",
            label_visibility="collapsed",
            width=70,
        )
    return MomentInput(label, day, clock.strip())


class Form(NamedTuple):
    """Names a form's widgets, so that saving it empties it and no other."""

    name: str

    def key(self, *parts: object) -> str:
        return " ".join(map(str, [self.name, st.session_state.get(self._resets, 0), *parts]))

    def reset(self) -> None:
        """Streamlit's `clear_on_submit` would also empty a form that was refused."""
        st.session_state[self._resets] = st.session_state.get(self._resets, 0) + 1

    @property
    def _resets(self) -> str:
        return f"resets of {self.name}"


def require(by_label: Mapping[str, object]) -> None:
    if blank := [label for label, value in by_label.items() if value in (None, "")]:
        raise Refused(f"Fill in {', '.join(blank)}.")


def one_of(
    label: str,
    options: Sequence[str],
    key: str,
    value: str | None = None,
    *,
    about: str = "",
    placeholder: str = "None",
) -> str | None:
    # Only a box that starts without an index can be emptied again.
    st.session_state.setdefault(key, value)
    shown = [*dict.fromkeys([*options, *filter(None, [value])])]
    return st.selectbox(escape(label), shown, None, key=key, help=prose(about) or None, placeholder=placeholder)


def name(
    label: str, known: Sequence[str], key: str, value: str | None = None, *, about: str = "", placeholder: str = "None"
) -> str | None:
    """One of the known names, or another that is typed in. It cannot stand in an `st.form`."""
    if not known and value is None:
        return st.text_input(escape(label), key=key, help=prose(about) or None, placeholder=placeholder).strip() or None
    with st.container(gap="xxsmall"):
        options = [*known, *filter(None, [value]), ANOTHER]
        if (chosen := one_of(label, options, key, value, about=about, placeholder=placeholder)) != ANOTHER:
            return chosen
        typed = st.text_input(
            escape(f"{label}: its name"), key=f"{key} typed", placeholder="Its name", label_visibility="collapsed"
        )
        return typed.strip() or None


def currency(label: str, own: str, key: str, about: str | None = None) -> str:
    return st.selectbox(label, [own, *sorted(currency_codes() - {own})], key=key, help=about)


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones())


def _written(value: float | None) -> str:
    return "" if value is None else format(Decimal(f"{value:.15g}"), "f")
