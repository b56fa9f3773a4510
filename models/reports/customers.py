"""What each end customer costs, against the value of their verified tasks."""

from typing import TypedDict

from models.core.errors import Message, Setting
from models.core.filters import EVERYTHING, Filters
from models.published.snapshot import Snapshot
from models.reports.outcomes import tallies
from models.reports.outcomes.figures import figures
from models.reports.outcomes.reasons import is_countable

NO_CUSTOMERS = Message(
    "No request or outcome names a customer.",
    Setting("dialects", "Give them a `customer` column, or name the spans' attribute for it <how>."),
)


class Customer(TypedDict):
    customer: str | None
    tasks: int
    verified: int | None
    cost: float | None
    cost_awaiting_outcomes: float
    value: float | None
    margin: float | None


def customers(
    snapshot: Snapshot, filters: Filters = EVERYTHING, search: str = "", limit: int | None = None
) -> list[Customer]:
    partial, uncounted = [], []
    for (name, _), tally in tallies(snapshot, filters, with_caveats=False).items():
        service = snapshot.settings.service(name)
        if tally.hides_cost:
            partial.append(name)
        elif not is_countable(tally, service) or figures(tally, service)["estimated"]:
            uncounted.append(name)
    return snapshot.read(
        Customer, "reports/customers", filters, partial=partial, uncounted=uncounted, search=search.strip(), limit=limit
    )
