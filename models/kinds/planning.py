"""The inputs of the planners."""

from models.kinds.base import Column, Kind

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

PLANNING_KINDS = (JOBS,)
