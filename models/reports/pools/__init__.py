"""Shared pools: their tariffs, a trial of each split, and reserved GPUs."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple, TypedDict

from models.core.days import DAY
from models.core.errors import Command, Refused
from models.core.filters import EVERYTHING, Filters
from models.core.names import some_of
from models.core.settings.accounting import Workload
from models.published.snapshot import Snapshot
from models.reports.other_policy import pool_under
from models.reports.periods import billed_days
from models.reports.prices.unset import question, unset_prices

BREAK_EVEN_DAYS = 30
_TOKENS = ("uncached_input_tokens", "cached_input_tokens", "output_tokens")


class Prices(NamedTuple):
    """For a million tokens."""

    input: Decimal
    cached_input: Decimal
    output: Decimal

    def __str__(self) -> str:
        return (
            f"{self.input:,.4f} a million input tokens, {self.cached_input:,.4f} cached and {self.output:,.4f} output"
        )


class Tariff(TypedDict):
    starts: date
    ends: date | None
    workload: str
    input_per_million: float
    cached_input_per_million: float | None
    output_per_million: float
    currency: str
    load_id: int


class Reservation(TypedDict):
    starts: date
    ends: date | None
    team: str
    gpus: float
    cluster: str | None
    gpu_model: str | None
    load_id: int


class TariffUse(TypedDict):
    """A team's use of a pool and, for its owner, the whole pool's `recovered`, `pool_cost` and `gain`."""

    workload: str
    team: str
    input_tokens: int
    output_tokens: int
    input_per_million: float | None
    output_per_million: float | None
    price: float
    replaced_cost: float
    at_cost: float
    recovered: float | None
    pool_cost: float | None
    gain: float | None


class ReservedUse(TypedDict):
    team: str
    scope: str | None
    gpus: float
    reserved_gpu_hours: float
    held_gpu_hours: float
    working_gpu_hours: float | None
    unused_gpu_hours: float
    unused_cost: float


class SplitTrial(TypedDict):
    team: str
    seconds: Decimal
    tokens: Decimal | None
    tariff: Decimal | None


def tariffs(snapshot: Snapshot) -> list[Tariff]:
    return snapshot.read(Tariff, "reports/pools/tariffs")


def reservations(snapshot: Snapshot) -> list[Reservation]:
    return snapshot.read(Reservation, "reports/pools/reservations")


def tariff_use(snapshot: Snapshot, filters: Filters) -> list[TariffUse]:
    return snapshot.read(TariffUse, "reports/pools/tariff_use", filters)


def reserved_use(snapshot: Snapshot, filters: Filters) -> list[ReservedUse]:
    """A reservation can span clusters, so only the filter's period and teams apply."""
    return snapshot.read(ReservedUse, "reports/pools/reserved_use", filters)


def pools(snapshot: Snapshot, period: Filters = EVERYTHING) -> list[str]:
    """The workloads with request records, those with the most teams first."""
    return snapshot.column(str, "reports/pools/pools", period, name=None)


def break_even(snapshot: Snapshot, workload: str, period: Filters | None = None) -> Prices | None:
    """The prices at which counted tokens pay for their cost, idle and overhead; by default in the last 30 billed days.

    Cached and output tokens are priced by the default weights of the split by tokens.
    """
    if period is None:
        last = max(billed_days(snapshot))
        period = Filters(last - (BREAK_EVEN_DAYS - 1) * DAY, last)
    default = Workload()
    weights = Prices(Decimal(1), Decimal(str(default.cached_token_weight)), Decimal(str(default.output_token_weight)))
    rows = pool_under(snapshot, period, workload, None, weights)
    tokens = sum(row[name] * weight for row in rows for name, weight in zip(_TOKENS, weights, strict=True))
    each = tokens and sum(row["replaced"] for row in rows) / tokens * 1_000_000
    is_known = each and not unset_prices(snapshot, period)
    return Prices(*(round(each * weight, 6) for weight in weights)) if is_known else None


def try_split(snapshot: Snapshot, period: Filters, name: str, prices: Prices | None) -> tuple[list[SplitTrial], str]:
    """Each team's bill for a workload under each split, with a note on the tariff's prices. Nothing is saved."""
    if snapshot.teams is not None:
        raise Refused("A split moves money between all the teams, so only an admin can try one.")
    if unset := unset_prices(snapshot, period):
        raise Refused(question(unset))
    found = snapshot.column(str, "reports/pools/pools", period, name=name)
    if not found:
        known = some_of(pools(snapshot, period), 10) or "none"
        raise Refused(
            f"No workload {name!r} has request records in this month. These have: {known}.",
            Command("load requests FILE", "Load its records <how>."),
        )
    if len(found) > 1:
        raise Refused(f"{name!r} names several workloads ({some_of(found)}). Give one in full.")
    [workload], origin = found, "as given"
    if prices is None and (last := snapshot.exact_rows("reports/pools/last_tariff", period, workload=workload)):
        prices, origin = Prices(*last[0].values()), "the month's last"
    elif prices is None:
        prices, origin = break_even(snapshot, workload, period), "the month's break-even price"
    priced = prices or Prices(*[Decimal(0)] * 3)
    seconds, tokens, tariff = (
        {row["team"]: row for row in pool_under(snapshot, period, workload, split, priced)}
        for split in ("seconds", "tokens", None)
    )
    has_counts = any(row[name] for row in tariff.values() for name in _TOKENS)
    rows: list[SplitTrial] = [
        {
            "team": snapshot.display_name("team", team),
            "seconds": _amount(seconds, team, "cost"),
            "tokens": _amount(tokens, team, "cost") if has_counts else None,
            "tariff": _amount(tariff, team, "bill") if has_counts else None,
        }
        for team in sorted({*seconds, *tokens, *tariff})
    ]
    note = f"The tariff is {origin}: {priced}." if has_counts else "Its records have no token counts."
    return rows, f"{workload}, with the idle and overhead that came with it, before adjustments. {note}"


def _amount(rows: dict[str, dict[str, Decimal]], team: str, column: str) -> Decimal:
    return round(rows[team][column] if team in rows else Decimal(0), 2) + 0
