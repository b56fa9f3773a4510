"""Every alert of the period, or the evidence for one."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.pages.alerts import alert_evidence, alerts
from app.reports import costs

alert_id = st.query_params.get("alert")
viewer, filters = kit.page("What changed, and why?", hide=kit.ALL_FILTERS if alert_id else ["cluster"])

if alert_id:
    with kit.refusals():
        alert_evidence.show(viewer, alert_id)
    kit.link("alerts", "All alerts")
    st.stop()

found = kit.cached(costs.alerts, viewer.snapshot, filters, ongoing=True).rows
with kit.card("Open", "One for each incident, on the day that it began. A baseline needs a week of finished days."):
    alerts.lines(unseen := [alert for alert in found if alert["status"] == "open"])
    if not unseen:
        kit.nothing("No open alert in this period with these filters.")
    if found:
        kit.download_csv(found, "alerts")
if seen := [alert for alert in found if alert["status"] != "open"]:
    with kit.card("Acknowledged and muted"):
        alerts.lines(seen)
