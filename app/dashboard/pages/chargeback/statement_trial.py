"""Try a policy: each team's total under today's policy beside another."""

from typing import Any

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, charts
from app.dashboard.viewer import Viewer
from app.reports import statements
from models.statements.terms import POLICY_SUBJECTS, POLICY_WORDS

_COLUMNS = ("team", Column("today", "Today's policy", "money"), Column("trial", "This policy", "money"), "change")


def show(viewer: Viewer, month: str) -> None:
    with kit.card("Try a policy", "The same month with other rules for who pays. Nothing is saved."):
        changed: dict[str, Any] = {}
        with st.grid(6, min_column_width=170):
            for policy, today in viewer.snapshot.settings.policy:
                options = {name: name.capitalize() for name in POLICY_WORDS[policy]}
                with st.container(gap="xxsmall"):
                    choice = kit.url.choose(POLICY_SUBJECTS[policy], f"policy:{policy}", options, today)
                    st.caption(POLICY_WORDS[policy][choice])
                if choice != today:
                    changed[policy] = choice
        if not changed:
            st.info("These are today's choices. Change one to see who would pay more and who less.")
            return
        result = kit.cached(statements.try_policy, viewer.snapshot, month, **changed)
        for note in result.notes:
            st.warning(kit.escape(note), icon=":material/info:")
        moved = [row for row in result.rows if row["change"]]
        if not moved:
            st.info("No team's total would change this month.")
            return
        with kit.side_by_side(), kit.formats.in_currency(viewer.snapshot.settings.currency):
            with st.container():
                kit.table(result.rows, _COLUMNS, download=f"policy-trial-{month}", max_rows=14)
            charts.draw(charts.ranked_bars(moved, "team", "change", top=len(moved)))
        st.caption("Closed months keep their own policy, whichever is adopted.")
        kit.link("policies", "Adopt a policy in Settings")
