"""What the GPUs cost while they did nothing."""

from app.dashboard import kit
from app.dashboard.kit import Column, charts
from app.dashboard.pages.gpu_use import waiting_hours
from app.dashboard.pages.overview import totals
from app.reports import costs, savings
from models.core.states import STATES
from models.planning.common import CASH_CAVEAT
from models.planning.unused import DAYS

WARM = [name for name, state in STATES.items() if state.family == "warm_hold"]
PRICE = (Column("cost_per_gpu_hour", "Per hour", "unit_cost"), "gpu_hours", Column("cost", "Warm hold", "money"))
NODES = (
    "node",
    "cluster",
    "gpu_model",
    Column("gpu_count", "GPUs", "count"),
    Column("idle_gpu_cost", "Idle GPU cost", "money"),
    Column("idle_gpu_hours", "Idle GPU-hours", "number"),
    Column("idle_share", "Share idle", "percent"),
)
UNUSED = (
    "workload",
    Column("sign", "How we know"),
    Column("gpus", "GPUs", "number"),
    Column("cost", f"Cost in {DAYS} days", "money"),
    Column("monthly_saving", "Saving a month", "money"),
)

viewer, filters = kit.page("How much GPU money did nothing, and who pays?")
snapshot = viewer.snapshot
totals.stop_without_bill(viewer, filters)

totals.show(
    viewer, filters, "warm_gpu_hour", "warm_hold", "session_hold_share", "session_utilization", "idle", "inactive"
)
if found := kit.cached(savings.unused, snapshot, filters).rows:
    with kit.card("Unused for a week", f"In the {DAYS} days up to this period's end. {CASH_CAVEAT}"):
        kit.short_table(found, UNUSED)

workloads = kit.cached(costs.warm_hold, snapshot, filters).rows
if workloads:
    with kit.side_by_side():
        with kit.card("Warm hold by workload", "Held for a session or a pre-warm, or on standby for anyone."):
            rows = kit.cached(costs.ledger, snapshot, filters, ["workload", "state"], WARM).rows
            charts.draw(charts.ranked_bars(rows, "workload", by="state", top=6))
            if not kit.is_measured(snapshot, "session holds"):
                kit.not_measured("Session hold", how="Its time is in standby until you load `session` holds.")
        with kit.card("What a warm GPU costs an hour", "Warm-hold cost, CPU and memory included, per GPU-hour."):
            if kit.url.switch("By", "warm_by", {"model": "By GPU model", "workload": "By workload"}) == "model":
                models = kit.cached(costs.warm_hold, snapshot, filters, "gpu_model").rows
                kit.short_table(models, ["gpu_model", *PRICE])
            else:
                kit.short_table(workloads[:6], ["workload", *PRICE])

waiting_hours.show(viewer, filters)

with kit.side_by_side():
    with kit.card("Who pays", "Warm hold, wrong pre-warms, starts and unused capacity, by team."):
        rows = kit.cached(costs.ledger, snapshot, filters, ["team", "state"], totals.NOT_WORKING).rows
        charts.draw(charts.ranked_bars(rows, "team", by="state"), key="payers")
        kit.download_csv(rows, "not-working-by-team")
    with kit.card("Unreserved idle by cluster", "Capacity that no pod reserved, day by day."):
        rows = kit.cached(costs.ledger, snapshot, filters, ["day", "cluster"], ["idle"]).rows
        charts.draw(charts.daily_bars(rows, by="cluster"), key="idle", height=240)
        if rows:
            clusters = kit.cached(costs.ledger, snapshot, filters, ["cluster"], ["idle"]).rows
            kit.short_table(
                clusters, ["cluster", Column("cost", "Idle", "money"), Column("gpu_cost", "Of which GPUs", "money")]
            )

if nodes := kit.cached(costs.idle_nodes, snapshot, filters).rows:
    with kit.card("Unreserved GPUs by node", "Nodes belong to no team or service, so those filters do not apply."):
        kit.table(nodes, NODES, download="idle-nodes", max_rows=8)

with kit.card("Starts", "What it cost to bring GPUs back to work."):
    totals.show(viewer, filters, "cold_starts", "preemptions")
    if rows := kit.cached(costs.ledger, snapshot, filters, ["workload", "state"], ["cold_start", "preemption"]).rows:
        charts.draw(charts.ranked_bars(rows, "workload", by="state", top=5), key="starts")
    kit.link("plan_keep_alive", "Weigh warm hold against cold starts")

if workloads:
    with kit.card("Every warm workload", "A dash is a figure that is not measured."):
        columns = (
            "workload",
            "gpu_model",
            Column("cost", "Warm hold", "money"),
            "gpu_hours",
            Column("cost_per_gpu_hour", "Per GPU-hour", "unit_cost"),
            Column("session_hold_cost", "Session hold", "money"),
            Column("session_hold_share", "Its share", "percent", "Session hold, of the workload's warm hold."),
            Column("standby_cost", "Standby", "money"),
            Column("prewarm_cost", "Pre-warms", "money", "Those that were used, or are still open."),
            Column("session_utilization", "Session utilization", "percent"),
        )
        kit.table(workloads, columns, download="warm-hold")
