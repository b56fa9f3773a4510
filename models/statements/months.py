"""Months, written YYYY-MM."""

import calendar
import re
from collections.abc import Mapping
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


def statement_bounds(month: str, zone: ZoneInfo, closed: Mapping[str, ZoneInfo]) -> tuple[datetime, datetime]:
    """Like `bounds`, but the first of two neighbouring months to be closed fixes the boundary between them.

    `closed` has each closed month's time zone, in the order of closing.
    """

    def start(of: str) -> datetime:
        fixed = (own for one, own in closed.items() if one in (of, before(of)))
        return start_of(first_day(of), next(fixed, zone))

    return start(month), start(after(month))


def period(month: str) -> Filters:
    return Filters(first_day(month), last_day(month))


def in_words(month: str) -> str:
    return f"{first_day(month):%B %Y}"
