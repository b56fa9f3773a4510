"""Where the money went, and what is doubtful or alarming about it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

from app.reports.declaration import Analysis, Result, report
from app.reports.parameters import Param
from models.core.errors import InvalidParameter, Message
from models.core.filters import Filters
from models.core.rows import columns_of
from models.core.states import STATES

if TYPE_CHECKING:
    from models.alerts.report import Alert
    from models.published.snapshot import Snapshot
    from models.reports.serving import ServingTotal

_GROUPS = Param(
    "Any of day, hour, cluster, node, gpu_model, namespace, workload, pod, owner, team, department, "
    "service, family, state, evidence, rule and label:NAME. Default: family,state.",
    "A,B",
)
_PREWARMS_BY = Param("`payer` compares policies, `miss` lists the costliest, and `unused_pod` suspected ones.")
_SERVING_IF_ANY = (
    *("working_cost_per_million_tokens", "busy_share", "busy_share_margin"),
    *("load_share", "mean_concurrency", "kv_cache_use", "gpu_activity", "caveat"),
)


@report("report ledger", "/reports/ledger", needs_prices=False)
def ledger(
    snapshot: "Snapshot",
    filters: Filters,
    by: Annotated[list[str] | None, _GROUPS] = None,
    states: Annotated[list[str] | None, Param("Only this state. Repeatable.", "NAME", "state")] = None,
) -> Result[Any]:
    """Cost and GPU-hours by any ledger columns."""
    from models.reports.ledger import GROUPS, LABEL, MEASURES, ledger
    from models.reports.prices.unset import blank_unpriced

    words = (word.partition(":") for word in ",".join(by or ["family,state"]).replace(",", " ").split())
    groups = list(dict.fromkeys(group.lower() + colon + label for group, colon, label in words))
    if not groups or not all(group in GROUPS or group.startswith(LABEL) for group in groups):
        raise InvalidParameter("by", f"{','.join(by or [])!r}: choose from {', '.join(GROUPS)}, label:NAME.")
    if unknown := [state for state in states or () if state not in STATES]:
        raise InvalidParameter("state", f"{unknown[0]!r}: choose from {', '.join(STATES)}.")
    rows = ledger(snapshot, filters, groups, states or ())
    rows, why = blank_unpriced(snapshot, filters, rows, ["cost", "gpu_cost"], groups, states or ())
    return Result(rows, (*groups, *MEASURES), [why])


@report("report warm-hold", "/reports/warm-hold")
def warm_hold(
    snapshot: "Snapshot",
    filters: Filters,
    by: Annotated[Literal["workload", "gpu_model", "hour"], Param("`hour` shows when workloads wait.")] = "workload",
) -> Result[Any]:
    """Warm-hold cost per workload and GPU-hour."""
    from models.reports.warm_hold import COLUMNS, WaitingHour, WarmGpuModel, by_gpu_model, by_hour_of_day, warm_hold

    if by == "hour":
        return Result(by_hour_of_day(snapshot, filters), columns_of(WaitingHour))
    if by == "gpu_model":
        return Result(by_gpu_model(snapshot, filters), columns_of(WarmGpuModel))
    notes = not_measured(snapshot, "session holds", "Session utilization is")
    return Result(warm_hold(snapshot, filters), COLUMNS, notes)


@report("report idle-nodes", "/reports/idle-nodes", admin_only=True)
def idle_nodes(snapshot: "Snapshot", filters: Annotated[Filters, "first", "last", "clusters"]) -> Result[Any]:
    """Unreserved GPUs per node, from OpenCost's assets."""
    from models.reports.nodes import IdleNode, idle_nodes

    return Result(idle_nodes(snapshot, filters), columns_of(IdleNode))


