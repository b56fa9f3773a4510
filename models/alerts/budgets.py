"""`over_budget`: the first day of a month on which a team's nightly forecast exceeded its budget."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import groupby

from models.alerts import words
from models.alerts.baseline import WEEK, Rule
from models.alerts.figures import CostSeries, ForecastDay
from models.alerts.finished import Calendar
from models.alerts.signals import Detection, Explanation, Series, Signal, Subject
from models.core.days import DAY, month_of
from models.core.settings import Settings
from models.published.snapshot import Snapshot


def over_budget(
    nights: Sequence[ForecastDay],
    parts: Sequence[CostSeries],
    budget: float,
    calendar: Calendar,
    settings: Settings,
    rule: Rule,
) -> Iterator[Detection]:
    """`nights` and `parts` are one team's."""
    parts = [part for part in parts if part["cluster"] in calendar.whole or settings.policy.hosted_api == "charge"]
    for _, group in groupby(nights if parts else (), lambda night: month_of(night["day"])):
        month = list(group)
        forecasts = {night["day"]: night["forecast"] for night in month}
        for night in month:
            day, so_far, forecast = night["day"], night["expected_spent"], night["forecast"]
            excess = so_far + (forecast - so_far) * _forecast_weight(day - calendar.first_day + DAY) - budget
            if excess > 0 and excess >= rule.min_amount:
                series = Series("Forecast for the month", "money", forecasts, budget, "the budget")
                explain = partial(_explain, parts, day, night["spent"], forecast, budget)
                subject = Subject("budget", night["team"])
                yield Signal("over_budget", subject, day, day, max(forecasts), forecast - budget, series), explain
                break


def _forecast_weight(history: timedelta) -> float:
    """Under a week of bills may hold working days only, which overstate the rest by up to two fifths."""
    return 0 if history < 3 * DAY else 5 / 7 if history < WEEK else 1


def _explain(
    parts: Sequence[CostSeries], day: date, spent: float, forecast: float, budget: float, snapshot: Snapshot
) -> Explanation:
    by_service: dict[str, float] = defaultdict(float)
    for part in parts:
        costs = zip(part["days"], part["loaded"], strict=True)
        by_service[part["service"]] += sum(cost for one, cost in costs if day.replace(day=1) <= one <= day)
    costliest, currency = max(by_service, key=by_service.__getitem__), snapshot.settings.currency
    message = (
        f"{words.name(parts[0]['team'])}: heading for {words.money(forecast, currency)} in {day:%B}, "
        f"{words.money(forecast - budget, currency)} over its budget of {words.money(budget, currency)}. "
        f"It had spent {words.money(spent, currency)} by {words.when(day)}."
    )
    if spent > 0:
        message += f" {words.fraction(by_service[costliest] / spent)} of that went on {words.name(costliest)}."
    return Explanation("forecast", message, forecast - budget)
