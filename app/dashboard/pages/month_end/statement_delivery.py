"""Sends each team its part of a closed month, after showing who would get what."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.viewer import Viewer
from app.delivery.notify import send_statements
from models.alerts.outbox import deliveries
from models.statements.statement import Statement

_COLUMNS = (Column("team", "Team"), "channel", "attachments", "status", Column("error", "Error", "message"))


def show(viewer: Viewer, statement: Statement) -> None:
    with kit.card("Send the statements", "Each team gets its own part, once, on the channels that name it."):
        if not any(channel.takes_statements for channel in viewer.snapshot.settings.notify.values()):
            kit.nothing("No channel takes statements. Add one for a team under Settings, Channels.")
            return
        with st.container(horizontal=True):
            dry_run, send = st.button("Show who would get what"), st.button("Send", icon=":material/send:")
        if dry_run or send:
            with kit.refusals(), st.spinner("Sending…" if send else "Looking…"):
                kit.table(send_statements(viewer.home, statement.month, dry_run=dry_run), _COLUMNS)
            return
        record = kit.cached(deliveries, viewer.snapshot)
        if ours := [row for row in record if row["key"].startswith(f"{statement.reference} ")]:
            kit.table(ours, [*_COLUMNS, Column("tried_at", "When", "time"), Column("tried_by", "By")])
