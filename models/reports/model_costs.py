"""What each model cost, in workloads that swap models or changed theirs."""

from typing import TypedDict

from models.core.filters import EVERYTHING, Filters
from models.published.snapshot import Snapshot

METHOD = (
    "A pod's cost goes to the model that its engine named at the time. Models that were awake together, "
    "or all asleep, share it equally. A row without a model is for pods that named none."
)


class ModelCost(TypedDict):
    workload: str
    model: str | None
    cost: float
    gpu_hours: float


def model_costs(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[ModelCost]:
    """A team or service chooses workloads, and each is shown whole."""
    return snapshot.read(ModelCost, "reports/model_costs", filters)
