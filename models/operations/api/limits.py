"""Rejects at once the pushes that the ledger could not use, which it might only find out days later."""

from collections.abc import Callable
from datetime import datetime, timedelta

from models.core.days import day_of, now
from models.core.errors import Command, Refused, Setting
from models.core.kinds import KINDS
from models.operations.access import oldest_allowed
from models.operations.api.inbox import Record
from models.published.snapshot import Snapshot

_PAST = ("start", "end", "started_at", "finished_at", "recorded_at")
_MAX_NUMBER, _MAX_GPUS = 1e10, 1e4
"""Beyond any real row, and small enough that no sum of rows overflows."""


def check_limits(snapshot: Snapshot, kind: str, rows: list[Record]) -> None:
    check = row_checker(snapshot, kind)
    for number, row in enumerate(rows, 1):
        check(row, f"Row {number}")
        if "provider" in row and float(row.get("cost", 0)):
            _require_exchange_rate(snapshot, row, number)


def row_checker(snapshot: Snapshot, kind: str) -> Callable[[Record, str], None]:
    """Checks a row's numbers and times. Its second argument names the row."""
    minutes = snapshot.settings.api.minutes_ahead
    earliest, latest = oldest_allowed(snapshot), now() + timedelta(minutes=minutes)
    numbers = [column.name for column in KINDS[kind].columns if column.type in ("integer", "number")]

    def check(row: Record, place: str) -> None:
        for name in filter(row.__contains__, numbers):
            if abs(float(row[name])) > (most := _MAX_GPUS if name == "gpus" else _MAX_NUMBER):
                raise Refused(f"{place}: {name} is over the limit of {most:,.0f}. Check its unit.")
        for name in filter(row.__contains__, _PAST):
            moment = datetime.fromisoformat(row[name])
            if moment < earliest:
                raise Refused(
                    f"{place}: {name} is before {earliest:%Y-%m-%d}. Check its year.",
                    Setting("api", "To send older rows, an admin raises max_age_days <how>."),
                )
            if moment > latest and (kind, name) != ("holds", "end"):  # a hold may give its planned expiry
                raise Refused(
                    f"{place}: {name} is over {minutes:g} minutes ahead. Check the clock and the time zone.",
                    Setting("api", "The limit is minutes_ahead <how>."),
                )

    return check


def _require_exchange_rate(snapshot: Snapshot, row: Record, number: int) -> None:
    settings = snapshot.settings
    if (currency := row.get("currency", settings.currency).upper()) == settings.currency:
        return
    month = f"{day_of(datetime.fromisoformat(row['start']), settings.zone):%Y-%m}"
    rates = snapshot.for_all_teams().select("select currency, month from exchange_rates")
    if not any(rate["currency"] == currency and rate["month"] <= month for rate in rates):
        raise Refused(
            f"Row {number}: {currency} has no exchange rate into {settings.currency} for {month} or an earlier month.",
            Command("load exchange_rates FILE", "An admin loads one <how>."),
        )
