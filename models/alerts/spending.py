"""`spend_jump` and `prewarm_waste`: money a day against its own past."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import partial

from models.alerts import words
from models.alerts.baseline import WEEK, Observation, Rise, Rule, rises
from models.alerts.causes import Comparison, cause_of_cost, logged_change
from models.alerts.figures import CostDay, MissDay
from models.alerts.finished import Calendar
from models.alerts.signals import Detection, Explanation, Series, Signal, Subject
from models.core.errors import Message
from models.published.snapshot import Snapshot

MONTH_DAYS = 730 / 24


def spend_jumps(team: str, service: str, costs: Mapping[date, CostDay], rule: Rule) -> Iterator[Detection]:
    values = {day: cost.own for day, cost in costs.items()}
    for rise in rises((Observation(day, cost.own, gaps=cost.gaps) for day, cost in costs.items()), rule):
        series = Series("Its own daily cost, before idle and overhead", "money", values, rise.usual.value)
        explain = partial(_explain_spend, team, service, rise, values, costs[rise.day].is_whole)
        subject = Subject("service", team, service)
        yield Signal("spend_jump", subject, rise.day, rise.since, rise.last_day, rise.amount, series), explain


def prewarm_waste(days: Sequence[MissDay], calendar: Calendar, rule: Rule) -> Iterator[Detection]:
    """`days` are one requester's, for one service."""
    billed = {
        row["day"]: row
        for row in days
        if all(row["day"] in calendar.whole.get(one, ()) for one in row["clusters"] or ())
    }
    values = {day: row["cost"] for day, row in billed.items()}
    observations = (
        Observation(day, row["cost"], min_noise=0.7 * max(row["misses"], 1) ** -0.5) for day, row in billed.items()
    )
    for rise in rises(observations, rule):
        subject = Subject("service", days[0]["team"], days[0]["service"])
        series = Series("Daily cost of wrong pre-warms", "money", values, rise.usual.value)
        explain = partial(_explain_misses, billed, rise)
        yield Signal("prewarm_waste", subject, rise.day, rise.since, rise.last_day, rise.amount, series), explain


def monthly_amount(amount: float, day: date, values: Mapping[date, float]) -> float:
    """If it went on, on as many days of the week as the service has been running."""
    week = [value for one, value in values.items() if day - WEEK < one <= day]
    return amount * MONTH_DAYS * sum(value > 0 for value in week) / max(len(week), 1)


def _explain_spend(
    team: str, service: str, rise: Rise, values: Mapping[date, float], is_whole: bool, snapshot: Snapshot
) -> Explanation:
    day, currency = rise.day, snapshot.settings.currency
    cause = cause_of_cost(snapshot, Comparison(team, service, day, rise.since, rise.usual.days))
    monthly = monthly_amount(rise.amount, day, values)
    now, usual = words.money(rise.observation.value, currency), words.money(rise.usual.value, currency)
    message = Message(
        f"{words.name(service)}: {now} on {words.when(day)}, up from {usual}, before idle and overhead.",
        cause.sentence,
        logged_change(snapshot, service, rise.since),
        None if is_whole else "Some of its data is missing, on this day and on those that it is compared with.",
        f"About {words.about(monthly, currency)} a month.",
    )
    return Explanation(cause.name, message, monthly, cause.parts, cause.redaction)


def _explain_misses(days: Mapping[date, MissDay], rise: Rise, snapshot: Snapshot) -> Explanation:
    today, currency = days[rise.day], snapshot.settings.currency
    before = [days[day] for day in rise.usual.days]
    usual_share = sum(row["misses"] for row in before) / max(sum(row["prewarms"] for row in before), 1)
    of = Comparison(today["team"], today["service"], today["day"], rise.since, rise.usual.days)
    monthly = rise.amount * MONTH_DAYS
    message = Message(
        f"{words.name(of.service)}: wrong pre-warms cost {words.money(today['cost'], currency)} on "
        f"{words.when(of.day)}, up from {words.money(rise.usual.value, currency)}.",
        f"{today['misses']:,} of its {today['prewarms']:,} pre-warms missed, where {usual_share:.0%} usually do.",
        logged_change(snapshot, of.service, rise.since),
        f"About {words.about(monthly, currency)} a month.",
    )
    return Explanation("wrong pre-warms", message, monthly, cause_of_cost(snapshot, of).parts)
