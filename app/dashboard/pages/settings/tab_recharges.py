"""The re-charges in force, and a form that adds one."""

from functools import partial

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, fields
from app.dashboard.pages.settings import known, review, tab
from app.dashboard.pages.settings.price_forms import first_open_day
from app.dashboard.viewer import Viewer
from models.core.errors import Refused
from models.core.kinds.recharges import SELECTORS
from models.reports.recharges import recharges

_key = partial(review.key, kind="recharges")
_COLUMNS = [
    Column("starts", "From", "day"),
    Column("ends", "Until", "day"),
    Column("applies_to", "Lines of"),
    Column("to_team", "Go to", "team"),
    Column("share", "Share", "percent"),
    Column("load_id", "Load", "count"),
]


def show(viewer: Viewer) -> None:
    about = "Move lines to another team from a day on: a reorganisation, or a service that several teams fund."
    with kit.card("Re-charges", about):
        if rows := kit.cached(recharges, viewer.snapshot):
            kit.table(rows, _COLUMNS, download="recharges", max_rows=8)
        _form(viewer)


def _form(viewer: Viewer) -> None:
    choices = {"team": known.teams(viewer), "service": known.services(viewer)}
    with st.grid(4, min_column_width=170):
        lines = {
            name: fields.name(f"Lines of {name}", choices.get(name, []), _key("recharge", name), placeholder="Any")
            for name in SELECTORS
        }
        to_team = fields.name("Go to team", choices["team"], _key("recharge to"))
        share = fields.number("Share, %", _key("recharge share"), 100)
        starts = st.date_input("From", first_open_day(viewer), key=_key("recharge starts"), format="YYYY-MM-DD")
        ends = st.date_input("Until, if it ends", None, key=_key("recharge ends"), format="YYYY-MM-DD")
    st.caption(
        "Idle and overhead follow the moved lines, and a closed month gets a correction. For a split, save each "
        "team's share with the same lines and first day. A share of 0 cancels a row, and undo is on the Data page."
    )
    if st.button("Review re-charge", type="primary"):
        with kit.refusals():
            if not (to_team and starts and any(lines.values())):
                raise Refused("A re-charge needs the lines that it moves, the team that they go to and its first day.")
            if (part := share.share()) is None:
                raise Refused("Fill in the share.")
            entry = {**lines, "to_team": to_team, "share": float(part), "starts": starts, "ends": ends}
            title = f"{float(part * 100):g}% of {', '.join(filter(None, lines.values()))} to {to_team}, from {starts}"
            review.enter(viewer, title, "recharges", entry)


tab.run("Whose lines go to another team?", show, edits_file=False)
