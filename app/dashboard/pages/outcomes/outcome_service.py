"""One service's cost per verified outcome: the headline, its course and its parts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import charts
from app.dashboard.pages.outcomes import grading, outcome_charts
from app.dashboard.viewer import Viewer
from app.reports import sizing
from app.reports.outcomes import outcomes
from app.reports.parameters import Basis
from models.core.errors import Message
from models.core.filters import Filters
from models.reports.outcomes import BASES, Outcome
from models.reports.outcomes.figures import caveats, is_settled
from models.reports.outcomes.spend import SpendByResult, makeup

_A_CENT = 0.01


def show(viewer: Viewer, filters: Filters, basis: Basis, row: Outcome) -> None:
    snapshot, service = viewer.snapshot, row["service"]
    own = replace(filters, clusters=(), teams=(), services=(service,))
    earlier = kit.before(snapshot, own)
    then = next(iter(kit.cached(outcomes, snapshot, earlier, basis).rows), None) if earlier else None
    spends = kit.cached(outcomes, snapshot, filters, basis, "result").rows
    _headline(row, then, next((one for one in spends if one["service"] == service), None), basis)
    if row["why"]:
        asks = row["needs_answer"] or row["needs_review_answer"]
        st.info(kit.prose(row["why"] if asks else Message(*caveats(row, basis))), icon=":material/info:")
        if row["needs_answer"]:
            grading.question(viewer, row)
        if row["needs_review_answer"]:
            grading.judge(viewer, own, row)
        return
    notes = caveats(row, basis)
    if row["pending"] and row["cost_per_verified_best"] and not row["estimated"]:
        best, worst = kit.unit_cost(row["cost_per_verified_best"]), kit.unit_cost(row["cost_per_verified_worst"])
        notes.append(f"It is {best} if every pending task is verified, and {worst} if none is.")
    if row["cost_left_out"]:
        notes.append(f"Cost left out, in time that no outcomes cover: {kit.money(row['cost_left_out'])}.")
    if notes:
        is_grave = row["meets_requirement"] is False or row["caveat"]
        (st.warning if is_grave else st.caption)(kit.prose(Message(*notes)))
    if row["judged"]:
        grading.judge(viewer, own, row)
    else:
        grading.offer_review(viewer, own)

    marks = kit.cached(sizing.changes, snapshot, own).rows
    legend = " A ◆ marks a logged change." if marks else ""
    parts = kit.cached(makeup, snapshot, own, basis)
    has_pods = any(part["state"] != "api" for part in parts)
    with kit.side_by_side(2 if has_pods else 1):
        with kit.card("Day by day", f"Cost per verified outcome with its 95% interval.{legend}"):
            days = kit.cached(outcomes, snapshot, own, basis, "day").rows
            if any(day["cost_per_verified"] for day in days):
                charts.draw(charts.mark_changes(outcome_charts.daily_figure(days), marks), height=280)
            else:
                kit.nothing("No single day has both a cost and a verified task.")
        if has_pods:
            with kit.card("What it is made of", "One verified outcome's cost, by what the GPUs were doing."):
                bars = charts.ranked_bars(parts, "state", "cost_per_verified", "state", "unit_cost", top=len(parts))
                charts.draw(bars.update_layout(showlegend=False))


def _headline(row: Outcome, then: Outcome | None, spend: SpendByResult | None, basis: Basis) -> None:
    alike = then if then and is_settled(row) and is_settled(then) else None
    if row["cost_per_task"] and not row["tasks"]:
        about = f"{BASES[basis].label} cost over {row['known_tasks']:,} traced tasks, good or bad."
        kit.headline(kit.Figure("Cost per task", row["cost_per_task"], about, "unit_cost"))
        return
    kit.headline(
        kit.Figure(
            "Cost per verified outcome",
            row["cost_per_verified"],
            _definition(row, basis),
            "unit_cost",
            alike["cost_per_verified"] if alike else None,
            missing="No figure",
        ),
        kit.Figure(
            "Verified tasks",
            round(row["estimated_verified"] or row["verified"]),
            f"{'Estimated to pass' if row['estimated'] else 'Passed'} on time, of {row['known_tasks']:,} tasks; "
            f"{kit.percent(row['graded_share'])} are graded."
            if row["known_tasks"]
            else "Tasks that passed on time.",
            "count",
            alike["estimated_verified"] or alike["verified"]
            if alike and alike["days_covered"] == row["days_covered"]
            else None,
            "neither",
        ),
        kit.Figure(
            "Pass rate",
            row["pass_rate"],
            _quality(row),
            "percent",
            then["pass_rate"] if then else None,
            "higher",
            "Unknown" if row["verified"] else "None graded",
        ),
        kit.Figure(
            "Failed and late work",
            spend["failed_or_late_cost"] if spend else None,
            f"Its part of the {kit.money(row['cost'])} spent, by {spend['divided_by'].replace('_', ' ')}."
            if spend
            else "The part of the cost spent on tasks that failed or were late.",
        ),
    )


def _definition(row: Outcome, basis: Basis) -> str:
    text = f"{BASES[basis].label} cost over {'estimated ' * row['estimated']}verified tasks"
    if row["cost_per_verified"] is None:
        return f"{text}."
    if row["cost_per_verified"] < _A_CENT:
        text += f": {kit.unit_cost(row['cost_per_1000_verified'])} per 1,000"
    return f"{text}{_interval(row['cost_per_verified_low'], row['cost_per_verified_high'], kit.unit_cost)}."


def _quality(row: Outcome) -> str:
    tenths = partial(kit.percent, places=1)
    required = "" if row["min_pass_rate"] is None else f", against {tenths(row['min_pass_rate'])} required"
    interval = _interval(row["pass_rate_low"], row["pass_rate_high"], tenths)
    return f"The share of graded tasks that passed{required}{interval}."


def _interval(least: float | None, most: float | None, written: Callable[[float | None], str]) -> str:
    """Nothing where it is too narrow to show."""
    low, high = written(least), written(most)
    return "" if low == high else f"; 95% interval {low} to {high}"