@report("report prewarms", "/reports/prewarms")
def prewarms(
    snapshot: "Snapshot",
    filters: Filters,
    by: Annotated[Literal["team", "workload", "day", "payer", "miss", "unused_pod"], _PREWARMS_BY] = "team",
) -> Result[Any]:
    """Pre-warm hits, misses and their cost."""
    from models.reports import prewarms as model

    notes = not_measured(snapshot, "prewarm holds", "Pre-warms are")
    if by == "unused_pod":
        return Result(model.suspected_prewarms(snapshot, filters), columns_of(model.UnusedLife))
    if by == "payer":
        return Result(model.payers_by_policy(snapshot, filters), columns_of(model.Payer), notes)
    if by == "miss":
        return Result(model.costliest_misses(snapshot, filters), columns_of(model.Miss), notes)
    rows = model.prewarms(snapshot, filters, by)
    if any(row["inferred"] or row["inferred_miss_cost"] for row in rows):
        notes = [model.INFERRED]
    return Result(rows, (by, *model.COLUMNS[1:]), notes)


@report("report serving", "/reports/serving")
def serving(snapshot: "Snapshot", filters: Filters) -> Analysis["ServingTotal"]:
    """Traffic, latency and token cost per workload.

    Cost is that of the workload's pods while its tokens are known.
    Team and service filters select whole workloads. CSV and JSON add more columns.
    """
    from models.reports.serving import COLUMNS, NOT_MEASURED, serving_with_total
    from models.reports.serving.load import BASIS

    (rows, total), notes = serving_with_total(snapshot, filters), []
    for row in rows:
        edges = {"p95_ttft_ms": row["p95_ttft_ms_at_most"], "p95_queue_ms": row["p95_queue_ms_at_most"]}
        if bounds := [f"{name} is at most {edge:,g}" for name, edge in edges.items() if edge]:
            notes.append(f"{row['workload']}: estimated from the engine's buckets; {' and '.join(bounds)}.")
    notes += [BASIS] * (total["load_share"] is not None)
    columns = [*COLUMNS, *(name for name in _SERVING_IF_ANY if any(row.get(name) for row in rows))]
    return Analysis(rows, columns, notes if rows else [NOT_MEASURED], full=total)


@report("report models", "/reports/models")
def models(snapshot: "Snapshot", filters: Filters) -> Result[Any]:
    """Cost per model in multi-model workloads."""
    from models.reports.model_costs import METHOD, ModelCost, model_costs

    rows = model_costs(snapshot, filters)
    return Result(rows, columns_of(ModelCost), [METHOD if rows else "No workload's engines named several models."])


@report("report findings", "/reports/findings", admin_only=True, needs_prices=False)
def findings(
    snapshot: "Snapshot",
    filters: Filters,
    each_case: Annotated[bool, Param("List every case, not one per kind.", name="all")] = False,
) -> Result[Any]:
    """Data problems and their fixes."""
    from models.core.home import Folder
    from models.operations.api.unpublished import push_findings
    from models.reports.findings import COLUMNS, findings

    rows = push_findings(Folder(snapshot.root.parent)) + findings(snapshot, filters, each_case=each_case)
    return Result(rows, COLUMNS)


@report("alerts", "/alerts", needs_prices=False)
def alerts(
    snapshot: "Snapshot",
    filters: Annotated[Filters, "first", "last", "teams", "services"],
    ongoing: Annotated[bool, Param("Add those that began earlier and lasted into the period.")] = False,
) -> Result["Alert"]:
    """List alerts and their causes, newest first."""
    from models.alerts.report import Alert, alerts

    rows = alerts(snapshot, filters, ongoing=ongoing)
    columns = ("day", "kind", "team", "service", "amount", "message", "status", "id")
    return Result(rows, columns if rows else columns_of(Alert))


def not_measured(snapshot: "Snapshot", kind: str, subject: str) -> Sequence[str]:
    from models.reports.measured import HOW_TO_SUPPLY, measured_kinds

    return [] if kind in measured_kinds(snapshot) else [Message(subject, "not measured.", HOW_TO_SUPPLY[kind])]
