"""`unit_cost_jump`: the cost per verified outcome against its own past."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import partial
from math import log, sqrt
from statistics import fmean, median

from models.alerts import words
from models.alerts.baseline import Observation, Rise, Rule, rises
from models.alerts.causes import Comparison, cause_of_cost, logged_change
from models.alerts.figures import CostDay
from models.alerts.grading import GradedDay
from models.alerts.signals import Detection, Explanation, Series, Signal, Subject
from models.alerts.spending import MONTH_DAYS
from models.core.errors import Message
from models.core.filters import Filters
from models.core.settings.accounting import Service
from models.published.snapshot import Snapshot
from models.reports.caveats import caveats_of_services

_MIN_GRADED = 10


def unit_cost_jumps(
    name: str, service: Service, tasks: Sequence[GradedDay], costs: Mapping[date, CostDay], rule: Rule
) -> Iterator[Detection]:
    """A rise is detected in the service's own cost, and reported on the loaded basis, which the reports show."""
    days = {
        one.day: one
        for one in tasks
        if (cost := costs.get(one.day)) and cost.is_whole and cost.own > 0 and one.has_figure
        if one.graded >= max(service.min_graded, _MIN_GRADED, one.awaited)
    }
    verified = {day: _verified(one, service) for day, one in days.items()}
    loaded = {day: costs[day].loaded / verified[day] for day in days}
    shown = {day: each for day, each in loaded.items() if days[day].verified}
    observations = []
    for day, one in days.items():
        # Fewer tasks alone must last for two days whose records are all in.
        each, at_least = costs[day].own / verified[day], costs[day].own / (verified[day] + one.missing)
        chance = min(sqrt(max(1 / verified[day] - 1 / one.tasks, 0)), 0.25)
        observations.append(Observation(day, each, verified[day], costs[day].gaps, chance, at_least, one.is_final))
    for rise in rises(observations, rule):
        day, usual = rise.day, median(loaded[one] for one in rise.usual.days)
        if (amount := (loaded[day] - usual) * verified[day]) > 0 and amount >= rule.min_amount:
            series = Series("Cost per verified outcome", "unit_cost", shown, usual)
            explain = partial(_explain, name, rise, days, verified, loaded, usual, amount)
            subject = Subject("service", days[day].team, name)
            basis = (day, *rise.usual.days)
            yield Signal("unit_cost_jump", subject, day, rise.since, rise.last_day, amount, series, basis), explain


def _verified(day: GradedDay, service: Service) -> float:
    """At least one, so that a day on which everything failed still counts as expensive."""
    return max(day.verified * day.tasks / day.graded if service.sampled else day.verified + day.awaited, 1)


def _explain(
    service: str,
    rise: Rise,
    days: Mapping[date, GradedDay],
    verified: Mapping[date, float],
    each: Mapping[date, float],
    usual: float,
    amount: float,
    snapshot: Snapshot,
) -> Explanation:
    day, before, currency = rise.day, rise.usual.days, snapshot.settings.currency
    today, usual_tasks = days[day], fmean(days[one].tasks for one in before)
    usual_verified = fmean(verified[one] for one in before)
    usual_cost = fmean(each[one] * verified[one] for one in before)
    share, usual_share = verified[day] / today.tasks, usual_verified / usual_tasks
    work, cost = today.tasks / usual_tasks, each[day] * verified[day] / usual_cost
    # The figure is cost / tasks / share verified, so the logarithms of the three changes add up to its own.
    factors = {"quality": log(usual_share / share), "volume": -log(min(work, 1)), "cost": log(cost / max(work, 1))}
    of = Comparison(None, service, day, rise.since, before)
    cause, why, parts, redaction = cause_of_cost(snapshot, of, is_loaded=True, scale=max(work, 1))
    largest = max(factors, key=factors.__getitem__)
    if largest == "quality":
        fell = f"{share:.0%} of its tasks were verified, down from {usual_share:.0%}"
        usually = f"usually {usual_share:.0%} of its tasks are verified"
        cause, why = largest, f"The cause is quality: {fell if today.verified else usually}."
    elif largest == "volume":
        spread = f"its cost was spread over {today.tasks:,} tasks, down from {usual_tasks:,.0f}"
        cause, why = largest, f"The cause is volume: {spread}."
    now = f"{'at least ' * (today.awaited >= 1)}{words.money(each[day], currency)} per verified outcome"
    lead = f"{now} on {words.when(day)}, up from {words.money(usual, currency)}"
    if not today.verified:
        lead = f"none of its {today.graded:,} graded tasks was verified on {words.when(day)}"
    monthly = amount * MONTH_DAYS
    message = Message(
        f"{words.name(service)}: {lead}.",
        why,
        logged_change(snapshot, service, rise.since),
        caveats_of_services(snapshot, Filters(day, day), [service])[service],
        f"About {words.about(monthly, currency)} a month.",
    )
    return Explanation(cause, message, monthly, parts, redaction)
