"""What a team's page and a service's have in common."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, charts
from app.dashboard.pages.alerts import alerts
from app.dashboard.pages.overview import totals
from app.dashboard.pages.plan import follow_up, recommendations
from app.dashboard.viewer import Viewer
from app.reports import costs
from models.core.filters import Filters
from models.planning.common import CASH_CAVEAT
from models.planning.team_advice import own_advice
from models.reports import overview


def paid_for(viewer: Viewer, filters: Filters, by: str, title: str) -> None:
    """Where the money went: day by day, `by` team or service, and what of it did no work."""
    snapshot = viewer.snapshot
    if not (days := kit.cached(costs.ledger, snapshot, filters, ["day", "family"]).rows):
        return
    has_pods = not overview.is_hosted_only(kit.cached(overview.totals, snapshot, filters))
    with kit.side_by_side(2 if has_pods else 1):
        with kit.card("Daily cost", "By what the GPUs were doing." if has_pods else "Calls to hosted APIs."):
            charts.draw(charts.daily_bars(days, by="family"), height=280)
        if has_pods:
            _no_work(viewer, filters)
    with kit.side_by_side():
        with kit.card(title, "With its share of idle and overhead." * has_pods):
            rows = kit.cached(costs.ledger, snapshot, filters, [by, "family"]).rows
            charts.draw(charts.ranked_bars(rows, by, by="family"), key=f"by {by}")
        with kit.card("Where it runs", "Each workload's part, before idle and overhead." * has_pods):
            rows = kit.cached(costs.ledger, snapshot, filters, ["workload", "family"]).rows
            rows = [row for row in rows if row["workload"]]
            charts.draw(charts.ranked_bars(rows, "workload", by="family", top=6), key="by workload")


def _no_work(viewer: Viewer, filters: Filters) -> None:
    with kit.card("What did no work", "Paid for while the GPUs waited, loaded or stood unused."):
        rows = overview.with_shares(kit.cached(costs.ledger, viewer.snapshot, filters).rows)
        if states := [row for row in rows if row["state"] in totals.NOT_WORKING]:
            columns = ("state", "cost", Column("share", "Of the spend", "percent"))
            kit.short_table(sorted(states, key=lambda row: -row["cost"]), columns)
        else:
            kit.nothing("None was measured.")


def open_alerts(viewer: Viewer, filters: Filters) -> None:
    if not alerts.show(viewer, filters):
        st.caption(":material/check_circle: No open alert in this period.")


def what_to_change(viewer: Viewer, filters: Filters) -> None:
    follow_up.summary(viewer, filters)
    is_own = filters.teams or not viewer.is_admin
    scope = (
        "On the team's own workloads, services and pre-warms."
        if is_own
        else "Each saving is the whole workload's, whoever shares it."
    )
    found = kit.cached(own_advice, viewer.snapshot, filters)
    with kit.card("What to change", f"{scope} {CASH_CAVEAT}" if found else ""):
        for one in found:
            recommendations.line(viewer, one)
        if found:
            kit.link("plan", "Accept or dismiss in Plan", team=filters.teams, service=filters.services)
        else:
            kit.nothing("No change is advised for this period.")
