"""Alerts as a list, each with a link to its evidence."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit.remedies import for_page
from app.dashboard.viewer import Viewer
from models.alerts.finished import calendar_of
from models.alerts.report import TITLES, Alert, alerts
from models.core.days import day_of, now
from models.core.filters import Filters
from models.published.snapshot import Snapshot

_MAX_SHOWN = 4


def show(viewer: Viewer, filters: Filters) -> bool:
    """The newest open ones, and whether there are any."""
    found = [alert for alert in in_view(viewer, filters) if alert["status"] == "open"]
    if not found:
        return False
    with kit.card("Alerts", "Open in this period. Each has the figures of the day that it began."):
        lines(found[:_MAX_SHOWN])
        if len(found) > _MAX_SHOWN:
            kit.link("alerts", f"All {len(found):,} open alerts", team=filters.teams, service=filters.services)
    return True


def in_view(viewer: Viewer, filters: Filters) -> list[Alert]:
    # Today is in the cache key, since a source can become stale while the data stays the same.
    return kit.cached(_alerts, viewer.snapshot, filters, day_of(now(), viewer.snapshot.settings.zone))


def _alerts(snapshot: Snapshot, filters: Filters, _today: date) -> list[Alert]:
    """A period that reaches the bill's last day includes the later alert that the bill has stopped."""
    calendar = calendar_of(snapshot)
    is_to_date = calendar and filters.last_day and filters.last_day >= calendar.last_day
    return alerts(snapshot, replace(filters, last_day=None) if is_to_date else filters, ongoing=True)


def lines(found: Sequence[Alert]) -> None:
    for alert in found:
        with st.container(horizontal=True, vertical_alignment="center"):
            color = "orange" if alert["status"] == "open" else "gray"
            day = kit.formats.day(alert["day"]) + ("" if alert["status"] == "open" else f", {alert['status']}")
            heading = f":{color}[**{TITLES[alert['kind']]}**] :gray[:small[· {day}]]"
            st.markdown(f"{heading}  \n{kit.escape(for_page(alert['message']))}", width="stretch")
            with st.container(width=90):
                kit.link("alerts", "Evidence", alert=alert["id"])
