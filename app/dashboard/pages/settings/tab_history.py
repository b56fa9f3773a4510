"""The history of settings changes, with a button to revert one."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, fields
from app.dashboard.pages.settings import form, review, tab
from app.dashboard.viewer import Viewer
from models.operations import editing
from models.reports.setting_changes import edits_of, setting_changes

_FORM = fields.Form("history")
_COLUMNS = [Column("id", "Change", "count"), Column("changed_at", "When", "time"), Column("changed_by", "By")]


def show(viewer: Viewer) -> None:
    about = "Edits made in the file itself are not listed. Rates and re-charges are loads, which the Data page undoes."
    with kit.card("Changes to the settings", about):
        if not (changes := kit.cached(setting_changes, viewer.snapshot)):
            kit.nothing("Nothing has been changed here yet.")
            return
        rows = [
            {one.key: dict(change)[one.key] for one in _COLUMNS} | values
            for change in changes
            for values in review.changed_values(edits_of(change))
        ]
        kit.table(rows, [*_COLUMNS, *review.CHANGES], download="setting-changes")
        revertible = {f"{one['id']}: {one['title']}": one for one in changes if not one["taken_back_by"]}
        key = _FORM.key()
        chosen = st.selectbox("Take a change back", revertible, None, key=key, placeholder="Choose a change", width=480)
        if chosen in revertible and form.buttons(key):
            with form.refusals(()):
                review.start(review.Change(_FORM, editing.propose_revert(viewer.home, revertible[chosen])))


with tab.page("Who changed what?") as viewer:
    show(viewer)
