"""What more work from the same hardware does to unit costs."""

import math
from typing import TypedDict

from models.core.errors import Refused
from models.core.filters import Filters
from models.planning.common import find_workload, workloads
from models.published.snapshot import Snapshot
from models.reports.outcomes import outcomes

NO_TOKENS = "Load requests with input_tokens and output_tokens, or pull the engine's metrics."
GAIN_ASSUMPTIONS = (
    "The bill stays the same and there is demand for the extra work, so unit costs fall and cash does not.",
    "Measured utilization is the share of pod time with a request in flight. It is not spare capacity.",
)


class TokenCost(TypedDict):
    workload: str
    cluster: str
    cost: float
    tokens: int
    input_tokens: int | None
    output_tokens: int | None
    requests: int | None
    utilization: float | None
    billed_cost: float
    cost_per_million_tokens: float


class UnitCost(TypedDict):
    workload: str | None
    unit: str
    cost: float | None
    estimated_cost: float | None
    cheaper_by: float


def cheaper_by(gain: float = 0, utilization: float | None = None, target: float | None = None) -> float:
    """The share by which a unit's cost falls: 27% more throughput is 1 - 1/1.27, or 21.3%."""
    if not -1 < gain < math.inf:
        raise Refused(f"Throughput cannot change by {gain:.0%}. Give a gain above -100%.")
    if target is None:
        return 1 - 1 / (1 + gain)
    if utilization is None:
        raise Refused("Today's utilization is not measured. Give it along with the target.")
    if not (0 < utilization <= 1 and 0 < target <= 1):
        raise Refused("A utilization must be above 0% and at most 100%.")
    return 1 - utilization / target / (1 + gain)


def token_costs(snapshot: Snapshot, filters: Filters, workload: str | None = None) -> list[TokenCost]:
    """One row per workload whose tokens were counted, most expensive first."""
    known = workloads(snapshot, filters)
    names = [find_workload(workload, known)] if workload else [*known]
    return snapshot.read(TokenCost, "planning/token_costs", filters, workloads=names)


def unit_costs(snapshot: Snapshot, filters: Filters, costs: TokenCost, fall: float) -> list[UnitCost]:
    """A row for a workload's tokens, and one for each of its services' outcomes."""
    shares = snapshot.lookup(str, float, "planning/service_shares", filters.period, workload=costs["workload"])
    units = [("million tokens", costs["cost_per_million_tokens"], fall)] + [
        (f"1,000 verified outcomes of {row['service']}", each, fall * shares[row["service"]])
        for row in outcomes(snapshot, filters.period)
        if row["service"] in shares and (each := row["cost_per_1000_verified"])
    ]
    return [
        UnitCost(workload=costs["workload"], unit=unit, cost=cost, estimated_cost=cost * (1 - less), cheaper_by=less)
        for unit, cost, less in units
    ]


def gains(
    snapshot: Snapshot,
    filters: Filters,
    workload: str | None,
    gain: float,
    utilization: float | None = None,
    target: float | None = None,
) -> list[UnitCost]:
    """`unit_costs` of each workload, from its measured utilization unless given; else the bare share."""
    rows = []
    for costs in token_costs(snapshot, filters, workload):
        if (today := costs["utilization"] if utilization is None else utilization) or target is None:
            rows += unit_costs(snapshot, filters, costs, cheaper_by(gain, today, target))
    if rows:
        return rows
    fall = cheaper_by(gain, utilization, target)
    return [{"workload": None, "unit": "any", "cost": None, "estimated_cost": None, "cheaper_by": fall}]
