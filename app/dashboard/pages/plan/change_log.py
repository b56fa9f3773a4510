"""The log of configuration changes, and a form that adds, edits or removes an entry."""

from collections.abc import Collection
from datetime import UTC, datetime

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, fields
from app.dashboard.kit.formats import local
from app.dashboard.pages.plan import entry_form
from app.dashboard.viewer import Viewer
from app.reports import sizing
from models.core.days import now
from models.core.filters import EVERYTHING
from models.planning.typed_entries import TypedChange, typed_changes
from models.reports.changes import Change, describe
from models.reports.periods import filter_choices

_FORM = fields.Form("changes")


def link_value(time: datetime, service: str) -> str:
    """How the URL names a change. `time` is in UTC."""
    return f"{time:%Y-%m-%dT%H:%M:%S} {service}"


def title(change: Change) -> str:
    return f"{kit.formats.day(local(change['time']))} · {change['service']} · {describe(change)}"


def show(viewer: Viewer, comparable: Collection[str]) -> None:
    """`comparable` names the services that have outcomes."""
    with kit.card("Change log", "Entries are marked on the daily charts."):
        kit.show_flashes("changes")
        if log := kit.cached(sizing.changes, viewer.snapshot, EVERYTHING).rows:
            columns = (Column("time", "Time", "time"), "service", "what", "from", "to", "note")
            kit.table(log[::-1], columns, download="changes")
        typed = {one["load_id"]: one for one in kit.cached(typed_changes, viewer.snapshot)}
        with st.expander("Log or edit a change", expanded=not log, key="change form"):
            load_id = entry_form.choose(_FORM, "change", {load_id: title(one) for load_id, one in typed.items()})
            with st.form("change", border=False):
                _form(viewer, typed[load_id] if load_id else None, comparable)


def _form(viewer: Viewer, old: TypedChange | None, comparable: Collection[str]) -> None:
    settings, services = viewer.snapshot.settings, kit.cached(filter_choices, viewer.snapshot)["service"]
    load_id = old["load_id"] if old else None
    key, first = _FORM.key(load_id), dict(old or {})

    def text(label: str, name: str, example: str = "") -> str:
        return st.text_input(label, str(first.get(name) or ""), key=f"{key} {name}", placeholder=example).strip()

    with st.grid(3, min_column_width=220):
        hint = f"{settings.timezone}; empty for now"
        when = fields.moment("When", f"{key} when", local(old["time"]) if old else None, hint=hint)
        service = fields.one_of("Service", services, f"{key} service", old["service"] if old else None) or ""
        what = text("What changed", "what", "Such as replicas")
        details = {
            "from": text("From", "from", "Such as 4"),
            "to": text("To", "to", "Such as 3"),
            "note": text("Note", "note"),
        }
    wants_saving, wants_removal = entry_form.buttons("Log it", load_id)
    if old and wants_removal:
        entry_form.remove(viewer, _FORM, old["load_id"], title(old), "changes")
    if wants_saving:
        with kit.saving():
            fields.require({"Service": service, "What changed": what})
            this_minute = local(now()).replace(second=0, microsecond=0)
            time = (when.value(this_minute.date()) or this_minute).replace(tzinfo=settings.zone).astimezone(UTC)
            entry_form.save(viewer, _FORM, {"time": time, "service": service, "what": what, **details}, load_id)
            if service in comparable:
                kit.url.update({"compare": None, "logged": link_value(time, service)})
                kit.flash("The change is logged, and compared above.", "changes")
            else:
                kit.flash(f"The change is logged. {service} has no outcomes to compare across it.", "changes")
