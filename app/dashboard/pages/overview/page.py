"""What the GPU money bought."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, charts
from app.dashboard.pages.alerts import alerts
from app.dashboard.pages.outcomes import unit_costs
from app.dashboard.pages.overview import funnel_card, totals
from app.dashboard.pages.plan import recommendations
from app.reports import costs, sizing
from models.core.states import STATES
from models.reports.ledger import LABEL
from models.reports.overview import with_shares

viewer, filters = kit.page("What did the GPU money buy?")
snapshot = viewer.snapshot
totals.stop_without_bill(viewer, filters)

# The planners take the longest, so they start first and run beside the rest.
above = st.container()
st.fragment(recommendations.show, parallel=True)(viewer, filters)

with above:
    totals.show(viewer, filters, *totals.SUMMARY)
    if not kit.before(snapshot, filters):
        st.caption("No change is shown, as this period or the one before has hours without a bill or a price.")
    with kit.side_by_side():
        unit_costs.show(viewer, filters)
        funnel_card.show(viewer, filters)
    alerts.show(viewer, filters)

marks = kit.cached(sizing.changes, snapshot, filters).rows
legend = " A ◆ marks a logged change." if marks else ""
with kit.card("Daily cost", f"The bill by what the GPUs were doing.{legend}"):
    days = kit.cached(costs.ledger, snapshot, filters, ["day", "family"]).rows
    charts.draw(charts.mark_changes(charts.daily_bars(days, by="family"), marks, with_service=True))

with kit.side_by_side():
    for column, title, definition in (
        ("team", "Who pays", "Each team's cost, with its share of idle and overhead."),
        ("service", "What it was for", "Each service's cost, with its share of idle and overhead."),
    ):
        with kit.card(title, definition):
            rows = kit.cached(costs.ledger, snapshot, filters, [column, "family"]).rows
            charts.draw(charts.ranked_bars(rows, column, by="family"), key=f"by {column}")
            with st.container(horizontal=True, vertical_alignment="center"):
                kit.download_csv(rows, f"cost-by-{column}")
                kit.link(column, f"Each {column}'s page")

groups = {"Department": "department"} if snapshot.settings.departments else {}
groups |= {f"Label {label}": LABEL + label for label in snapshot.settings.owners.report_labels}
if groups:
    with kit.card("By department or label", "Idle, overhead and hosted APIs have no pod, and so no label."):
        column = groups[kit.url.choose("Group by", "group", list(groups), width=300)]
        rows = kit.cached(costs.ledger, snapshot, filters, [column, "family"]).rows
        named = [{**row, "group": row.get(column) or "(none)"} for row in rows]
        charts.draw(charts.ranked_bars(named, "group", by="family"), key="by group")
        kit.download_csv(rows, "cost-by-group")

with kit.card("Every state", "All of the bill is in exactly one of these."):
    states = with_shares(kit.cached(costs.ledger, snapshot, filters).rows)
    kit.short_table(
        [row | {"definition": STATES[row["state"]].definition} for row in states],
        ["state", "cost", "share", "gpu_hours", "family", Column("definition", "What the money paid for")],
    )
    kit.download_csv(states, "cost-by-state")
