"""Months, written YYYY-MM."""

import calendar
import re
from datetime import date, datetime
from zoneinfo import ZoneInfo

from models.core.days import DAY, month_of, start_of
from models.core.filters import Filters


def is_month(text: str) -> bool:
    return re.fullmatch(r"[12][0-9]{3}-(0[1-9]|1[0-2])", text) is not None


def first_day(month: str) -> date:
    return date.fromisoformat(f"{month}-01")


def last_day(month: str) -> date:
    first = first_day(month)
    return first.replace(day=calendar.monthrange(first.year, first.month)[1])


def after(month: str) -> str:
    return month_of(last_day(month) + DAY)


def before(month: str) -> str:
    return month_of(first_day(month) - DAY)


def bounds(month: str, zone: ZoneInfo) -> tuple[datetime, datetime]:
    """The UTC times at which the month begins and the next one does."""
    return start_of(first_day(month), zone), start_of(last_day(month) + DAY, zone)


def period(month: str) -> Filters:
    return Filters(first_day(month), last_day(month))


def in_words(month: str) -> str:
    return f"{first_day(month):%B %Y}"
