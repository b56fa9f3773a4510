"""Is pre-warming worth it? What a requester's pre-warms cost, against the waiting that they avoided."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from models.core.arithmetic import ratio, sum_if_all_known
from models.core.filters import Filters
from models.core.names import some_of
from models.core.rows import grouped, sum_of
from models.planning.common import CASH_CAVEAT, billed_months, validate_amounts, workloads
from models.published.snapshot import Snapshot
from models.reports.caveats import usage_caveats
from models.reports.outcomes.intervals import wilson

MIN_PREWARMS = 20
COLUMNS = (
    *("team", "hits", "misses", "hit_rate", "cost", "cost_per_hit", "wait_avoided_s"),
    *("price_per_avoided_s", "break_even_hit_rate", "is_worth_it"),
)
ASSUMPTIONS = (
    "Hits, misses and cost are measured; open pre-warms are left out. The rest is estimated, and includes "
    "pre-warm time too brief for the bill.",
    "A hit is assumed to save one whole load, or the pre-warm's length if shorter. It may save less.",
    CASH_CAVEAT,
)


class _Sums(TypedDict):
    hits: int
    misses: int
    hit_cost: float
    miss_cost: float
    hit_unbilled: float
    miss_unbilled: float
    unpriced: int
    wait_avoided_s: float


class PrewarmCounts(_Sums):
    team: str
    workload: str | None
    load_seconds: float | None


class Requester(TypedDict):
    team: str
    hits: int
    misses: int
    hit_rate: float
    hit_rate_low: float | None
    hit_rate_high: float | None
    cost: float
    miss_cost: float
    cost_per_hit: float | None
    estimated_unbilled_cost: float | None
    wait_avoided_s: float | None
    price_per_avoided_s: float | None
    worth_of_wait_avoided: float | None
    break_even_hit_rate: float | None
    is_worth_it: bool | None
    is_thin: bool
    workloads: list[str]
    caveat: str | None
    """Why some of its misses may have been hits. They then get no verdict against them."""


class Totals(TypedDict):
    cost_per_hit: float | None
    wait_avoided_s: float | None
    price_per_avoided_s: float | None


def prewarm_worth(
    snapshot: Snapshot, filters: Filters, worth_per_hour: float | None, load_seconds: float | None = None
) -> list[Requester]:
    """One row per requesting team, by the cost of misses."""
    validate_amounts(worth_of_waiting=worth_per_hour, load_time=load_seconds)
    parts = snapshot.read(PrewarmCounts, "planning/prewarms", filters, load_seconds=load_seconds)
    in_doubt = usage_caveats(snapshot, filters, [part["workload"] for part in parts if part["workload"]])
    rows = [judge(own, worth_per_hour, in_doubt) for own in grouped(parts, lambda part: part["team"]).values()]
    return sorted(rows, key=lambda row: -row["miss_cost"])


def months_billed(snapshot: Snapshot, filters: Filters, row: Requester) -> float:
    """How long the requester's clusters were billed in the period."""
    known, months = workloads(snapshot, filters.period), billed_months(snapshot, filters.period)
    own = [months[known[name]["cluster"]] for name in row["workloads"] if name in known]
    return max(own or months.values(), default=0)


def monthly_misses(snapshot: Snapshot, filters: Filters, rows: Sequence[Requester]) -> float | None:
    """What stopping would save a month. A hit's load is paid for either way."""
    return sum_if_all_known(ratio(row["miss_cost"], months_billed(snapshot, filters, row)) for row in rows)


