"""Cost per completed request: what can be said of a service before it has outcomes."""

from typing import TypedDict

from models.core.errors import Command, Message
from models.core.filters import Filters
from models.published.snapshot import Snapshot
from models.reports.caveats import caveats_of_services

BASIS = (
    "A service's fully loaded cost divided by its error-free requests, "
    "on the days that its records or engine counters cover. The answers' quality is not checked."
)
NEXT_STEP = Message(
    Command(
        "load outcomes FILE",
        "For a verified figure, load a file with each task's service, finished_at and verdict <how>.",
    )
)


class _Costs(TypedDict):
    service: str
    cost_per_completed_request: float
    completed_requests: int
    cost: float
    days: int


class RequestCost(_Costs):
    caveat: str | None


def request_costs(snapshot: Snapshot, filters: Filters) -> list[RequestCost]:
    rows = snapshot.read(_Costs, "reports/request_costs", filters)
    caveats = caveats_of_services(snapshot, filters, [row["service"] for row in rows]) if rows else {}
    return [{**row, "caveat": caveats[row["service"]]} for row in rows]
