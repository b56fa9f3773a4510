"""Why a bill changed from last month, and what another policy would do to it."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.pages.chargeback import split_trial, statement_bar, statement_change, statement_trial
from models.core.states import FAMILIES
from models.statements.change import month_to_compare
from models.statements.shared import shared_workloads

viewer, _ = kit.page("Why did the bill change, and what would another policy do?", hide=kit.ALL_FILTERS)
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    statement = statement_bar.choose_statement(viewer, kit.cached(month_to_compare, viewer.snapshot))
    st.space("stretch")
    teams = [row["team"] for row in statement.by_team()]
    team = kit.choose_one(viewer.snapshot, "team", teams)

statement_change.show(viewer, statement.month, team)
kit.link("chargeback", "Follow a figure down to its hours")
if viewer.is_admin:
    statement_trial.show(viewer, statement.month)
    kit.link("recharges", "Move lines to another team")
    split_trial.show(viewer, statement.month)

if viewer.is_admin and (workloads := shared_workloads(statement)):  # a split needs every team's lines
    with kit.card("How a shared workload was split", "Before idle, overhead and adjustments are added."):
        rows = workloads[kit.url.choose("Workload", "shared", list(workloads), label_visibility="collapsed")]
        used = [Column(name, term.label, "money", optional=True) for name, term in FAMILIES.items()]
        kit.table(rows, ["team", *used, "total", "share"], download=f"split-{statement.month}")
