"""Which inputs have ever been loaded, and how to supply the others."""

from models.core.errors import Command, Message
from models.published.snapshot import Snapshot

HOW_TO_SUPPLY: dict[str, str] = {
    "allocations": Message(Command("pull", "Pull from OpenCost <how>, or load a saved /allocation response.")),
    "requests": "Load a request log with request_id, start, end and pod.",
    "metrics": "Pull your engine's or DCGM's metrics from Prometheus.",
    "outcomes": "Load a file of outcomes with service, finished_at and verdict.",
    "invoices": "Load a file of invoices with month, cluster and amount.",
    "jobs": "Load a file of jobs with job_id, gpus, runtime_minutes, earliest_start and deadline.",
    "session holds": "Load holds of kind `session`, with a session_id that the requests also carry.",
    "prewarm holds": "Pull your engine's counters from Prometheus, which show replicas that were never used, "
    "or load holds of kind `prewarm`, with the pod, start, end and the team that asked.",
    "load holds": "Load holds of kind `load`, one for each time that a pod loaded its weights.",
    "preemption holds": "Load holds of kind `preemption`, from the checkpoint until the work is redone.",
}


def measured_kinds(snapshot: Snapshot) -> frozenset[str]:
    return frozenset(snapshot.column(str, "reports/measured_kinds"))
