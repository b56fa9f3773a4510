"""The inputs of the ledger and the statements."""

from models.core.kinds.base import Column, Kind, Rule


def _texts(*names: str) -> tuple[Column, ...]:
    return tuple(Column(name) for name in names)


_WINDOW = (Column("window_start", "time", True), Column("window_end", "time", True))
_INTERVAL = (Column("start", "time", True), Column("end", "time", True))

ALLOCATIONS = Kind(
    "allocations",
    (
        *_WINDOW,
        Column("cluster", required=True),
        *_texts("node", "namespace", "controller", "controller_kind", "pod", "container", "labels"),
        Column("start", "time"),
        Column("end", "time"),
        Column("total_cost", "money", True),
        Column("gpu_cost", "money", True),
        Column("gpu_hours", "number", True),
        Column("gpu_usage", "number"),
        Column("gpu_model"),
        Column("has_null_cost", "boolean"),
        Column("is_gpu_shared", "boolean"),
    ),
    span=("window_start", "window_end"),
)

ASSETS = Kind(
    "assets",
    (
        *_WINDOW,
        Column("cluster", required=True),
        Column("node", required=True),
        *_texts("node_type", "gpu_model"),
        Column("gpu_count", "number"),
        Column("gpu_hours", "number"),
        Column("gpu_cost", "money"),
        Column("total_cost", "money"),
        Column("labels"),
        Column("start", "time"),
        Column("end", "time"),
        Column("provider"),
    ),
    key=("cluster", "node", "window_start"),
    span=("window_start", "window_end"),
)

REQUESTS = Kind(
    "requests",
    (
        Column("request_id", required=True),
        *_INTERVAL,
        *_texts("pod", "workload", "model", "namespace", "cluster"),
        *_texts("team", "service", "task_id", "session_id"),
        Column("gpus", "number", above=0),
        Column("input_tokens", "integer", at_least=0),
        Column("output_tokens", "integer", at_least=0),
        Column("queue_ms", "number", at_least=0),
        Column("ttft_ms", "number", at_least=0),
        Column("status"),
        Column("provider"),
        Column("cost", "money"),
        Column("currency"),
        Column("cached_input_tokens", "integer", at_least=0),
        Column("handled_as", choices=("health_check", "cache_hit", "rejected", "untimed")),
        Column("cache_write_tokens", "integer", at_least=0),
        *_texts("service_tier", "response_model", "fallback_provider", "customer", "step"),
    ),
    one_of=(("pod", "workload", "model"),),
    span=("start", '"end"'),
    rules=(Rule("abs({cost}) >= 1e9", "cost is too large for one request; check its unit"),),
)

HOLDS = Kind(
    "holds",
    (
        Column("hold_id", required=True),
        Column("kind", required=True, choices=("session", "prewarm", "load", "preemption")),
        Column("pod", required=True),
        *_INTERVAL,
        *_texts("namespace", "cluster", "workload"),
        Column("gpus", "number", above=0),
        *_texts("team", "service", "session_id"),
        Column("result", choices=("used", "expired", "reassigned")),
        Column("caused_by"),
        Column("derived", "boolean"),
    ),
    key=("hold_id", "pod"),
    span=("start", '"end"'),
)

METRICS = Kind(
    "metrics",
    (
        Column("time", "time", True),
        Column("pod", required=True),
        Column("name", required=True),
        Column("value", "number", True),
        *_texts("namespace", "cluster", "model", "series"),
        Column("le", "number"),
    ),
    span=("time", "time"),
)

OUTCOMES = Kind(
    "outcomes",
    (
        Column("service", required=True),
        Column("finished_at", "time"),
        Column("started_at", "time"),
        Column("verdict", choices=("pass", "fail", "error", "pending")),
        Column("score", "number"),
        Column("task_id"),
        Column("attempt", "integer", at_least=0),
        Column("count", "integer", at_least=0),
        Column("recorded_at", "time"),
        Column("latency_ms", "number", at_least=0),
        Column("deadline", "time"),
        Column("on_time", "boolean"),
        Column("task_type"),
        Column("review_minutes", "number", at_least=0),
        *_texts("grader", "trial", "customer"),
        Column("value", "money"),
    ),
    one_of=(("finished_at", "started_at"),),
    needs=(("verdict", "score"),),
    span=("coalesce(finished_at, started_at)", "coalesce(finished_at, started_at)"),
)

INVOICES = Kind(
    "invoices",
    (
        Column("month", "month", True),
        Column("cluster", required=True, is_caseless=True),
        Column("amount", "money", True),
        Column("item", is_caseless=True),
        Column("currency"),
    ),
    key=("month", "cluster", "item"),
    adds_up=True,
)
