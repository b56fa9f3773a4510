"""The periods and names that reports can be narrowed to, and which periods can be compared."""

from datetime import date

from models.core.days import DAY, start_of
from models.core.filters import ROLES, Filters, Role
from models.published.snapshot import Snapshot

_RECENT_DAYS = (7, 14, 21, 30, 90)


def filter_choices(snapshot: Snapshot) -> dict[Role, list[str]]:
    """Every cluster, team and service that has a line."""
    [row] = snapshot.rows("reports/filter_choices")
    return {role: sorted(row[role] or [], key=str.casefold) for role in ROLES}


def billed_days(snapshot: Snapshot) -> list[date]:
    return snapshot.column(date, "reports/billed_days")


def billed_seconds(snapshot: Snapshot, filters: Filters) -> dict[str, float]:
    """By cluster, how much of the period has a bill."""
    return snapshot.lookup(str, float, "reports/billed_seconds", filters)


def named_periods(snapshot: Snapshot) -> dict[str, tuple[date, date]]:
    """Recent periods, counted back from the newest bill; then each month; then everything."""
    days = billed_days(snapshot)
    if not days:
        return {}
    periods = {f"Last {length} days": _recent(snapshot, days[0], days[-1], length) for length in _RECENT_DAYS}
    for start in sorted({day.replace(day=1) for day in days}, reverse=True):
        end = (start + 31 * DAY).replace(day=1) - DAY
        periods[f"{start:%B %Y}"] = start, min(end, days[-1])
    return periods | {"All time": (days[0], days[-1])}


def period_before(snapshot: Snapshot, filters: Filters) -> Filters | None:
    """As many days again, if each cluster was billed for every hour of both periods."""
    before = filters.period_before()
    if before and before.first_day and filters.last_day:
        return before if _is_fully_billed(snapshot, before.first_day, filters.last_day, filters.clusters) else None
    return None


def _recent(snapshot: Snapshot, first: date, last: date, length: int) -> tuple[date, date]:
    # A day that is still being billed is left out where that lets whole days be compared.
    if not _is_fully_billed(snapshot, last, last) and _is_fully_billed(snapshot, last - 2 * length * DAY, last - DAY):
        last -= DAY
    return max(first, last - (length - 1) * DAY), last


def _is_fully_billed(snapshot: Snapshot, first: date, last: date, clusters: tuple[str, ...] = ()) -> bool:
    zone = snapshot.settings.zone
    seconds = (start_of(last + DAY, zone) - start_of(first, zone)).total_seconds()
    billed = billed_seconds(snapshot, Filters(first, last, clusters))
    return bool(billed) and all(own >= seconds for own in billed.values())
