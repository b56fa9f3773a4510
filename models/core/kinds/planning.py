"""The inputs of the planners."""

from models.core.kinds.base import Column, Kind

JOBS = Kind(
    "jobs",
    (
        Column("job_id", required=True),
        Column("gpus", "number", True, above=0),
        Column("runtime_minutes", "number", True, above=0),
        Column("earliest_start", "time", True),
        Column("deadline", "time", True),
        Column("team"),
        Column("interruptible", "boolean"),
        Column("startup_minutes", "number", at_least=0),
        Column("checkpoint_minutes", "number", at_least=0),
    ),
    key=("job_id",),
)

_SETUP = ("workload", "model", "hardware", "settings", "mix")
_RUN = ("replicas", "request_rate", "concurrency", "input_tokens", "output_tokens", "tested_at")

LOADTESTS = Kind(
    "loadtests",
    (
        *(Column(name) for name in _SETUP),
        Column("replicas", "integer", above=0),
        Column("request_rate", "number", above=0),
        Column("concurrency", "integer", above=0),
        Column("throughput", "number", True, at_least=0),
        Column("completed", "integer", at_least=0),
        Column("failed", "integer", at_least=0),
        Column("input_tokens", "number", at_least=0),
        Column("output_tokens", "number", at_least=0),
        Column("ttft_ms", "number", at_least=0),
        Column("tpot_ms", "number", at_least=0),
        Column("percentile", "number", above=0),
        Column("pass_rate", "number", at_least=0),
        Column("tested_at", "time"),
    ),
    key=(*_SETUP, *_RUN),
    one_of=(("workload", "model"),),
)

CHANGES = Kind(
    "changes",
    (
        Column("time", "time", True),
        Column("service", required=True),
        Column("what", required=True),
        Column("from"),
        Column("to"),
        Column("note"),
    ),
    key=("time", "service", "what", "from", "to"),
)
