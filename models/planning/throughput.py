"""What more work from the same hardware does to unit costs, and when self-hosting beats a hosted API."""

import math
from collections.abc import Mapping
from typing import TypedDict

from models.core.arithmetic import ratio
from models.core.errors import Refused
from models.core.filters import Filters
from models.planning.capacity import sizings
from models.planning.common import MONTH_HOURS, billed_months, check_amounts, find_workload, workloads
from models.published.snapshot import Snapshot
from models.reports.outcomes import outcomes

NO_TOKENS = "Load requests with input_tokens and output_tokens, or pull the engine's metrics."
GAIN_ASSUMPTIONS = (
    "The bill stays the same and there is demand for the extra work, so unit costs fall and cash does not.",
    "Measured utilization is the share of pod time with a request in flight. It is not spare capacity.",
)
HOSTED_COLUMNS = (
    *("workload", "hosted", "monthly_cost", "hosted_monthly_cost", "monthly_tokens"),
    *("break_even_monthly_tokens", "self_hosting_is_cheaper", "break_even_is_reachable"),
)
HOSTED_ASSUMPTIONS = (
    "Self-hosting costs what the workload's pods were billed, at any volume, without people or idle nodes.",
    "The hosted model is taken to be as good, on the same mix of tokens, with no cache discount.",
)


class _Traffic(TypedDict):
    workload: str
    cluster: str
    cost: float
    tokens: int
    input_tokens: int | None
    output_tokens: int | None
    requests: int | None
    utilization: float | None
    billed_cost: float


class TokenCost(_Traffic):
    cost_per_million_tokens: float


class _Share(TypedDict):
    service: str
    share: float


class UnitCost(TypedDict):
    workload: str | None
    unit: str
    cost: float | None
    estimated_cost: float | None
    cheaper_by: float


class Hosting(TypedDict):
    workload: str
    hosted: str
    cost_per_million_tokens: float
    hosted_per_million_tokens: float
    monthly_tokens: float
    break_even_monthly_tokens: float | None
    monthly_cost: float
    hosted_monthly_cost: float
    self_hosting_is_cheaper: bool
    most_monthly_tokens: float | None
    break_even_is_reachable: bool | None


class MonthlyCosts(TypedDict):
    tokens: float
    own: float
    hosted: float


def cheaper_by(gain: float = 0, utilization: float | None = None, target: float | None = None) -> float:
    """The share by which a unit's cost falls: 27% more throughput is 1 - 1/1.27, or 21.3%."""
    if not -1 < gain < math.inf:
        raise Refused(f"Throughput cannot change by {gain:.0%}. Give a gain above -100%.")
    if target is None:
        return 1 - 1 / (1 + gain)
    if utilization is None:
        raise Refused("Today's utilization is not measured. Give it beside the target.")
    if not (0 < utilization <= 1 and 0 < target <= 1):
        raise Refused("A utilization must be above 0% and at most 100%.")
    return 1 - utilization / target / (1 + gain)


def token_costs(snapshot: Snapshot, filters: Filters, workload: str | None = None) -> list[TokenCost]:
    """A row a workload whose tokens were counted, the dearest first."""
    known = workloads(snapshot, filters)
    names = [find_workload(workload, known)] if workload else [*known]
    rows = snapshot.read(_Traffic, "planning/token_costs", filters, workloads=names or [""])
    return [{**row, "cost_per_million_tokens": 1e6 * row["cost"] / row["tokens"]} for row in rows]