def judge(
    parts: Sequence[PrewarmCounts], worth_per_hour: float | None, in_doubt: Mapping[str, str | None]
) -> Requester:
    """One requester's figures, from its row for each workload."""
    sums = sum_of(parts, _Sums)
    hits, misses, hit_cost, miss_cost = sums["hits"], sums["misses"], sums["hit_cost"], sums["miss_cost"]
    hit_unbilled, miss_unbilled, unpriced = sums["hit_unbilled"], sums["miss_unbilled"], sums["unpriced"]
    avoided = None
    if all(part["load_seconds"] is not None for part in parts if part["hits"]):
        avoided = sums["wait_avoided_s"]
    each_avoids = ratio(avoided, hits) if hits else max(part["load_seconds"] or 0 for part in parts) or None
    all_cost = None if unpriced else hit_cost + miss_cost + hit_unbilled + miss_unbilled
    break_even = None
    if worth_per_hour is not None and each_avoids is not None and all_cost is not None:
        # With no hit yet, or no miss, the other kind stands in for its cost.
        each_hit = (hit_cost + hit_unbilled) / hits if hits else all_cost / misses
        each_miss = (miss_cost + miss_unbilled) / misses if misses else each_hit
        break_even = break_even_hit_rate(each_hit, each_miss, each_avoids * worth_per_hour / 3600)
    worth = None if avoided is None or worth_per_hour is None else avoided * worth_per_hour / 3600
    is_worth_it = False if not hits else None if worth is None or all_cost is None else worth >= all_cost
    names = [part["workload"] for part in parts if part["workload"]]
    caveat = next(filter(None, map(in_doubt.get, names)), None)
    low, high = wilson(hits, hits + misses) or (None, None)
    return {
        "team": parts[0]["team"],
        "hits": hits,
        "misses": misses,
        "hit_rate": hits / (hits + misses),
        "hit_rate_low": low,
        "hit_rate_high": high,
        "cost": hit_cost + miss_cost,
        "miss_cost": miss_cost,
        "cost_per_hit": ratio(hit_cost + miss_cost, hits),
        "estimated_unbilled_cost": None if unpriced else hit_unbilled + miss_unbilled,
        "wait_avoided_s": avoided,
        "price_per_avoided_s": ratio(all_cost, avoided),
        "worth_of_wait_avoided": worth,
        "break_even_hit_rate": break_even,
        "is_worth_it": None if caveat and not is_worth_it else is_worth_it,
        "is_thin": hits + misses < MIN_PREWARMS,
        "workloads": names,
        "caveat": caveat,
    }


def break_even_hit_rate(hit_cost: float, miss_cost: float, hit_worth: float) -> float | None:
    """The hit rate at which hits earn what the misses lose. None if even a hit loses."""
    gain = hit_worth - hit_cost
    return None if gain < 0 else ratio(miss_cost, gain + miss_cost)


def totals(rows: Sequence[Requester]) -> Totals:
    cost = sum(row["cost"] for row in rows)
    unbilled = sum_if_all_known(row["estimated_unbilled_cost"] for row in rows)
    avoided = sum_if_all_known(row["wait_avoided_s"] for row in rows)
    return {
        "cost_per_hit": ratio(cost, sum(row["hits"] for row in rows)),
        "wait_avoided_s": avoided,
        "price_per_avoided_s": None if unbilled is None else ratio(cost + unbilled, avoided),
    }


def verdict(rows: Sequence[Requester]) -> str:
    teams = grouped(rows, lambda row: row["is_worth_it"])
    openings = {True: "Worth it", False: "Not worth it"}
    return " ".join(f"{openings[one]}: {some_of(row['team'] for row in teams[one])}." for one in openings if teams[one])


def doubts(rows: Sequence[Requester]) -> list[str]:
    cases = {
        f"Limited data, with under {MIN_PREWARMS} verdicts": [row for row in rows if row["is_thin"]],
        "No load time was measured, so give one to estimate the waiting avoided": [
            row for row in rows if row["wait_avoided_s"] is None
        ],
        "A finding makes the pods' busy time uncertain, so some misses may have been hits": [
            row for row in rows if row["caveat"]
        ],
        "Some pre-warms found no pod or workload, so their cost is not known": [
            row for row in rows if row["estimated_unbilled_cost"] is None
        ],
    }
    return [f"{doubt}: {some_of(row['team'] for row in own)}." for doubt, own in cases.items() if own]
