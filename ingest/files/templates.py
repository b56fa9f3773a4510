"""A file to start from, for each kind of table: every column, and a synthetic row or two."""

from models.core.kinds import KINDS

_START, _END = "2026-11-02T12:00:00Z", "2026-11-02T12:00:04Z"
_TASK = {"service": "example-service", "finished_at": _END, "attempt": "1"}
_EXAMPLES = {
    "outcomes": [
        _TASK | {"task_id": "task-1", "verdict": "pass", "latency_ms": "4000"},
        _TASK | {"task_id": "task-2", "verdict": "fail", "latency_ms": "2500"},
    ],
    "requests": [{"request_id": "request-1", "start": _START, "end": _END, "pod": "example-0", "team": "example"}],
    "holds": [{"hold_id": "hold-1", "kind": "prewarm", "start": _START, "end": _END, "pod": "example-0"}],
    "metrics": [{"time": _START, "pod": "example-0", "name": "vllm:num_requests_running", "value": "2"}],
    "invoices": [{"month": "2026-11", "cluster": "example", "amount": "1200.50", "item": "cloud bill"}],
    "rates": [
        {"starts": "2026-11-01", "gpu_model": "*example*", "gpu_hourly": "2.50"},
        {"starts": "2026-11-01", "model": "example-model", "input_per_million": "1", "output_per_million": "8"},
    ],
    "exchange_rates": [{"month": "2026-11", "currency": "JPY", "rate": "0.0065"}],
    "tariffs": [
        {"starts": "2026-11-01", "workload": "prod/ml/example", "input_per_million": "0.5", "output_per_million": "2"}
    ],
    "reservations": [{"starts": "2026-11-01", "team": "example-team", "gpus": "8", "cluster": "prod"}],
    "recharges": [
        {"starts": "2026-11-16", "team": "example-old", "to_team": "example-new"},
        {"starts": "2026-11-01", "service": "example-service", "to_team": "example-sales", "share": "0.6"},
    ],
    "jobs": [
        {
            "job_id": "example-job",
            "gpus": "2",
            "runtime_minutes": "60",
            "earliest_start": _START,
            "deadline": "2026-11-03T08:00:00Z",
        }
    ],
    "loadtests": [{"workload": "prod/ml/example", "replicas": "1", "throughput": "4.5", "ttft_ms": "350"}],
    "changes": [{"time": _START, "service": "example-service", "what": "replicas", "from": "4", "to": "3"}],
}


def template(kind: str) -> list[dict[str, str]]:
    """No rows for a kind that is not written by hand."""
    empty = {column.name: "" for column in KINDS[kind].columns if column.name not in ("derived", "series", "le")}
    return [empty | example for example in _EXAMPLES.get(kind, [])]
