"""Days in the settings' time zone, and the UTC times (held without a zone) at which they begin."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)
LOOKBACK = 6 * DAY
"""How far a day's figures can depend on earlier days, as standby's does on who was served. In SQL, `$lookback`."""
TASK_REST = LOOKBACK + DAY
"""A task that resumes after longer counts anew. It is as far back as a step can read. In SQL, `$task_rest`."""


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def naive_utc(moment: datetime) -> datetime:
    """One without a zone is taken to be in UTC already."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def start_of(day: date, zone: ZoneInfo) -> datetime:
    return naive_utc(datetime.combine(day, time(), zone))


def day_of(moment: datetime, zone: ZoneInfo) -> date:
    return moment.replace(tzinfo=UTC).astimezone(zone).date()


def days_between(first: date, last: date) -> list[date]:
    return [*map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))]


def month_of(day: date) -> str:
    return day.isoformat()[:7]
