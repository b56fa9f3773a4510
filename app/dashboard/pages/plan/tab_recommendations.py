"""Where planning starts: the changes that are worth the most, and what the accepted ones saved."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.pages.plan import follow_up, recommendations
from app.reports import savings
from models.planning import savings as planner

viewer, filters = kit.page("What should change first, and what did earlier changes save?")
recommendations.card(viewer, filters, can_decide=True)
hidden = kit.cached(planner.hidden, viewer.snapshot, filters)
if kit.cached(savings.savings, viewer.snapshot, filters).rows or not hidden:
    follow_up.show(viewer, filters)
if hidden:
    st.caption(hidden)
    kit.link("plan", "Show all decisions", **dict.fromkeys(("period", "days", "cluster", "team", "service")))
follow_up.show_reopened(viewer)
