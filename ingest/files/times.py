"""Parses the times that DuckDB cannot. dateutil gets the date and the clock apart, as it would guess at the whole."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from dateutil.parser import parse, parserinfo

FIRST_DAY, END_DAY = date(2000, 1, 1), date(2101, 1, 1)
ORDERS = ("day-first", "month-first")
_NOT_A_TIME = "is not a time; write it like 2026-11-02T12:30:00Z"
_FOREIGN_MONTHS = """januar janv janvier ene enero, februar févr février febrero, mär märz mrz mars marzo,
    avr avril abr abril, mai mayo, juni juin junio, juli juil juillet julio, août ago agosto, septembre septiembre,
    okt oktober octobre octubre, novembre noviembre, dez dezember déc décembre dic diciembre"""
# CST, IST and BST each name several zones, so they are left out.
_ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}
_ZONE_HOURS |= {"est": -5, "edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "aest": 10, "aedt": 11}
_CLOCK = re.compile(
    r"(?:^|(?<=[\st_]))(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?!\d)(?: ?[ap]\.?m\b\.?)?) ?([a-z]+(?:/[a-z_/]+)?)?"
    r" ?([-+](?:1[0-4]|0?\d)(?::?[0-5]\d)?)?(?: ?utc| ?\(.*\)|\[.*\])?",
    re.I,
)
_FILLER = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*|t|st|nd|rd|th|at|of|de")


class _Calendar(parserinfo):
    MONTHS: Any = tuple(
        (*own, *more.split()) for own, more in zip(parserinfo.MONTHS, _FOREIGN_MONTHS.split(","), strict=True)
    )

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if century_specified or year > 99 else 2000 + year


def readings(text: str) -> dict[str, datetime]:
    """The time for each order of day and month that fits. It is naive if the text has no zone."""
    text = " ".join(unicodedata.normalize("NFKC", text).removeprefix("'").replace("−", "-").split())
    if re.fullmatch(r"\d+([.,]\d+)?(e\+?\d\d?)?", text, re.I):
        return dict.fromkeys(ORDERS, _from_number(text.replace(",", ".")))
    if re.fullmatch(r"\d{8}T\d{6}\S*", text):
        with suppress(ValueError):
            return dict.fromkeys(ORDERS, datetime.fromisoformat(text))
    if not (clock := _CLOCK.search(text)):
        return dict(_days(text.lower()))
    time = _time(*clock.groups(""))
    days = _days(f"{text[: clock.start()]} {text[clock.end() :]}".lower())
    return {order: datetime.combine(day + timedelta(time.day - 1), time.timetz()) for order, day in days.items()}


def month_readings(text: str) -> dict[str, datetime]:
    try:
        match re.findall(r"\d+|[^\W\d]+", re.sub(r"^(\d{4})(\d\d)$", r"\1-\2", text.lower())):
            case [year, month] if len(year) == 4 and year.isdigit():
                return _days(f"{year}.{month}.1")
            case [month, year] if len(year) == 4 or month.isalpha():
                return _days(f"1.{month}.{year}")
        return readings(text)
    except ValueError:
        raise ValueError("is not a month; write it like 2026-11") from None


def utc_candidates(moment: datetime, zone: tzinfo) -> tuple[datetime, datetime]:
    """In UTC, the first and the second time that the clocks show this. Nearly always they are the same."""
    if not FIRST_DAY <= moment.date() < END_DAY:
        raise ValueError("is not between the years 2000 and 2100")
    local, zone = moment.replace(tzinfo=None), moment.tzinfo or zone
    first, second = (local - (zone.utcoffset(local.replace(fold=fold)) or timedelta()) for fold in (0, 1))
    if first > second:
        raise ValueError(f"never happened in {zone}, as the clocks went forward; check the file's time zone")
    return first, second


@cache
def daily_offsets(zone: ZoneInfo) -> str:
    """Three characters a day from 2000 on: the offset in quarter hours, or blank next to a change of the clocks."""
    start = datetime(FIRST_DAY.year, 1, 1, 12)
    noons = [zone.utcoffset(start + timedelta(day)) for day in range(-1, (END_DAY - FIRST_DAY).days + 1)]
    return "".join(
        f"{own // timedelta(minutes=15):3}" if own is not None and before == own == after else "   "
        for before, own, after in zip(noons, noons[1:], noons[2:], strict=False)
    )


def _from_number(text: str) -> datetime:
    number = Decimal(text)
    if re.search(r"^\d(\.\d{0,7})?e", text, re.I):
        raise ValueError("has lost its last digits, as in a spreadsheet; export it again")
    if text.startswith("20") and len(text) in (8, 14) and text.isdigit():
        with suppress(ValueError):
            return datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S")
    if 36_526 <= number < 73_416:  # a spreadsheet's days, precise to the millisecond at best
        step = 1 if len(text.partition(".")[2]) > 8 else 1000
        return datetime(1899, 12, 30) + timedelta(milliseconds=round(number * 86_400_000 / step) * step)
    for per_second in (1, 10**3, 10**6, 10**9):
        if 946_684_800 <= number / per_second < 4_133_980_800:
            return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=int(number * 10**6 / per_second))
    raise ValueError("is not a time between the years 2000 and 2100")


def _time(clock: str, zone: str, offset: str) -> datetime:
    """On 1 January, or the 2nd for 24:00. The zone's name is kept from dateutil, which reads UTC+2 as -02:00."""
    is_midnight = clock in ("24:00", "24:00:00")
    try:
        time = parse(("00:00" if is_midnight else clock) + offset, default=datetime(2000, 1, 1 + is_midnight))
        if zone.lower() in ("", "uhr") or (offset and _ZONE_HOURS.get(zone.lower()) == 0):
            return time
        if "/" in zone and not offset:
            return time.replace(tzinfo=ZoneInfo(zone))
        return time.replace(tzinfo=timezone(timedelta(hours=_ZONE_HOURS[zone.lower() + offset])))
    except (ValueError, OverflowError):
        raise ValueError(_NOT_A_TIME) from None
    except (KeyError, OSError):
        raise ValueError("has an unknown or ambiguous time zone; write an offset such as +01:00") from None


@lru_cache(maxsize=10_000)
def _days(text: str) -> dict[str, datetime]:
    """dateutil fills in missing parts and swaps those that do not fit, so neither is left to it."""
    parts = [part for part in re.findall(r"\d+|[^\W\d_]+", text) if not _FILLER.fullmatch(part)]
    if len(parts) != 3 or re.search(r"\d{4}-\d\d-\d\b", text):  # the second is cut short
        raise ValueError(_NOT_A_TIME)
    if re.search(r"\b\d\d?-\d\d?-\d\d\b", text):
        raise ValueError("could start or end with its year; write the year in full")
    day_at = 1 if parts[0].isalpha() else 2 if len(parts[0]) == 4 else 0
    is_open = day_at == 0 and parts[1].isdigit() and "." not in text
    found = {}
    for order, at in zip(ORDERS, (0, 1) if is_open else (day_at, day_at), strict=True):
        with suppress(ValueError, OverflowError):
            day = parse("/".join(parts), _Calendar(dayfirst=at == 0), default=datetime.min)
            if day.day == int(parts[at]) and parts[0 if at == 2 else 2] in (f"{day:%Y}", f"{day:%y}"):
                found[order] = day
    if not found:
        raise ValueError("is not a valid date")
    return found
