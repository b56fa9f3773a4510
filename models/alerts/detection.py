"""From daily figures to signals."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from models.alerts.baseline import RULES
from models.alerts.budgets import over_budget
from models.alerts.figures import CostSeries, ForecastDay, HeldDay, MissDay, TaskDay, cost_days
from models.alerts.finished import Calendar
from models.alerts.grading import graded_days, task_days
from models.alerts.idle import idle_gpus
from models.alerts.requirements import missed_requirements
from models.alerts.signals import Detection
from models.alerts.spending import prewarm_waste, spend_jumps
from models.alerts.unit_costs import unit_cost_jumps
from models.core.filters import Filters
from models.core.rows import grouped
from models.core.settings import Settings
from models.published.snapshot import Snapshot


@dataclass(frozen=True)
class DailyFigures:
    """Every sequence is in order of day within its subject."""

    calendar: Calendar
    costs: Sequence[CostSeries] = ()
    tasks: Sequence[TaskDay] = ()
    misses: Sequence[MissDay] = ()
    held: Sequence[HeldDay] = ()
    forecasts: Sequence[ForecastDay] = ()


def read_figures(snapshot: Snapshot, calendar: Calendar, start: date | None) -> DailyFigures:
    period = Filters(start, calendar.last_day)
    costs = snapshot.read(CostSeries, "alerts/costs", period, last_day=calendar.last_day)
    tasks, misses = list(task_days(snapshot, period)), snapshot.read(MissDay, "alerts/misses", period)
    held = snapshot.read(HeldDay, "alerts/held_days", period)
    return DailyFigures(calendar, costs, tasks, misses, held, snapshot.read(ForecastDay, "alerts/forecasts", period))


def detect(figures: DailyFigures, settings: Settings) -> list[Detection]:
    signals: list[Detection] = []
    calendar = figures.calendar
    rule = RULES[settings.alerts.sensitivity]._replace(min_amount=settings.alerts.min_amount)
    for (team, service), parts in grouped(figures.costs, lambda row: (row["team"], row["service"])).items():
        # Most services are too small to rise by the least amount.
        if sum(max(0, *part["own"]) - min(0, *part["own"]) for part in parts) >= rule.min_amount:
            signals += spend_jumps(team, service, cost_days(parts, calendar), rule)
    for own in grouped(figures.misses, lambda row: (row["team"], row["service"])).values():
        signals += prewarm_waste(own, calendar, rule)
    for held in grouped(figures.held, lambda row: row["workload"]).values():
        signals += idle_gpus(held, rule)
    forecasts = grouped(figures.forecasts, lambda row: row["team"])
    for team, parts in grouped(figures.costs, lambda row: row["team"]).items():
        if (budget := settings.team(team).monthly_budget) is not None:
            signals += over_budget(forecasts.get(team, []), parts, budget, calendar, settings, rule)
    of_service = grouped(figures.costs, lambda row: row["service"])
    for service, rows in grouped(figures.tasks, lambda row: row["service"]).items():
        terms, costs = settings.service(service), cost_days(of_service.get(service, []), calendar)
        tasks = graded_days(rows, terms)
        signals += unit_cost_jumps(service, terms, tasks, costs, rule)
        signals += missed_requirements(service, terms, tasks, costs, rule)
    return signals
