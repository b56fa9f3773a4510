"""Alerts as a list, each with a link to its evidence."""

from collections.abc import Sequence

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit.remedies import for_page
from app.dashboard.viewer import Viewer
from app.reports import costs
from models.alerts.report import TITLES, Alert
from models.core.filters import Filters

_MAX_SHOWN = 4


def show(viewer: Viewer, filters: Filters) -> bool:
    """The newest open ones, and whether there are any."""
    rows = kit.cached(costs.alerts, viewer.snapshot, filters, ongoing=True).rows
    if not (found := [alert for alert in rows if alert["status"] == "open"]):
        return False
    with kit.card("Alerts", "Open in this period. Each has the figures of the day that it began."):
        lines(found[:_MAX_SHOWN])
        if len(found) > _MAX_SHOWN:
            kit.link("alerts", f"All {len(found):,} open alerts", team=filters.teams, service=filters.services)
    return True


def lines(found: Sequence[Alert]) -> None:
    for alert in found:
        with st.container(horizontal=True, vertical_alignment="center"):
            color = "orange" if alert["status"] == "open" else "gray"
            day = kit.formats.day(alert["day"]) + ("" if alert["status"] == "open" else f", {alert['status']}")
            heading = f":{color}[**{TITLES[alert['kind']]}**] :gray[:small[· {day}]]"
            st.markdown(f"{heading}  \n{kit.escape(for_page(alert['message']))}", width="stretch")
            with st.container(width=90):
                kit.link("alerts", "Evidence", alert=alert["id"])
