"""One service: what it costs, what that bought, what did no work, and what to change."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.pages.outcomes import outcome_service, request_costs, step_card
from app.dashboard.pages.overview import totals
from app.dashboard.pages.owners import cards, subject
from app.reports.outcomes import outcomes

viewer, filters, service = subject.page("service", "What does this service cost, and what does it deliver?")
row = next(iter(kit.cached(outcomes, viewer.snapshot, filters).rows), None)

totals.show(viewer, filters, *totals.SUMMARY)
cards.open_alerts(viewer, filters)
st.fragment(cards.what_to_change, parallel=True)(viewer, filters)

st.subheader("What it bought", anchor=False)
if row:
    if filters.clusters:
        st.caption("Outcomes have no cluster, so these figures are the whole service's.")
    outcome_service.show(viewer, filters, "loaded", row)
else:
    shared = "" if viewer.is_admin else " Those of a service that other teams share are for admins."
    kit.not_measured("Cost per verified outcome", how=f"No outcomes of this service cover this period.{shared}")
if not row or not row["tasks"]:
    request_costs.show(viewer, filters)
with st.container(horizontal=True):
    if row:
        kit.link("outcomes", "How sure, and by task", service=service, team=None, basis=None)
    else:
        kit.link("data", "Upload outcomes")
    kit.link("serving", "Tokens and latency", service=service, team=None)

st.subheader("Where the money went", anchor=False)
cards.paid_for(viewer, filters, "team", "Who pays")
step_card.show(viewer, filters)
