"""Notification channels, and the alert thresholds."""

from typing import get_args

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, fields
from app.dashboard.pages.settings import form, known, tab
from app.dashboard.pages.settings.form import Field
from app.dashboard.viewer import Viewer
from models.core.errors import Refused
from models.core.settings.alerts import AlertKind, Alerts

_COLUMNS = [
    Column("name", "Channel"),
    Column("type", "Type"),
    Column("teams", "Teams"),
    Column("digest", "Weekly digest", "flag"),
]
_DEFAULTS = Alerts()
_THRESHOLDS = [
    Field("min_amount", "Least amount a day", "number", default=_DEFAULTS.min_amount),
    Field(
        "sensitivity",
        "Sensitivity",
        "choice",
        "Alerts begin at a rise of 50%, 25% or 15%.",
        ("low", "normal", "high"),
        _DEFAULTS.sensitivity,
    ),
    Field("dashboard_url", "Goodspend's address, for links", example="https://goodspend.example.com"),
]


def _fields(viewer: Viewer) -> list[Field]:
    address = "A webhook address as Slack or Teams gives it, an Apprise URL, or Alertmanager's address."
    return [
        Field("url_env", "Address", "secret", about=address, is_needed=True),
        Field("type", "Type", "choice", choices=("apprise", "alertmanager"), default="apprise"),
        Field("teams", "Only what these teams may see", "several", choices=known.teams(viewer), example="Everything"),
        Field("kinds", "Only these alerts", "several", choices=get_args(AlertKind), example="All kinds"),
        Field("digest", "Also the weekly digest", "flag", default=False),
    ]


def _test(viewer: Viewer, name: str | None) -> None:
    from app.delivery.notify import try_channels

    with kit.refusals(), st.spinner("Sending…"):
        [sent] = try_channels(viewer.home, name)
        if sent["error"]:
            raise Refused(sent["error"])
        st.success("The test message was sent.")


with tab.page("Who is told when something goes wrong?") as viewer:
    channels = viewer.snapshot.settings.notify
    about = "A channel's address is a secret, so it is never shown again."
    with kit.card("Alert channels", about):
        if channels:
            rows = [{**dict(one), "name": name, "teams": one.teams or "All"} for name, one in channels.items()]
            kit.short_table(rows, _COLUMNS)
        with st.container(width=320):
            name = fields.name("Channel", list(channels), "settings channel", placeholder="Change or add one")
        if name:
            form.edit_table(viewer, f"Channel {name}", ("notify", name), _fields(viewer), can_remove=True)
        if name in channels and st.button("Send a test message", icon=":material/send:"):
            _test(viewer, name)
    with kit.card("What is worth an alert"):
        form.edit_table(viewer, "What is worth an alert", ("alerts",), _THRESHOLDS)
