"""The re-charges in force, and a form that adds one."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.viewer import Viewer
from ingest.files.records import from_records
from models.core.errors import Refused
from models.core.kinds.recharges import SELECTORS
from models.operations import writer
from models.reports.periods import filter_choices
from models.reports.recharges import recharges
from models.statements import months

_SAVED = "recharges.saved"
_COLUMNS = [
    Column("starts", "From", "day"),
    Column("ends", "Until", "day"),
    Column("applies_to", "Lines of"),
    Column("to_team", "Go to"),
    Column("share", "Share", "percent"),
    Column("load_id", "Load", "count"),
]


def show(viewer: Viewer, month: str) -> None:
    about = "Move lines to another team from a day on: a reorganisation, or a service that several teams fund."
    with kit.card("Re-charges", about):
        if st.session_state.pop(_SAVED, False):
            st.success("The re-charge is saved.")
        if rows := kit.cached(recharges, viewer.snapshot):
            kit.table(rows, _COLUMNS, download="recharges", max_rows=8)
        with st.expander("Add a re-charge"), st.form("recharge", border=False):
            _form(viewer, month)


def _form(viewer: Viewer, month: str) -> None:
    known = kit.cached(filter_choices, viewer.snapshot)
    choices = {"team": known["team"], "service": known["service"]}
    with st.container(horizontal=True):
        entry: dict[str, object] = {
            name: st.selectbox(
                f"Lines of {name}",
                choices.get(name, []),
                None,
                key=f"recharge_{name}",
                placeholder="Any",
                accept_new_options=True,
            )
            for name in SELECTORS
        }
    with st.container(horizontal=True):
        entry["to_team"] = st.selectbox("Go to team", known["team"], None, key="recharge_to", accept_new_options=True)
        entry["share"] = st.number_input("Share, 0 to 1", 0.0, 1.0, 1.0, 0.05, "%g", key="recharge_share")
        entry["starts"] = st.date_input("From", months.first_day(month), key="recharge_starts")
        entry["ends"] = st.date_input("Until, if it ends", None, key="recharge_ends")
    st.caption(
        "Idle and overhead follow the moved lines, and a closed month gets a correction. For a split, save each "
        "team's share with the same lines and first day. A share of 0 cancels a row, and undo is on the Data page."
    )
    if st.form_submit_button("Save re-charge"):
        with kit.refusals():
            if not (entry["to_team"] and entry["starts"] and any(entry[name] for name in SELECTORS)):
                raise Refused("A re-charge needs the lines that it moves, the team that they go to and its first day.")
            with st.spinner("Saving…"):
                batch = from_records("recharges", [entry], name="typed in", settings=viewer.snapshot.settings)
                writer.load(viewer.home, [batch])
            st.session_state[_SAVED] = True
            st.rerun()
