"""The few changes worth the most, each with a link to its evidence."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.viewer import Viewer
from models.core.filters import Filters
from models.planning import recommendations as planner
from models.planning.candidates import Recommendation
from models.planning.common import CASH_CAVEAT


def show(viewer: Viewer, filters: Filters) -> None:
    if not viewer.is_admin:
        return
    found = kit.cached(planner.recommendations, viewer.snapshot, filters)
    if not found:
        with kit.card("What to change first"):
            has_enough = kit.cached(planner.recent, viewer.snapshot, filters)
            kit.nothing(planner.NOTHING if has_enough else planner.TOO_THIN)
            _withheld(viewer, filters)
        return
    total = planner.total_saving(found)
    summary = f"An estimated {kit.money(total, 0)} a month, none of it counted twice. " if total else ""
    with kit.card("What to change first", summary + CASH_CAVEAT):
        for one in found:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                _line(one)
        _withheld(viewer, filters)


def _withheld(viewer: Viewer, filters: Filters) -> None:
    if reasons := kit.cached(planner.withheld, viewer.snapshot, filters):
        st.caption(kit.prose("\n".join(reasons)))


def _line(one: Recommendation) -> None:
    money = kit.escape(kit.money(abs(one.monthly_saving), 0))
    color, verb = ("green", "saved") if one.monthly_saving > 0 else ("orange", "more")
    st.markdown(f":{color}[**{money}**]  \n:gray[:small[{verb} a month]]", width=110)
    st.markdown(f"**{kit.escape(one.action)}**  \n:gray[:small[{kit.escape(one.trade_off)}]]", width="stretch")
    with st.container(width=120):
        kit.link("idle" if one.planner == "unused" else f"plan_{one.planner}", "Evidence", **one.evidence)
