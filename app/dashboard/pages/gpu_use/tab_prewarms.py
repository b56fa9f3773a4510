"""How often pre-warms guess right, and who pays when they do not."""

from typing import Literal

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, charts, colors
from app.reports import costs
from models.reports.prewarms import INFERRED, prewarm_totals

POLICIES = {"requester": "Requester pays", "owner": "Pod's owner pays", "platform": "Platform pays"}
GROUPS: dict[Literal["team", "workload"], tuple[str, str]] = {
    "team": ("Requester", "The team that asked, whoever pays."),
    "workload": ("Workload", "Where the pod was warmed."),
}
WRONG = "Guesses that expired, were reassigned or went unused, whoever pays for them."
HIT_RATE = "Of the pre-warms with a verdict, the share that was used."
NEVER_USED = (
    "Pods that started and stopped without a request on record. Their engine's counters were not read, "
    "so their cost stays in standby and cold starts."
)
UNBILLED = "Estimated cost of pre-warm time that OpenCost missed; nobody is charged."

viewer, filters = kit.page("What did wrong guesses cost, and who asked for them?")
snapshot = viewer.snapshot


def unused_pods() -> None:
    if rows := kit.cached(costs.prewarms, snapshot, filters, "unused_pod").rows:
        with kit.card("Loaded, never used", NEVER_USED):
            columns = ("start", "cost", "gpu_hours", Column("team", "Owner", "team"), "pod")
            kit.table(rows, columns, download="never-used-pods", max_rows=8)


if not kit.is_measured(snapshot, "prewarm holds"):
    kit.not_measured("Pre-warms", "prewarm holds")
    if viewer.is_admin:
        kit.link("data", "Get a template, and upload holds")
    unused_pods()
    st.stop()
now = kit.cached(prewarm_totals, snapshot, filters)
if not now:
    st.info("No pre-warm was asked for in this period with these filters.")
    unused_pods()
    st.stop()

figure = kit.compared(now, kit.cached(prewarm_totals, snapshot, kit.before(snapshot, filters)))
verdicts = f"{now['hits']:,} used, {now['misses']:,} wrong and {now['open']:,} still open."
no_rate = "No verdict yet" if now["open"] else "Unknown"
kit.headline(
    figure("Wrong pre-warms", "miss_cost", WRONG),
    figure("Hit rate", "hit_rate", HIT_RATE, "percent", better="higher", missing=no_rate),
    figure("Pre-warms", "prewarms", verdicts, "count", better="neither"),
    figure("Outside the bill", "estimated_unbilled_cost", UNBILLED, missing="Unknown"),
)
if now["inferred"] or now["inferred_miss_cost"]:
    st.caption(f"{now['inferred']:,} of these were inferred. {INFERRED}")

with kit.side_by_side():
    for by, (label, definition) in GROUPS.items():
        with kit.card(f"By {label.lower()}", definition):
            rows = kit.cached(costs.prewarms, snapshot, filters, by).rows
            columns = [
                Column(by, label, by),
                Column("miss_cost", "Miss cost", "money"),
                Column("hit_rate", "Hit rate", "percent"),
                Column("hits", "Used", "count"),
                Column("misses", "Wrong", "count"),
                Column("open", "Open", "count"),
            ]
            kit.table(rows, columns, download=f"prewarms-by-{by}", max_rows=5)

days = kit.cached(costs.prewarms, snapshot, filters, "day").rows
with kit.side_by_side():
    with kit.card("Miss cost by day"):
        charts.draw(charts.daily_bars(days, "miss_cost", color=colors.RED), height=220)
    with kit.card("Hit rate by day"):
        charts.draw(charts.daily_lines(days, "hit_rate", kind="percent"), height=220)

in_force = snapshot.settings.policy.prewarm_miss
with kit.card(
    "Who pays under each policy",
    "The same misses, before idle and overhead are shared.",
):
    policies = [
        Column(name, f"{label} (in force)" if name == in_force else label, "money") for name, label in POLICIES.items()
    ]
    payers = kit.cached(costs.prewarms, snapshot, filters, "payer").rows
    kit.table(payers, ["team", *policies], download="prewarm-payers", max_rows=8)
    kit.link("policies", "Choose the policy")
    kit.link("plan_prewarm", "Find when a pre-warm is worth its cost")

with kit.card("The costliest misses", "Up to a hundred. Work that the pod did for others meanwhile is not counted."):
    misses = (
        "start",
        "cost",
        Column("minutes", "Minutes", "number"),
        "result",
        "known_from",
        Column("team", "Requester", "team"),
        "pod",
        Column("hold_id", "Pre-warm"),
    )
    rows = kit.cached(costs.prewarms, snapshot, filters, "miss").rows
    kit.table(rows, misses, download="dearest-misses", max_rows=10)

unused_pods()