def unit_costs(snapshot: Snapshot, filters: Filters, costs: TokenCost, fall: float) -> list[UnitCost]:
    """A row for a workload's tokens, and one for each of its services' outcomes."""
    period = Filters(filters.first_day, filters.last_day)
    shares = {
        r["service"]: r["share"]
        for r in snapshot.read(_Share, "planning/service_shares", period, workload=costs["workload"])
    }
    units = [("million tokens", costs["cost_per_million_tokens"], fall)]
    units += [
        (
            f"1,000 verified outcomes of {row['service']}",
            row["cost_per_1000_verified"],
            fall * shares[row["service"]],
        )
        for row in outcomes(snapshot, period)
        if row["service"] in shares and row["cost_per_1000_verified"]
    ]
    return [
        {
            "workload": costs["workload"],
            "unit": unit,
            "cost": cost,
            "estimated_cost": cost * (1 - less),
            "cheaper_by": less,
        }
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


def saved_prices(snapshot: Snapshot) -> dict[str, tuple[float, float]]:
    hosted = snapshot.settings.planning.hosted
    return {name: (price.input_per_million, price.output_per_million) for name, price in hosted.items()}


def break_even(monthly_cost: float, input_share: float, input_price: float, output_price: float) -> float | None:
    """The tokens a month at which a hosted API, priced by the million, costs as much. None if it is free."""
    return ratio(monthly_cost * 1e6, input_share * input_price + (1 - input_share) * output_price)


def self_hosting(
    snapshot: Snapshot,
    filters: Filters,
    prices: Mapping[str, tuple[float, float]],
    workload: str | None = None,
) -> list[Hosting]:
    """A row a workload and hosted API. `prices` are for a million input and a million output tokens."""
    for input_price, output_price in prices.values():
        check_amounts(input_price=input_price, output_price=output_price)
    months = billed_months(snapshot, filters)
    rates: dict[str, float] = {}
    for sizing in sizings(snapshot, filters):
        if sizing.row["capacity_rate"]:
            name, tested = str(sizing.row["workload"]), float(sizing.row["capacity_rate"])
            rates[name] = min(tested, rates.get(name, tested))
    rows: list[Hosting] = []
    for costs in token_costs(snapshot, filters, workload):
        if costs["input_tokens"] is None or costs["output_tokens"] is None:
            continue
        counted = costs["input_tokens"] + costs["output_tokens"]
        share, monthly_cost = costs["input_tokens"] / counted, costs["billed_cost"] / months[costs["cluster"]]
        # Time whose tokens were not counted is taken to be like the time whose tokens were.
        monthly_tokens = monthly_cost * costs["tokens"] / costs["cost"]
        rate = rates.get(costs["workload"])
        most = ratio(rate and rate * 3600 * MONTH_HOURS * counted, costs["requests"])
        for name, (input_price, output_price) in prices.items():
            price = share * input_price + (1 - share) * output_price
            volume = break_even(monthly_cost, share, input_price, output_price)
            rows.append(
                {
                    "workload": costs["workload"],
                    "hosted": name,
                    "cost_per_million_tokens": costs["cost_per_million_tokens"],
                    "hosted_per_million_tokens": price,
                    "monthly_tokens": monthly_tokens,
                    "break_even_monthly_tokens": volume,
                    "monthly_cost": monthly_cost,
                    "hosted_monthly_cost": price * monthly_tokens / 1e6,
                    "self_hosting_is_cheaper": costs["cost_per_million_tokens"] < price,
                    "most_monthly_tokens": most,
                    "break_even_is_reachable": None if most is None or volume is None else volume <= most,
                }
            )
    return rows


def hosting_verdict(row: Hosting) -> str:
    if row["self_hosting_is_cheaper"]:
        return "At today's volume, self-hosting is cheaper."
    reach = {
        None: "A load test would show whether today's replicas can serve the break-even volume.",
        True: "By the load test, today's replicas can serve the break-even volume under an even load.",
        False: "By the load test, today's replicas cannot serve the break-even volume.",
    }
    return f"At today's volume, the hosted API is cheaper. {reach[row['break_even_is_reachable']]}"


def millions(tokens: float) -> str:
    return f"{tokens / 1e6:,.{0 if tokens >= 1e8 else 1}f} million" if tokens >= 1e6 else f"{tokens:,.0f}"


def cost_lines(row: Hosting) -> list[MonthlyCosts]:
    """Both ways' monthly cost at no volume, and well past today's and the break-even."""
    far = 1.3 * max(row["monthly_tokens"], row["break_even_monthly_tokens"] or 0)
    return [
        {
            "tokens": tokens,
            "own": row["monthly_cost"],
            "hosted": tokens * row["hosted_per_million_tokens"] / 1e6,
        }
        for tokens in (0, far)
    ]
