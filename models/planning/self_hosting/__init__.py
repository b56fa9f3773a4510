"""When self-hosting beats a hosted API: by verified outcomes where both are measured, else by tokens."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypedDict

from models.core.arithmetic import ratio
from models.core.filters import Filters
from models.planning.capacity import sizings
from models.planning.common import MONTH_HOURS, billed_months, validate_amounts
from models.planning.compare import sides_of
from models.planning.compare.full_cost import with_idle_and_standby
from models.planning.compare.verdict import Side, compare
from models.planning.throughput import token_costs
from models.published.snapshot import Snapshot
from models.reports.caveats import caveats_of_workloads, usage_caveats

COLUMNS = (
    *("workload", "hosted", "compared_by", "monthly_cost", "hosted_monthly_cost", "monthly_tokens"),
    *("break_even_monthly_tokens", "self_hosting_is_cheaper", "break_even_is_reachable", "caveat"),
)
ASSUMPTIONS = (
    "Self-hosting costs the workload's pods, warm hold included, and their share of idle nodes, but no staff.",
    "By verified outcomes, both sides are measured, and are assumed to do the same tasks.",
    "By tokens, the hosted model is assumed to be as good. Given prices get no cache discount.",
)
BY_OUTCOMES, BY_MEASURED_PRICE, BY_GIVEN_PRICES = "verified outcomes", "measured price", "given prices"
_MIN_HOSTED_SHARE, _MIN_TASK_OVERLAP, _MAX_TOKEN_MIX_GAP = 0.8, 0.5, 0.1


class _Quality(TypedDict):
    """Known only where both sides have outcomes."""

    service: str | None
    hosted_service: str | None
    cost_per_verified: float | None
    hosted_cost_per_verified: float | None
    pass_rate: float | None
    hosted_pass_rate: float | None


class Hosting(_Quality):
    workload: str
    hosted: str
    compared_by: str
    cost_per_million_tokens: float
    hosted_per_million_tokens: float
    """For the work that a million of the workload's tokens do."""
    monthly_tokens: float
    break_even_monthly_tokens: float | None
    monthly_cost: float
    monthly_idle_cost: float
    monthly_warm_hold_cost: float
    hosted_monthly_cost: float
    self_hosting_is_cheaper: bool | None
    """None where the cheaper side cannot be chosen: it fails its requirement, its cost is a lower bound, or the
    workload may do more than was counted."""
    most_monthly_tokens: float | None
    break_even_is_reachable: bool | None
    note: str | None
    caveat: str | None


class HostedModel(TypedDict):
    name: str
    per_million_tokens: float | None
    input_share: float | None
    services: list[str]


class _CapacityCost(TypedDict):
    workload: str
    service: str | None
    idle_cost: float
    warm_hold_cost: float


class _Offer(NamedTuple):
    name: str
    compared_by: str
    per_million_tokens: float
    note: str | None = None
    sides: tuple[Side, Side] | None = None
    """The self-hosted service, and the hosted one."""


def saved_prices(snapshot: Snapshot) -> dict[str, tuple[float, float]]:
    hosted = snapshot.settings.planning.hosted
    return {name: (price.input_per_million, price.output_per_million) for name, price in hosted.items()}


def hosted_models(snapshot: Snapshot, filters: Filters) -> list[HostedModel]:
    return snapshot.read(HostedModel, "planning/self_hosting/hosted_models", filters)


def break_even(monthly_cost: float, per_million_tokens: float) -> float | None:
    """The tokens a month at which a hosted API costs as much. None if it is free."""
    return ratio(monthly_cost * 1e6, per_million_tokens)


def self_hosting(
    snapshot: Snapshot,
    filters: Filters,
    prices: Mapping[str, tuple[float, float]],
    workload: str | None = None,
    measured: bool = True,
) -> list[Hosting]:
    """One row per workload and hosted API: those of `prices`, for a million input and a million output tokens,
    and if `measured`, each that the ledger has calls to."""
    for input_price, output_price in prices.values():
        validate_amounts(input_price=input_price, output_price=output_price)
    period = filters.period
    months, rates = billed_months(snapshot, filters), _tested_rates(snapshot, filters)
    capacity = {r["workload"]: r for r in snapshot.read(_CapacityCost, "planning/self_hosting/capacity_costs", period)}
    models = hosted_models(snapshot, period) if measured else []
    sides = {one.name: one for one in sides_of(snapshot, period, "loaded") if not one.figures["why"]} if models else {}
    rows: list[Hosting] = []
    served = token_costs(snapshot, filters, workload)
    names = [costs["workload"] for costs in served]
    caveats, in_doubt = caveats_of_workloads(snapshot, filters, names), usage_caveats(snapshot, filters, names)
    for costs in served:
        if costs["input_tokens"] is None or costs["output_tokens"] is None:
            continue
        own, length = capacity[costs["workload"]], months[costs["cluster"]]
        counted = costs["input_tokens"] + costs["output_tokens"]
        share, monthly_cost = costs["input_tokens"] / counted, (costs["billed_cost"] + own["idle_cost"]) / length
        # Time whose tokens were not counted is taken to be like the time whose tokens were.
        monthly_tokens = costs["billed_cost"] / length * costs["tokens"] / costs["cost"]
        each = 1e6 * monthly_cost / monthly_tokens
        rate = rates.get(costs["workload"])
        most = ratio(rate and rate * 3600 * MONTH_HOURS * counted, costs["requests"])
        side = sides.get(own["service"] or "")
        offers = [
            _Offer(name, BY_GIVEN_PRICES, share * one + (1 - share) * other) for name, (one, other) in prices.items()
        ]
        offers += _measured(models, sides, side and with_idle_and_standby(snapshot, side), each, share)
        for offer in sorted(offers, key=lambda one: one.sides is None):
            volume = break_even(monthly_cost, offer.per_million_tokens)
            rows.append(
                {
                    "workload": costs["workload"],
                    "hosted": offer.name,
                    "compared_by": offer.compared_by,
                    "cost_per_million_tokens": each,
                    "hosted_per_million_tokens": offer.per_million_tokens,
                    "monthly_tokens": monthly_tokens,
                    "break_even_monthly_tokens": volume,
                    "monthly_cost": monthly_cost,
                    "monthly_idle_cost": own["idle_cost"] / length,
                    "monthly_warm_hold_cost": own["warm_hold_cost"] / length,
                    "hosted_monthly_cost": offer.per_million_tokens * monthly_tokens / 1e6,
                    "self_hosting_is_cheaper": _is_cheaper(each, offer, bool(in_doubt[costs["workload"]])),
                    "most_monthly_tokens": most,
                    "break_even_is_reachable": None if most is None or volume is None else volume <= most,
                    **_quality(offer),
                    "note": offer.note,
                    "caveat": caveats[costs["workload"]],
                }
            )
    return rows


