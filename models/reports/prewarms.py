"""How often pre-warms guessed right, and what the wrong guesses cost."""

from datetime import date, datetime
from typing import NotRequired, TypedDict

from models.core.filters import EVERYTHING, Filters
from models.core.rows import columns_of
from models.published.snapshot import Snapshot


class _Headline(TypedDict):
    prewarms: int
    hits: int
    misses: int
    open: int
    hit_rate: float | None
    miss_cost: float
    estimated_unbilled_cost: float | None
    inferred: int
    inferred_miss_cost: float


class Prewarms(_Headline):
    """Of the last four columns, it has the one that it is grouped by."""

    miss_gpu_hours: float
    cost: float
    team: NotRequired[str]
    workload: NotRequired[str]
    day: NotRequired[date]
    scope: NotRequired[str]


class Payer(TypedDict):
    team: str
    requester: float
    owner: float
    platform: float


class Miss(TypedDict):
    hold_id: str
    pod: str
    workload: str | None
    team: str | None
    service: str | None
    start: datetime
    end: datetime
    minutes: float
    result: str
    known_from: str
    cost: float
    estimated_unbilled_cost: float | None


class UnusedLife(TypedDict):
    day: date
    cluster: str
    workload: str
    pod: str
    team: str
    service: str
    start: datetime
    end: datetime
    seconds: float
    gpu_hours: float
    cost: float


COLUMNS = ("team", *columns_of(_Headline))
INFERRED = (
    "Inferred pre-warms are based on pod lifetimes and engine counters: a replica that was added and went away "
    "within 6 hours without a request, or one that a schedule brought up. The workload's owner is the requester. "
    "Scale-ups that were used are not counted, so the hit rate leaves scale-ups out."
)


def prewarms(snapshot: Snapshot, filters: Filters = EVERYTHING, by: str = "team") -> list[Prewarms]:
    """One row per team, workload or day, most expensive first. The team is the one that asked, whoever pays."""
    return snapshot.read(Prewarms, "reports/prewarms", filters, by=[by])


def prewarm_totals(snapshot: Snapshot, filters: Filters | None = EVERYTHING) -> Prewarms | None:
    """None without a period or a pre-warm."""
    return next(iter(snapshot.read(Prewarms, "reports/prewarms", filters, by=["scope"])), None) if filters else None


def payers_by_policy(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Payer]:
    """Each policy's column adds up to the cost of the misses that the chosen teams asked for."""
    platform = snapshot.display_name("team", snapshot.settings.team_key(snapshot.settings.owners.platform_team))
    return snapshot.read(Payer, "reports/prewarm_payers", filters, platform=platform)


def costliest_misses(snapshot: Snapshot, filters: Filters = EVERYTHING, top: int = 100) -> list[Miss]:
    return snapshot.read(Miss, "reports/prewarm_misses", filters, top=top)


def suspected_prewarms(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[UnusedLife]:
    """A row for each life of a serving pod that began and ended without a request, most expensive first.

    `team` owns the pod. The cost is in the ledger as `standby` and `cold_start`,
    so it must never be added to `prewarm_miss`.
    """
    return snapshot.read(UnusedLife, "reports/suspected_prewarms", filters)
