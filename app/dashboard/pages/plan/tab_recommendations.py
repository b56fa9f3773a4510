"""Where planning starts: the changes that are worth the most, and what the accepted ones saved."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.pages.plan import follow_up, recommendations
from app.reports import savings
from models.core.names import counted
from models.planning.decisions import decisions

viewer, filters = kit.page("What should change first, and what did earlier changes save?")
recommendations.card(viewer, filters, can_decide=True)
shown = kit.cached(savings.savings, viewer.snapshot, filters).rows
hidden = len(kit.cached(decisions, viewer.snapshot)) - len(shown)
if shown or not hidden:
    follow_up.show(viewer, filters)
if hidden:
    st.caption(f"The period and filters above hide {counted(hidden, 'decision')}.")
    kit.link("plan", "Show all decisions", **dict.fromkeys(("period", "days", "cluster", "team", "service")))
