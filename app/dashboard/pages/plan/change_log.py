"""The log of configuration changes, and a form that adds to it."""

from datetime import datetime

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, fields
from app.dashboard.pages.plan import removal
from app.dashboard.viewer import Viewer
from app.reports import sizing
from ingest.files.records import from_records
from models.core.days import now
from models.core.errors import Refused
from models.core.filters import EVERYTHING
from models.operations import writer
from models.reports.periods import filter_choices

_LOAD_NAME = "A logged change"


def show(viewer: Viewer) -> None:
    with kit.card("Change log", "Entries are marked on the daily charts."):
        kit.show_flashes("changes")
        if log := kit.cached(sizing.changes, viewer.snapshot, EVERYTHING).rows:
            columns = [Column(name, name.capitalize()) for name in ("what", "from", "to", "note")]
            kit.table(
                log[::-1],
                [Column("time", "Time", "time"), Column("service", "Service", "service"), *columns],
                download="changes",
            )
        removal.show(viewer, _LOAD_NAME, "changes")
        with st.expander("Log a change", expanded=not log), st.form("change", border=False):
            _form(viewer)


def _form(viewer: Viewer) -> None:
    settings, services = viewer.snapshot.settings, kit.cached(filter_choices, viewer.snapshot)["service"]
    key = fields.form_key("change")
    local_now = kit.formats.local(now()).replace(second=0, microsecond=0)
    with st.container(horizontal=True):
        entry: dict[str, str | datetime | None] = {
            "time": st.datetime_input(kit.escape(f"When ({settings.timezone})"), local_now, key=f"{key} time"),
            "service": st.selectbox("Service", services, index=None, key=f"{key} service"),
            "what": st.text_input("What changed", key=f"{key} what", placeholder="replicas").strip(),
            "from": st.text_input("From", key=f"{key} from", placeholder="4"),
            "to": st.text_input("To", key=f"{key} to", placeholder="3"),
        }
    entry["note"] = st.text_input("Note", key=f"{key} note")
    if st.form_submit_button("Log it"):
        with kit.saving():
            if not (entry["time"] and entry["service"] and entry["what"]):
                raise Refused("A change needs its time, its service and what changed.")
            batch = from_records("changes", [entry], name=_LOAD_NAME, settings=settings)
            writer.load(viewer.home, [batch])
            fields.reset("change")
            kit.flash("The change is logged.", "changes")
