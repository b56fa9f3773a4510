from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, get_args

from models.core.days import DAY

Role = Literal["cluster", "team", "service"]
ROLES: tuple[Role, ...] = get_args(Role)


@dataclass(frozen=True)
class Filters:
    """What a report is narrowed to. Both days are included, and anything left empty picks everything."""

    first_day: date | None = None
    last_day: date | None = None
    clusters: tuple[str, ...] = ()
    teams: tuple[str, ...] = ()
    services: tuple[str, ...] = ()

    @property
    def period(self) -> "Filters":
        """The same days, with everything picked."""
        return Filters(self.first_day, self.last_day)

    def period_before(self) -> "Filters | None":
        """The same filters on as many days again, ending the day before."""
        if self.first_day is None or self.last_day is None:
            return None
        length = self.last_day - self.first_day + DAY
        return replace(self, first_day=self.first_day - length, last_day=self.last_day - length)


EVERYTHING = Filters()
