"""`/metrics`: the headline figures as gauges. A figure that is unknown has no series."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from app.reports import costs, outcomes, statements
from ingest.pull.status import failures, source_names
from models.alerts.report import TITLES
from models.core.days import DAY, now
from models.core.filters import Filters
from models.core.home import Home
from models.core.rows import sums_by
from models.operations.api.inbox import queued
from models.published.snapshot import Snapshot
from models.reports.overview import totals
from models.reports.periods import billed_days
from models.reports.prices.unset import priced_only
from models.reports.sources import source_lanes

MAX_TEAMS, MAX_SERVICES, MAX_SOURCES = 50, 100, 50
OTHER_TEAMS = "(other teams)"
_RECENT_DAYS = 7
_Sample = tuple[Sequence[str], float | Decimal | None]
_SERVICE_GAUGES = {
    "service_cost": ("cost", "A service's cost on the days that its outcomes cover"),
    "verified_outcomes": ("verified", "A service's verified tasks"),
    "estimated_verified_outcomes": ("estimated_verified", "The count behind a service's estimated cost"),
    "pending_outcomes": ("pending", "A service's tasks that await a verdict"),
    "cost_per_verified_outcome": ("cost_per_verified", "A service's cost for one verified task"),
    "cost_is_estimated": ("estimated", "1 if that cost is estimated from a sample"),
    "graded_ratio": ("graded_share", "The share of a service's known tasks that have a verdict"),
    "pass_ratio": ("pass_rate", "The share of a service's graded tasks that passed"),
    "meets_requirement": ("meets_requirement", "1 if a service meets its requirement, and 0 if it misses it"),
}


def exposition(home: Home, snapshot: Snapshot) -> bytes:
    return generate_latest(_Collector(home, snapshot))


class _Collector(Collector):
    def __init__(self, home: Home, snapshot: Snapshot) -> None:
        self.home, self.snapshot, self.omitted = home, snapshot, dict[str, int]()

    def collect(self) -> Iterator[GaugeMetricFamily]:
        currency = self.snapshot.settings.currency
        yield _gauge("info", "The currency of every amount.", ["currency"], [([currency], 1)])
        if days := billed_days(self.snapshot):
            recent = Filters(days[-1] - (_RECENT_DAYS - 1) * DAY, days[-1])
            if month := priced_only(self.snapshot, Filters(days[-1].replace(day=1), days[-1])):
                yield from self._month(month)
            if priced := priced_only(self.snapshot, recent):
                yield from self._services(priced)
            alerts = costs.alerts(self.snapshot, Filters(recent.first_day)).rows
            raised = Counter(row["kind"] for row in alerts if row["status"] == "open")
            counts = [([kind], raised[kind]) for kind in TITLES]
            yield _gauge("open_alerts", "Open alerts raised since the bill's last 7 days began.", ["kind"], counts)
        if self.snapshot.teams is None:
            yield from self._sources()
            yield from self._pushes()
        omitted = [([what], count) for what, count in self.omitted.items()]
        yield _gauge("left_out", "How many were left out to limit the number of series.", ["what"], omitted)

    def _month(self, month: Filters) -> Iterator[GaugeMetricFamily]:
        by_team = sorted(costs.ledger(self.snapshot, month, ["team"]).rows, key=lambda row: -abs(row["cost"]))
        named = {row["team"] for row in by_team[:MAX_TEAMS]}
        self.omitted["teams"] = len(by_team) - len(named)
        sums = sums_by(
            ((row["team"] if row["team"] in named else OTHER_TEAMS, row["family"]), row["cost"])
            for row in costs.ledger(self.snapshot, month, ["team", "family"]).rows
        )
        yield _gauge("month_cost", "The ledger's cost in the bill's latest month.", ["team", "family"], sums.items())
        is_lower_bound = bool((total := totals(self.snapshot, month)) and total["has_unpriced_calls"])
        yield _gauge("month_cost_is_lower_bound", "1 if some hosted calls have no price.", [], [([], is_lower_bound)])
        rows = [row for row in statements.budgets(self.snapshot).rows if row["team"] in named]
        forecasts = [([row["team"]], row["forecast"]) for row in rows]
        yield _gauge("month_forecast", "The forecast for that month.", ["team"], forecasts)
        yield _gauge("month_budget", "A team's budget.", ["team"], (([row["team"]], row["budget"]) for row in rows))

    def _services(self, recent: Filters) -> Iterator[GaugeMetricFamily]:
        found = sorted(
            outcomes.outcomes(self.snapshot, recent).rows, key=lambda row: (-(row["cost"] or 0), -row["tasks"])
        )
        rows = [row for row in found if row["days_covered"]]
        self.omitted["services"], rows = len(rows[MAX_SERVICES:]), rows[:MAX_SERVICES]
        for name, (column, description) in _SERVICE_GAUGES.items():
            samples = [([row["service"]], row[column]) for row in rows]
            yield _gauge(name, f"{description}, over the bill's last 7 days.", ["service"], samples)
        doubtful = [([row["service"]], bool(row["caveat"])) for row in rows]
        yield _gauge("cost_is_doubtful", "1 if `report outcomes` has a caveat on the cost.", ["service"], doubtful)

    def _sources(self) -> Iterator[GaugeMetricFamily]:
        settings, labels = self.snapshot.settings, ["source", "kind", "lane"]
        lanes = sorted(source_lanes(self.snapshot), key=lambda lane: lane["last_at"], reverse=True)
        lanes.sort(key=lambda lane: lane["kind"] != "allocations")
        self.omitted["sources"] = len(lanes[MAX_SOURCES:])
        named = [([lane["source"], lane["kind"], lane["lane"]], lane) for lane in lanes[:MAX_SOURCES]]
        data_until = [(names, _epoch(lane["last_at"])) for names, lane in named]
        yield _gauge("source_data_until_timestamp_seconds", "The time of a source's newest data.", labels, data_until)
        loaded = [(names, _epoch(lane["loaded_at"])) for names, lane in named]
        yield _gauge("source_loaded_timestamp_seconds", "When a source last delivered data.", labels, loaded)
        failed = failures(self.home, settings)
        pulls = [([name], name in failed) for name in source_names(settings)[:MAX_SOURCES]]
        yield _gauge("source_failing", "1 if a source's last pull failed.", ["source"], pulls)

    def _pushes(self) -> Iterator[GaugeMetricFamily]:
        rows = queued(self.home)
        counts = [
            ([one], sum(row["pushes"] for row in rows if row["state"] == one)) for one in ("waiting", "set_aside")
        ]
        yield _gauge("unpublished_pushes", "Accepted pushes that are not in the ledger.", ["state"], counts)
        waits = [(now() - row["first_at"]).total_seconds() for row in rows if row["state"] == "waiting"]
        yield _gauge("push_wait_seconds", "The age of the oldest waiting push.", [], [([], max(waits, default=0))])


def _gauge(name: str, description: str, labels: Sequence[str], samples: Iterable[_Sample]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"goodspend_{name}", description, labels=labels)
    for names, value in samples:
        if value is not None:
            family.add_metric(names, float(value))
    return family


def _epoch(moment: datetime) -> float:
    return moment.replace(tzinfo=UTC).timestamp()
