"""Is pre-warming worth it? What a requester's guesses cost, against the waiting that they spared."""

from collections.abc import Sequence
from itertools import groupby

from models.core.filters import Filters
from models.core.names import some_of
from models.core.sql import Row
from models.planning.common import CASH_CAVEAT, check_amounts
from models.published.snapshot import Snapshot
from models.reports.intervals import wilson
from models.reports.outcomes_figures import ratio

FEW_PREWARMS = 20
COLUMNS = (
    *("team", "hits", "misses", "hit_rate", "cost", "cost_per_hit", "wait_avoided_s"),
    *("price_per_avoided_s", "break_even_hit_rate", "is_worth_it"),
)
ASSUMPTIONS = (
    "Hits, misses and cost are measured; open pre-warms are left out. The rest is estimated, and includes "
    "pre-warm time too brief for the bill.",
    "A hit is taken to spare one whole load, or the pre-warm's length if shorter. It may spare less.",
    CASH_CAVEAT,
)


def prewarm_worth(
    snapshot: Snapshot,
    filters: Filters,
    worth_per_hour: float | None = None,
    load_seconds: float | None = None,
) -> list[Row]:
    """A row a requesting team, the dearest misses first."""
    check_amounts(worth_of_waiting=worth_per_hour, load_time=load_seconds)
    parts = snapshot.rows("planning/prewarms", filters, load_seconds=load_seconds)
    rows = [{"team": team} | judge([*own], worth_per_hour) for team, own in groupby(parts, lambda p: p["team"])]
    return sorted(rows, key=lambda row: -row["miss_cost"])


def judge(parts: Sequence[Row], worth_per_hour: float | None) -> Row:
    """One requester's figures, from its row for each workload."""
    hits, misses, hit_cost, miss_cost, hit_unbilled, miss_unbilled, unpriced = (
        sum(part[name] for part in parts)
        for name in ("hits", "misses", "hit_cost", "miss_cost", "hit_unbilled", "miss_unbilled", "unpriced")
    )
    avoided = None
    if all(part["load_seconds"] is not None for part in parts if part["hits"]):
        avoided = sum(part["wait_avoided_s"] for part in parts)
    each_avoids = ratio(avoided, hits) if hits else max(part["load_seconds"] or 0 for part in parts) or None
    all_cost = None if unpriced else hit_cost + miss_cost + hit_unbilled + miss_unbilled
    break_even = None
    if worth_per_hour is not None and each_avoids is not None and all_cost is not None:
        # With no hit yet, or no miss, the other kind stands in for its cost.
        each_hit = (hit_cost + hit_unbilled) / hits if hits else all_cost / misses
        each_miss = (miss_cost + miss_unbilled) / misses if misses else each_hit
        break_even = break_even_hit_rate(each_hit, each_miss, each_avoids * worth_per_hour / 3600)
    worth = None if avoided is None or worth_per_hour is None else avoided * worth_per_hour / 3600
    low, high = wilson(hits, hits + misses) or (None, None)
    return {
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
        "is_worth_it": False if not hits else None if worth is None or all_cost is None else worth >= all_cost,
        "is_thin": hits + misses < FEW_PREWARMS,
        "workloads": [part["workload"] for part in parts if part["workload"]],
    }


def break_even_hit_rate(hit_cost: float, miss_cost: float, hit_worth: float) -> float | None:
    """The hit rate at which hits earn what the misses lose. None if even a hit loses."""
    gain = hit_worth - hit_cost
    return None if gain < 0 else ratio(miss_cost, gain + miss_cost)


def totals(rows: Sequence[Row]) -> Row:
    known = {
        name: None if any(row[name] is None for row in rows) else sum(row[name] for row in rows)
        for name in ("hits", "cost", "estimated_unbilled_cost", "wait_avoided_s")
    }
    cost, unbilled, avoided = known["cost"] or 0, known["estimated_unbilled_cost"], known["wait_avoided_s"]
    return {
        "cost_per_hit": ratio(cost, known["hits"]),
        "wait_avoided_s": avoided,
        "price_per_avoided_s": None if unbilled is None else ratio(cost + unbilled, avoided),
    }


def verdict(rows: Sequence[Row]) -> str:
    teams = {
        opening: [row["team"] for row in rows if row["is_worth_it"] is is_worth_it]
        for opening, is_worth_it in (
            ("Worth it:", True),
            ("Not worth it:", False),
        )
    }
    return " ".join(f"{opening} {some_of(names)}." for opening, names in teams.items() if names)


def doubts(rows: Sequence[Row]) -> list[str]:
    cases = {
        f"Thin data, with under {FEW_PREWARMS} verdicts": [row for row in rows if row["is_thin"]],
        "No load time was measured, so give one to estimate the waiting avoided": [
            row for row in rows if row["wait_avoided_s"] is None
        ],
        "Some pre-warms found no pod or workload, so their cost is not known": [
            row for row in rows if row["estimated_unbilled_cost"] is None
        ],
    }
    return [f"{doubt}: {some_of(row['team'] for row in own)}." for doubt, own in cases.items() if own]
