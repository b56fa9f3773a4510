"""A team's week: its spend against its budget, its cost per verified outcome, and the one thing to change."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from urllib.parse import urlencode

from app.delivery.message import Message, titled
from app.reports.costs import ledger
from app.reports.outcomes import outcomes
from app.reports.statements import budgets
from models.alerts import words
from models.alerts.finished import calendar_of
from models.alerts.report import dashboard_url
from models.core.days import DAY, month_of
from models.core.filters import Filters
from models.planning.team_advice import own_advice
from models.published.snapshot import Snapshot
from models.reports.outcomes.figures import awaited_share, is_settled
from models.reports.periods import period_before
from models.statements.budgets import INCOMPLETE

_MAX_SERVICES = 6


def last_week_end(snapshot: Snapshot) -> date | None:
    """The last finished Sunday."""
    calendar = calendar_of(snapshot)
    return calendar.last_day - calendar.last_day.isoweekday() % 7 * DAY if calendar else None


def teams_in(snapshot: Snapshot, sunday: date) -> list[str]:
    """A team's digest waits while it has GPUs whose price nobody set."""
    return [row["team"] for row in ledger(snapshot, _week(sunday), ["team"]).rows if row["cost"] is not None]


def digest_of(snapshot: Snapshot, key: str, team: str, sunday: date) -> Message:
    """`snapshot` is an admin's. The figures come from what the team may see of it."""
    own, week = snapshot.for_teams(frozenset({team})), _week(sunday)
    lines = [_spend(own, team, week), *_budget(own, sunday), *_outcomes(own, week), _advice(snapshot, team, sunday)]
    title = titled(f"GPU spend in the week to {sunday.day} {sunday:%b}", team)
    link = f"{dashboard_url(snapshot)}/?{urlencode({'team': team})}"
    return Message("digest", key, sunday, team, title, "\n".join(lines), link)


def _week(sunday: date) -> Filters:
    return Filters(sunday - 6 * DAY, sunday)


def _spend(own: Snapshot, team: str, week: Filters) -> str:
    def total(period: Filters) -> str | None:
        if not (rows := ledger(own, period, ["team"]).rows):
            return "nothing"
        return None if rows[0]["cost"] is None else words.money(rows[0]["cost"], own.settings.currency)

    clusters = tuple(row["cluster"] for row in ledger(own, week, ["cluster"]).rows)
    before = period_before(own, replace(week, clusters=clusters))
    spent = f"{words.name(team)} spent {total(week)} from Monday to Sunday"
    if earlier := before and total(before.period):
        return f"{spent}, after {earlier} the week before."
    return f"{spent}. This week or the previous one has unbilled or unpriced hours, so they are not compared."


def _budget(own: Snapshot, sunday: date) -> Iterator[str]:
    def money(amount: object) -> str:
        return words.money(float(str(amount)), own.settings.currency)

    for row in budgets(own, month_of(sunday)).rows:
        budget = "no budget" if row["budget"] is None else f"a budget of {money(row['budget'])}"
        is_forecast = row["forecast"] not in (None, row["spent"])
        heading = f", heading for {money(row['forecast'])}" if is_forecast else ""
        verdict = f" That is {row['status']} budget." if row["status"] not in (None, INCOMPLETE) else ""
        yield f"{sunday:%B}: {money(row['spent'])} so far{heading}, with {budget}.{verdict}"


def _outcomes(own: Snapshot, week: Filters) -> Iterator[str]:
    rows = sorted((row for row in outcomes(own, week).rows if row["tasks"]), key=lambda row: -(row["cost"] or 0))
    if not rows:
        yield "Cost per verified outcome: not measured, as no outcomes of its services cover this week."
    for row in rows[:_MAX_SERVICES]:
        if (each := row["cost_per_verified"]) is None:
            yield f"{words.name(row['service'])}: no cost per verified outcome. {row['why']}"
            continue
        notes = [
            f"{words.name(row['service'])}: {words.money(each, own.settings.currency)} per verified outcome.",
            None if is_settled(row) else f"{awaited_share(row):.0%} of its tasks are pending, so it may still fall.",
            "It is an estimate from a sample." if row["estimated"] else None,
            "It misses its requirement." if row["meets_requirement"] is False else None,
            row["caveat"],
        ]
        yield " ".join(filter(None, notes))
    if len(rows) > _MAX_SERVICES:
        yield f"The dashboard has all {len(rows):,} of its services."


def _advice(snapshot: Snapshot, team: str, sunday: date) -> str:
    if (advice := next(iter(own_advice(snapshot, Filters(last_day=sunday, teams=(team,)))), None)) is None:
        return "One thing to change: nothing stands out in its own workloads."
    worth = words.about(abs(advice.monthly_saving), snapshot.settings.currency)
    effect = f"About {worth} a month {'saved' if advice.monthly_saving > 0 else 'more'}."
    return f"One thing to change: {' '.join(advice.action.split())}. {effect} {advice.trade_off}"
