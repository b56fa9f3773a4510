"""One alert: its chart, the breakdown of the rise, and the buttons to acknowledge or mute it."""

from datetime import date

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, charts
from app.dashboard.kit.links import Parameter
from app.dashboard.kit.remedies import for_page
from app.dashboard.viewer import Viewer
from models.alerts.report import TITLES, Alert, Status, alert_of, find, mark_on
from models.alerts.signals import Signal
from models.core.days import month_of
from models.operations.marks import mark

_PARTS = ("workload", "state", Column("usual", "Usually", "money"), Column("now", "That day", "money"), "change")
_MAX_PARTS = 8
_PAGES = {
    "unit_cost_jump": ("outcomes", "Its outcomes"),
    "requirement_missed": ("outcomes", "Its outcomes"),
    "idle_gpus": ("idle", "Its idle time"),
    "prewarm_waste": ("prewarms", "Its pre-warms"),
    "spend_jump": ("overview", "Its spend"),
    "over_budget": ("budgets", "The budget"),
    "source_stale": ("data", "The sources"),
}


def show(viewer: Viewer, alert_id: str) -> None:
    incident = kit.cached(find, viewer.snapshot, alert_id)
    alert, parts = alert_of(viewer.snapshot, incident), incident.lead.explanation.parts
    with kit.card(f"{TITLES[alert['kind']]}, {kit.formats.day(alert['day'])}"):
        st.markdown(kit.escape(for_page(alert["message"])))
        for signal in incident.signals[1:]:
            st.caption(kit.escape(f"The same incident: {signal.explanation.message}"))
        if last := mark_on(viewer.snapshot, incident):
            until = f" until {kit.formats.day(last['until'])}" if last["until"] else ""
            st.caption(kit.escape(f"{last['action'].capitalize()}{until} by {last['marked_by']}. {last['note'] or ''}"))
        with st.container(horizontal=True, vertical_alignment="center"):
            if viewer.is_admin:
                _buttons(viewer, alert)
            _link(alert)
    if not parts:
        _chart(incident.lead)
        return
    with kit.side_by_side():
        _chart(incident.lead)
        scaled = " With more tasks, the usual cost is scaled to match." * (alert["kind"] == "unit_cost_jump")
        with kit.card("What changed", f"The day's cost against the days that it was compared with.{scaled}"):
            kit.short_table([part._asdict() for part in parts[:_MAX_PARTS]], _PARTS)


def _chart(signal: Signal) -> None:
    series = signal.series
    threshold = "" if series.threshold is None else f" The dashed line is {series.threshold_label}."
    with kit.card(series.label, f"A ◆ marks the alert.{threshold}"):
        days = [{"day": day, "value": value} for day, value in series.values.items()]
        figure = charts.daily_lines(days, "value", kind=series.unit)
        if series.threshold is not None:
            figure.add_hline(series.threshold, line={"color": "gray", "dash": "dash", "width": 1})
        charts.draw(charts.mark_day(figure, signal.day, TITLES[signal.kind]))


def _buttons(viewer: Viewer, alert: Alert) -> None:
    def save(status: Status, until: date | None = None, note: str = "") -> None:
        with kit.saving():
            mark(viewer.home, alert["id"], status, until=until, note=note or None)

    if alert["status"] != "open":
        if st.button("Reopen"):
            save("open")
        return
    if st.button("Acknowledge", type="primary", icon=":material/check:"):
        save("acknowledged")
    with st.popover("Mute…"):
        st.caption("This alert, and later ones of its kind about the same thing, are listed but not sent.")
        until = st.date_input("Until (empty for good)", None, min_value=alert["day"], format="YYYY-MM-DD")
        note = st.text_input("Why?")
        if st.button("Mute"):
            save("muted", until, note)


def _link(alert: Alert) -> None:
    view, label = _PAGES[alert["kind"]]
    # The alert's own dates and basis replace whatever the visitor had chosen.
    query: dict[str, Parameter] = {"cluster": None, "basis": None}
    if alert["kind"] == "over_budget":
        query["month"] = month_of(alert["day"])
    elif alert["kind"] != "source_stale":
        query |= {"period": "Custom", "days": [str(alert["since"]), str(alert["last_day"])]}
    kit.link(view, label, service=alert["service"], team=None if alert["service"] else alert["team"], **query)
