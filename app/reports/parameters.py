"""How a report describes a parameter, and the parameters that several share."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo
from typing import Annotated, Literal

from models.core.errors import InvalidParameter, Refused
from models.core.filters import Filters


@dataclass(frozen=True)
class Param:
    help: str
    metavar: str | None = None
    name: str | None = None
    """The flag and query parameter, if it differs from the function's parameter."""
    min: float | None = None
    max: float | None = None
    positional: bool = False
    parse: Callable[[str], object] | None = None
    """Makes the value from text, or raises `ValueError`."""
    aliases: tuple[str, ...] = ()

    def public(self, name: str) -> str:
        return self.name or name.replace("_", "-")


def parse_day(text: str) -> date:
    with suppress(ValueError):
        return datetime.strptime(text, "%Y-%m-%d").date()
    raise ValueError(f"{text!r} does not match any day. Write it as 2026-11-02.")


def parse_month(text: str) -> str:
    from models.statements.months import is_month

    if not is_month(text):
        raise ValueError(f"{text!r} is not a month. Write it as 2026-11.")
    return text


def in_utc(moment: datetime | None, zone: tzinfo) -> datetime | None:
    """A time without a zone is in `zone`."""
    if moment and not 1900 < moment.year < 9000:
        raise Refused(f"The year {moment.year} is out of range. Give the time of the change.")
    return moment and moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def filters_of(first: date | None = None, last: date | None = None, **names: Sequence[str] | None) -> Filters:
    if first and last and last < first:
        raise InvalidParameter("to", f"{last} is before the first day, {first}.")
    return Filters(first, last, **{kind: tuple(values or ()) for kind, values in names.items()})


FILTERS = {
    "first": Param("The first day, as YYYY-MM-DD.", "DAY", "from", parse=parse_day),
    "last": Param("The last day, inclusive.", "DAY", "to", parse=parse_day),
    "clusters": Param("Only this cluster. Repeatable.", "NAME", "cluster"),
    "teams": Param("Only this team. Repeatable.", "NAME", "team"),
    "services": Param("Only this service. Repeatable.", "NAME", "service"),
}
"""What a parameter `filters: Filters` stands for. `Annotated[Filters, "first", "teams"]` takes only those."""
Period = Annotated[Filters, "first", "last"]
MONTH = Param("The month, as YYYY-MM.", "YYYY-MM", positional=True, parse=parse_month)
MADE_AT = Param("When the change was made, in ISO 8601.", "TIME", parse=datetime.fromisoformat)
Month = Annotated[str, MONTH]
Basis = Annotated[
    Literal["loaded", "direct", "working", "invoiced"],
    Param("Everything, all but idle and overhead, working time only, or as invoiced."),
]
