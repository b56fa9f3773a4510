"""Rejects a mistyped year in the kinds that bypass the row validator."""

from datetime import timedelta

from models.core.days import DAY, now
from models.core.errors import Flag, Refused, Setting
from models.core.kinds import Kind
from models.core.settings.limits import Limits
from models.core.sql import Connection, literal
from models.warehouse.batch import Batch

_LOADED_WHOLE = ("allocations", "assets", "metrics")
_A_MONTH = 31 * DAY


def reject_implausible_dates(con: Connection, batch: Batch, kind: Kind, load_id: int, limits: Limits) -> None:
    latest = now() + timedelta(limits.days_ahead)
    if batch.covers_to and not batch.is_pull and batch.covers_to > latest + _A_MONTH:
        raise Refused(
            f"{batch.name} cannot cover days that are over a month ahead.", Flag("to", "Check the year given <how>.")
        )
    if kind.name not in _LOADED_WHOLE or not kind.span:
        return
    first, last = kind.span
    checks = {
        f"{last} - {first} > to_days({limits.window_days})": ("lasts longer than", "window_days"),
        f"{first} > {literal(latest)}": ("lies ahead by more than", "days_ahead"),
    }
    for condition, (fault, setting) in checks.items():
        found = f"select {first}, {last} from raw.{kind.name} where load_id = {load_id} and {condition} limit 1"
        for start, end in con.execute(found).fetchall():
            what = f"sample of {start}" if kind.name == "metrics" else f"window {start} to {end}"
            raise Refused(
                f"{batch.name}: the {what} UTC {fault} {getattr(limits, setting)} days.",
                Setting("limits", f"Check its year, or raise {setting} <how>."),
            )
