"""`over_budget`: the first day of a month on which a team's forecast, as it stood that night, crossed its budget."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import accumulate, groupby
from zoneinfo import ZoneInfo

from models.alerts import words
from models.alerts.baseline import WEEK, Rule
from models.alerts.figures import CostSeries
from models.alerts.finished import Calendar
from models.alerts.signals import Account, Signal, Subject, Trace
from models.core.days import DAY, days_between, month_of, start_of
from models.core.settings import Settings
from models.published.snapshot import Snapshot


def over_budget(
    parts: Sequence[CostSeries], budget: float, calendar: Calendar, settings: Settings, rule: Rule
) -> Iterator[Signal]:
    """`parts` are one team's."""
    parts = [part for part in parts if part["cluster"] in calendar.whole or settings.policy.hosted_api == "charge"]
    if not parts:
        return
    gpus: dict[date, float] = defaultdict(float)
    apis: dict[date, float] = defaultdict(float)
    for part in parts:
        for day, cost in zip(part["days"], part["loaded"], strict=True):
            (gpus if part["cluster"] in calendar.whole else apis)[day] += cost
    began, sides = min(calendar.hours | calendar.api_hours), ((gpus, calendar.hours), (apis, calendar.api_hours))
    for _, group in groupby(days_between(min(gpus | apis), calendar.last_day), month_of):
        days = list(group)
        spent = dict(zip(days, accumulate(gpus[day] + apis[day] for day in days), strict=True))
        forecasts = {day: spent[day] + sum(_to_come(day, *side, settings.zone) for side in sides) for day in days}
        for day in days:
            excess = spent[day] + (forecasts[day] - spent[day]) * _trust(day - began + DAY) - budget
            if excess > 0 and excess >= rule.least_amount:
                trace = Trace("Forecast for the month", "money", forecasts, budget, "the budget")
                explain = partial(_explain, parts, day, spent[day], forecasts[day], budget)
                subject = Subject("budget", parts[0]["team"])
                yield Signal("over_budget", subject, day, day, days[-1], forecasts[day] - budget, trace, explain)
                break


def _trust(history: timedelta) -> float:
    """Under a week of bills may hold working days only, which overstate the rest by up to two fifths."""
    return 0 if history < 3 * DAY else 5 / 7 if history < WEEK else 1


def _to_come(day: date, costs: Mapping[date, float], billed: Mapping[date, float], zone: ZoneInfo) -> float:
    """The hours left in the month, at the cost of a billed hour in the last 7 days: the Budgets page's method."""
    week = days_between(day - WEEK + DAY, day)
    hours = sum(billed.get(one, 0) for one in week)
    left = start_of((day.replace(day=28) + 4 * DAY).replace(day=1), zone) - start_of(day + DAY, zone)
    return sum(costs.get(one, 0) for one in week) / hours * left.total_seconds() / 3600 if hours >= 24 else 0


def _explain(
    parts: Sequence[CostSeries], day: date, spent: float, forecast: float, budget: float, snapshot: Snapshot
) -> Account:
    by_service: dict[str, float] = defaultdict(float)
    for part in parts:
        costs = zip(part["days"], part["loaded"], strict=True)
        by_service[part["service"]] += sum(cost for one, cost in costs if day.replace(day=1) <= one <= day)
    dearest, currency = max(by_service, key=by_service.__getitem__), snapshot.settings.currency
    message = (
        f"{words.name(parts[0]['team'])}: heading for {words.money(forecast, currency)} in {day:%B}, "
        f"{words.money(forecast - budget, currency)} over its budget of {words.money(budget, currency)}. "
        f"It had spent {words.money(spent, currency)} by {words.when(day)}."
    )
    if spent > 0:
        message += f" {words.fraction(by_service[dearest] / spent)} of that went on {words.name(dearest)}."
    return Account("forecast", message, forecast - budget)
