"""Numbers as people write them: 1.234,5 and (12.00), 85% and 1.5 s."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ingest.files.table import normalised
from models.core.currencies import currency_codes

_MILLISECONDS = {
    spelling: Decimal(size)
    for size, spellings in {
        "0.000001": "ns",
        "0.001": "us μs",
        "1": "ms msec millis millisecond milliseconds",
        "1000": "s sec secs second seconds",
        "60000": "m min mins minute minutes",
        "3600000": "h hr hrs hour hours",
    }.items()
    for spelling in spellings.split()
}
_SIGNS = {
    "$": "USD CAD AUD NZD SGD HKD MXN",
    "us$": "USD",
    "€": "EUR",
    "£": "GBP",
    "¥": "JPY CNY",
    "₹": "INR",
}
_AMBIGUOUS_CODES = {"all", "amd", "top", "try"}
"""Currency codes that a header means as such only in capitals."""
_COUNTED = {"gpu", "gpus", "token", "tokens", "task", "tasks"}
_NUMBER = re.compile(r"([-+]?) ?([^\d\s.,+-]*) ?([-+]?)([.,]?\d[\d.,' ]*?)(e[-+]?\d{1,3})? ?([^\d\s.,'-]*)(-?)")
_GROUPED = r"\d*|[1-9]\d{{0,2}}(?:[{0}' ]\d{{3}})+|[1-9]\d?(?:[{0}]\d\d)+[{0}]\d{{3}}"
_DIGITS = {
    "point": re.compile(rf"({_GROUPED.format(',')})(?:\.(\d*))?"),
    "comma": re.compile(rf"({_GROUPED.format('.')})(?:,(\d*))?"),
}


class OtherCurrency(ValueError):
    """An amount has the sign or code of a currency that it may not be in."""


class Unit(NamedTuple):
    scale: Decimal = Decimal(1)
    """What turns the column's bare numbers into ours."""
    is_stated: bool = False
    currency: str = ""


@lru_cache(maxsize=1000)
def unit_of_header(header: str, ours: str) -> Unit:
    last = normalised(header).rpartition("_")[2]
    if (own := _own_unit(ours)) and last in _MILLISECONDS:
        return Unit(_MILLISECONDS[last] / own, True)
    if ours == "score" and "%" in header:
        return Unit(Decimal("0.01"), True)
    codes = [code for code in (last.upper(), *re.findall(r"[(\[]([A-Z]{3})[)\]]", header)) if code in currency_codes()]
    stated = [code.lower() for code in codes if code in header or code.lower() not in _AMBIGUOUS_CODES]
    return Unit(currency=next(iter(stated or [sign for sign in _SIGNS if sign in header]), ""))


def readings(text: str, ours: str, unit: Unit, currency: str | None) -> dict[str, Decimal]:
    """The value under each decimal mark that fits. `currency` is for a column of money."""
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("–", "-").replace("’", "'")
    if (own := _own_unit(ours)) and (clock := re.fullmatch(r"(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)", text)):
        hours, minutes, seconds = map(Decimal, clock.groups())
        return dict.fromkeys(_DIGITS, (hours * 3600 + minutes * 60 + seconds) * 1000 / own)
    in_brackets = text.startswith("(") and text.endswith(")")
    parts = _NUMBER.fullmatch(text[1:-1] if in_brackets else text.removeprefix("'"))
    if not parts or (parts[2] and parts[6]) or len(parts[1] + parts[3] + parts[7]) + in_brackets > 1:
        raise ValueError("is not a number")
    sign = -1 if in_brackets or "-" in parts[1] + parts[3] + parts[7] else 1
    scale = _scale(parts[2] or parts[6], ours, unit, currency)
    found = {}
    for mark, pattern in _DIGITS.items():
        if digits := pattern.fullmatch(parts[4].strip()):
            whole = re.sub(r"\D", "", digits[1])
            found[mark] = sign * scale * Decimal(f"{whole or 0}.{digits[2] or 0}{parts[5] or ''}")
    if not found:
        raise ValueError("is not a number")
    return found


def is_unit(text: str) -> bool:
    bare = text.strip("()[] ").lower()
    return bare in (*_MILLISECONDS, *_SIGNS, *_COUNTED, "%", "utc") or bare.upper() in currency_codes()


def check_currency(written: str, currency: str) -> None:
    if currency not in _SIGNS.get(written, written.upper()).split():
        raise OtherCurrency(
            f"is in {written.upper()}, and the settings' currency is {currency}; "
            "give its currency for every row, or in a column beside plain numbers"
        )


def _own_unit(ours: str) -> Decimal | None:
    return _MILLISECONDS.get(ours.rpartition("_")[2])


def _scale(written: str, ours: str, unit: Unit, currency: str | None) -> Decimal:
    if not written or written in _COUNTED:
        return unit.scale
    if written == "%" and not currency and not _own_unit(ours):
        # A metric keeps its exporter's scale, and DCGM counts utilization from 0 to 100.
        return Decimal(1 if ours == "value" else "0.01")
    if (own := _own_unit(ours)) and written in _MILLISECONDS:
        return _MILLISECONDS[written] / own
    if currency and (written in _SIGNS or written.upper() in currency_codes()):
        check_currency(written, currency)
        return unit.scale
    raise ValueError("is not a number in a suitable unit")
