"""One task as a timeline, found by its id or among the costliest."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.pages.outcomes import timeline
from app.dashboard.pages.outcomes.outcome_rows import TASK_DAYS
from app.dashboard.pages.outcomes.step_card import COST, HELD
from app.reports import steps as reports
from models.reports.outcomes.tasks import latest_days
from models.reports.steps import NO_STEPS, costliest

viewer, filters = kit.page("Where did one task's time and money go?", hide=["cluster"], needs_all_prices=True)
snapshot = viewer.snapshot
latest = latest_days(snapshot, filters, TASK_DAYS)
tasks = kit.cached(costliest, snapshot, latest)

asked = kit.url.type_in("Task or trace id", "task", placeholder="Task or trace id", width=420)
if not (asked or tasks):
    kit.not_measured("A task's steps", how=NO_STEPS)
    st.stop()

result = kit.cached(reports.timeline, snapshot, latest, asked)
if services := list(dict.fromkeys(row["service"] for row in result.rows)):
    service = kit.url.choose("Service", "of", services, quietly=True, width=420) if services[1:] else services[0]
    timeline.show([row for row in result.rows if row["service"] == service])
    for note in result.notes:
        st.caption(kit.escape(note))
else:
    st.info(kit.escape(result.notes[0]), icon=":material/search_off:")

if tasks:
    days = "the period" if latest == filters else f"the period's last {TASK_DAYS} days"
    with kit.card("The most expensive tasks", f"By their working, API and held cost in {days}."):
        named = (Column("task_id", "Task", "task"), "service", "start")
        kit.table(tasks, [*named, "result", COST, HELD])