def _tested_rates(snapshot: Snapshot, filters: Filters) -> dict[str, float]:
    rates: dict[str, float] = {}
    for sizing in sizings(snapshot, filters):
        if sizing.row["capacity_rate"]:
            name, tested = str(sizing.row["workload"]), float(sizing.row["capacity_rate"])
            rates[name] = min(tested, rates.get(name, tested))
    return rates


def _measured(
    models: list[HostedModel], sides: dict[str, Side], own: Side | None, per_million_tokens: float, input_share: float
) -> Iterator[_Offer]:
    for model in models:
        hosted = [
            sides[name] for name in model["services"] if name in sides and sides[name].hosted_share >= _MIN_HOSTED_SHARE
        ]
        pairs = [(own, one) for one in hosted if own and _common_tasks(own, one) >= _MIN_TASK_OVERLAP]
        for first, second in pairs:
            judged = compare(first, second)
            price = per_million_tokens * second.cost_per_verified / first.cost_per_verified
            name = f"{model['name']} ({second.name})"
            yield _Offer(name, BY_OUTCOMES, price, " ".join([judged.verdict, *judged.warnings]), (first, second))
        if not pairs and model["per_million_tokens"] is not None:
            theirs = model["input_share"] or 0
            notes = [
                f"If {own.name} and {one.name} do the same tasks, give their outcomes the same task_type, "
                "or compare the two services."
                for one in hosted
                if own and one.name != own.name and None in (*own.mix, *one.mix)
            ]
            if abs(theirs - input_share) > _MAX_TOKEN_MIX_GAP:
                notes.append(
                    f"Its price was measured on {theirs:.0%} input tokens, and this workload has {input_share:.0%}."
                )
            yield _Offer(model["name"], BY_MEASURED_PRICE, model["per_million_tokens"], " ".join(notes) or None)


def _common_tasks(*sides: Side) -> float:
    """The share of their tasks that are of the same named types. Two tasks without a type need not be alike."""
    shares = [{kind: n / (sum(one.mix.values()) or 1) for kind, n in one.mix.items() if kind} for one in sides]
    return sum(min(one.get(kind, 0) for one in shares) for kind in shares[0])


def _is_cheaper(per_million_tokens: float, offer: _Offer, may_be_busier: bool) -> bool | None:
    is_cheaper = per_million_tokens < offer.per_million_tokens
    if may_be_busier and not is_cheaper:
        return None
    cheaper = offer.sides and offer.sides[0 if is_cheaper else 1]
    return None if cheaper and (cheaper.is_lower_bound or cheaper.figures["meets_requirement"] is False) else is_cheaper


def _quality(offer: _Offer) -> _Quality:
    own, hosted = (one.figures for one in offer.sides) if offer.sides else (None, None)
    return {
        "service": own["service"] if own else None,
        "hosted_service": hosted["service"] if hosted else None,
        "cost_per_verified": own["cost_per_verified"] if own else None,
        "hosted_cost_per_verified": hosted["cost_per_verified"] if hosted else None,
        "pass_rate": own["pass_rate"] if own else None,
        "hosted_pass_rate": hosted["pass_rate"] if hosted else None,
    }


def verdict(row: Hosting) -> str:
    return " ".join(filter(None, (_cheaper_way(row), row["caveat"])))


def _cheaper_way(row: Hosting) -> str:
    if row["self_hosting_is_cheaper"] is None:
        return "The side that looks cheaper fails its requirement, or the figures are incomplete."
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


def far_end(row: Hosting) -> tuple[float, float]:
    """For a chart: a monthly volume well past today's and the break-even, and the API's cost for it."""
    tokens = 1.3 * max(row["monthly_tokens"], row["break_even_monthly_tokens"] or 0)
    return tokens, tokens * row["hosted_per_million_tokens"] / 1e6
