"""The period's totals as headline figures, each with one name and definition on every page."""

from functools import partial
from typing import Literal, NamedTuple

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import links
from app.dashboard.viewer import Viewer
from models.core.filters import Filters
from models.core.states import FAMILIES, STATES
from models.reports.overview import comparable, is_hosted_only, totals


class Total(NamedTuple):
    label: str
    definition: str
    to_measure: str = ""
    kind: Literal["money", "unit_cost", "percent"] = "money"
    better: Literal["lower", "higher", "neither"] = "lower"


NOT_WORKING = [name for name, state in STATES.items() if state.family not in ("working", "other", "hosted_api")]
_SERVING = "Load requests, or pull engine metrics."
Name = Literal[
    "spend", "hosted_api", "idle", "warm_hold", "wrong_prewarms", "measured_share",
    "warm_gpu_hour", "session_utilization", "inactive", "session_hold_share", "cold_starts", "preemptions",
]  # fmt: skip
TOTALS: dict[Name, Total] = {
    "spend": Total("Spend", "The whole bill, with idle, overhead and any hosted APIs.", better="neither"),
    "hosted_api": Total(FAMILIES["hosted_api"].label, FAMILIES["hosted_api"].definition, better="neither"),
    "idle": Total(STATES["idle"].label, STATES["idle"].definition, "Ask OpenCost for `includeIdle`."),
    "warm_hold": Total(FAMILIES["warm_hold"].label, FAMILIES["warm_hold"].definition, _SERVING),
    "wrong_prewarms": Total(
        FAMILIES["wrong_prewarms"].label,
        f"{FAMILIES['wrong_prewarms'].definition} Declared by a runtime, or inferred from unused replicas.",
        "Pull an engine's counters, or load holds of kind `prewarm`.",
    ),
    "measured_share": Total(
        "Measured",
        "Of GPU pods' spend, the share with telemetry.",
        "No pod in view has a GPU.",
        "percent",
        "higher",
    ),
    "warm_gpu_hour": Total(
        "Warm GPU-hour",
        "One GPU, loaded and idle for an hour, with its pod.",
        f"No warm GPU was seen. {_SERVING}",
        "unit_cost",
    ),
    "session_hold_share": Total(
        "Held for sessions",
        "Of warm hold, the share between a session's requests.",
        "Needs warm hold, and holds of kind `session`.",
        "percent",
        "neither",
    ),
    "session_utilization": Total(
        "Session utilization",
        "Of GPU time held for sessions, the share that they used.",
        "Load `session` holds and requests with a session_id.",
        "percent",
        "higher",
    ),
    "inactive": Total(
        STATES["inactive"].label,
        "GPU time that a job reserved and did not use.",
        "No pod in view is measured by GPU activity (DCGM).",
    ),
    "cold_starts": Total("Cold starts", STATES["cold_start"].definition, "Load holds of kind `load`."),
    "preemptions": Total("Preemptions", STATES["preemption"].definition, "Load holds of kind `preemption`."),
}


SUMMARY: tuple[Name, ...] = ("spend", "hosted_api", "idle", "warm_hold", "wrong_prewarms", "measured_share")
_NO_BILL = "Nothing was billed in this period with these filters."
_DETAILS = {"idle": "idle", "warm_hold": "idle", "inactive": "idle", "wrong_prewarms": "prewarms"}


def show(viewer: Viewer, filters: Filters, *names: Name) -> None:
    if not (now := kit.cached(totals, viewer.snapshot, filters)):
        st.info(_NO_BILL)
        return
    then = kit.cached(totals, viewer.snapshot, kit.before(viewer.snapshot, filters))
    before = comparable(then, now) if then else None
    if "spend" in names and is_hosted_only(now):
        names = ("spend", "hosted_api")
    figures = []
    for name in names:
        total, value = TOTALS[name], now[name]
        if name == "hosted_api" and value is None:
            continue
        if name == "idle" and value is None and not viewer.is_admin:
            # A member cannot see whether another team was charged for it.
            figures.append(kit.Figure(total.label, None, total.definition, missing="None charged"))
            continue
        definition = total.to_measure if value is None else total.definition
        if name == "spend" and (filters.teams or filters.services or not viewer.is_admin):
            definition = "With its share of idle and overhead, and any hosted APIs."
        if name in ("spend", "hosted_api") and now["has_unpriced_calls"]:
            definition = "A lower bound: some hosted calls have no price."
        view = _DETAILS.get(name, here := links.here().view.path)
        link = partial(kit.link, view, "Details", team=filters.teams, service=filters.services)
        earlier, details = before[name] if before else None, None if view == here else link
        figures.append(kit.Figure(total.label, value, definition, total.kind, earlier, total.better, details=details))
    kit.headline(*figures)


def stop_without_bill(viewer: Viewer, filters: Filters) -> None:
    if not kit.cached(totals, viewer.snapshot, filters):
        st.info(_NO_BILL)
        st.stop()
