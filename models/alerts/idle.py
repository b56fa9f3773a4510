"""`idle_gpus`: a workload that held GPUs for a day and did next to nothing with them."""

from collections.abc import Iterator, Sequence
from functools import partial

from models.alerts import words
from models.alerts.baseline import WEEK, Rule
from models.alerts.figures import HeldDay
from models.alerts.signals import Detection, Explanation, Series, Signal, Subject
from models.alerts.spending import MONTH_DAYS
from models.core.errors import Message
from models.core.filters import Filters
from models.published.snapshot import Snapshot
from models.reports.caveats import usage_caveats

IDLE_SHARE = 0.98
_STILL_IDLE = 0.9
"""Hysteresis: after an alert, the idle share must fall below this before another is raised."""


def idle_gpus(days: Sequence[HeldDay], rule: Rule) -> Iterator[Detection]:
    """`days` are one workload's. Continuous or weekly idleness raises one alert, which lasts as long as it does."""
    series = Series("Share of its GPU time without work", "percent", {one["day"]: _share(one) for one in days})
    signal, first = None, days[0]
    for position, today in enumerate(days):
        if _share(today) < IDLE_SHARE:
            continue
        day, earlier = today["day"], days[max(position - 28, 0) : position]
        same_weekday = [one for one in earlier if one["day"].weekday() == day.weekday()][-2:]
        is_known = signal and (
            day - signal.day < WEEK or any(_share(one) >= _STILL_IDLE for one in [earlier[-1], *same_weekday])
        )
        if not is_known and today["idle_cost"] >= rule.min_amount:
            if signal:
                yield signal, partial(_explain, first)
            subject = Subject("service", today["team"], today["service"])
            signal, first = Signal("idle_gpus", subject, day, day, day, today["idle_cost"], series), today
        elif signal and (day - signal.last_day <= 2 * WEEK or earlier[-1]["day"] == signal.last_day):
            signal = signal._replace(last_day=day)
    if signal:
        yield signal, partial(_explain, first)


def _share(day: HeldDay) -> float:
    return day["idle_hours"] / day["gpu_hours"]


def _explain(day: HeldDay, snapshot: Snapshot) -> Explanation:
    currency, monthly = snapshot.settings.currency, day["idle_cost"] * MONTH_DAYS
    holder = "it" if words.short(day["workload"]).lower() == day["service"].lower() else words.short(day["workload"])
    message = (
        f"{words.name(day['service'])}: {holder} held {day['gpu_hours']:,.0f} GPU-hours on {words.when(day['day'])} "
        f"and sat idle for {min(_share(day), 1):.0%} of them, at a cost of {words.money(day['idle_cost'], currency)}. "
        f"About {words.about(monthly, currency)} a month, if this continues."
    )
    doubt = usage_caveats(snapshot, Filters(day["day"], day["day"]), [day["workload"]])[day["workload"]]
    return Explanation("idle GPUs", Message(message, doubt), monthly)
