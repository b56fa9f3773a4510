"""The rows behind the Outcomes page. Only the chosen table is worked out."""

from typing import Literal

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.kit.tables import Columns
from app.dashboard.viewer import Viewer
from app.reports.outcomes import outcomes, tasks
from app.reports.parameters import Basis
from models.core.filters import Filters
from models.published.snapshot import Snapshot
from models.reports.outcomes.tasks import NOT_TRACED, latest_days

TASK_DAYS, _DEAREST_TASKS = 31, 20
FIGURE = (
    Column("cost_per_verified", "Per verified", "unit_cost", "The cost divided by the verified tasks."),
    Column("caveat", "Caveat", help="Why the cost is incomplete or doubtful in this period.", optional=True),
    Column("cost", "Cost", "money", "On the days that outcomes cover."),
    Column(
        "estimated_verified", "Verified (est.)", "count", "From a sample. The cost is divided by it.", optional=True
    ),
    Column("verified", "Verified", "count", "Passed, and on time."),
    Column("late", "Late", "count", "Passed, but not on time."),
    Column("failed", "Failed", "count"),
    Column("pending", "Pending", "count", "No verdict yet, or the timing is unknown."),
    Column("pass_rate", "Pass rate", "percent", "Of the graded tasks."),
    Column("on_time_rate", "On time", "percent", "Of the tasks that passed."),
    Column("meets_requirement", "Meets requirement", "flag", "Empty with no requirement, or too few tasks."),
)
_GROUPS: dict[str, tuple[Literal["day", "week", "task_type"], Columns]] = {
    "By day": ("day", [Column("day", "Day", "day")]),
    "By week": ("week", [Column("week", "Week from", "day")]),
    "By task type": ("task_type", [Column("task_type", "Type"), "cost_divided_by"]),
}
_TRUST = (
    "service",
    FIGURE[0],
    Column("cost_per_verified_low", "95% from", "unit_cost", "Sampling error in the count only; cost is held fixed."),
    Column("cost_per_verified_high", "95% to", "unit_cost"),
    Column("cost_per_verified_best", "At best", "unit_cost", "If every pending task is verified."),
    Column("cost_per_verified_worst", "At worst", "unit_cost", "If no pending task is verified."),
    Column("graded_share", "Graded", "percent", "Of the tasks that outcomes, requests or spans name."),
    Column("cost_per_task", "Per task", "unit_cost", "Over all its tasks, verified or not."),
    Column("estimated", "Estimated", "flag", "From a declared random sample."),
    Column("tasks_left_out", "Tasks left out", "count", "They finished at a time whose bill or verdicts are missing."),
    Column("cost_left_out", "Cost left out", "money", "In time that no outcomes cover."),
)
_TASK_COSTS = (
    "service",
    Column("traced_tasks", "Tasks", "count", "Those that requests name."),
    Column("median_cost", "Median", "unit_cost"),
    Column("p95_cost", "95th percentile", "unit_cost"),
    Column("retry_cost", "On retries", "money", "Later attempts, and calls that failed and were repeated."),
    Column("failed_cost", "On failures", "money"),
    Column("late_cost", "On late tasks", "money"),
    Column("ungraded_cost", "Never graded", "money", "Pending tasks, and task ids with no outcome."),
    Column("unnamed_cost", "No task id", "money"),
)
_DEAREST = (
    "service",
    Column("task_id", "Task", "task"),
    Column("task_type", "Type"),
    Column("finished_at", "Finished", "time"),
    "result",
    Column("attempts", "Attempts", "count"),
    Column("cost", "Working cost", "unit_cost"),
)
_TABLES = ("How sure", *_GROUPS, "Single tasks", "Spend without outcomes")


def show(viewer: Viewer, filters: Filters, basis: Basis) -> None:
    snapshot = viewer.snapshot
    with kit.card("The rows behind the figures"):
        chosen = kit.url.switch("Table", "rows", _TABLES)
        if chosen in _GROUPS:
            by, columns = _GROUPS[chosen]
            rows = kit.cached(outcomes, snapshot, filters, basis, by).rows
            kit.table(rows, ["service", *columns, *FIGURE[:-1]], download=f"outcomes-by-{by}")
        elif chosen == "Single tasks":
            _single_tasks(snapshot, filters)
        elif chosen == "Spend without outcomes":
            hidden = "" if viewer.is_admin else ", or of services shared with other teams"
            st.caption(f"Cost on days that no outcomes cover{hidden}. It is in none of the figures above.")
            uncovered = kit.cached(outcomes, snapshot, filters, by="uncovered").rows
            kit.table(uncovered, ["service", "cost", "days"], download="spend-without-outcomes")
        else:
            kit.table(kit.cached(outcomes, snapshot, filters, basis).rows, _TRUST, download="outcomes-intervals")


def _single_tasks(snapshot: Snapshot, filters: Filters) -> None:
    latest = latest_days(snapshot, filters, TASK_DAYS)
    if not (rows := kit.cached(tasks, snapshot, latest).rows):
        kit.not_measured("Cost per task", how=NOT_TRACED)
        return
    st.caption("The working cost of the requests that carry a task's id.")
    if latest != filters and latest.first_day and latest.last_day:
        days = kit.formats.days(latest.first_day, latest.last_day)
        st.caption(f"Only {days} is shown here. The command line takes any period.")
    kit.table(rows, _TASK_COSTS, download="task-costs")
    st.markdown("**The most expensive tasks**")
    kit.table(kit.cached(tasks, snapshot, latest, _DEAREST_TASKS).rows, _DEAREST, download="dearest-tasks")
