"""The demo's nodes. The prices are made up."""

from dataclasses import dataclass

import numpy as np

from sample_data.generator.period import HOUR, Numbers, Period

H100, L40S, L4 = "NVIDIA H100 80GB HBM3", "NVIDIA L40S", "NVIDIA L4"
A100_SLICE = "NVIDIA A100 SXM4 80GB MIG 2g.20gb"
GPU_HOURLY = {H100: 3.20, L40S: 1.35, L4: 0.42}
OWNED, PLACEHOLDER_HOURLY = "onprem", 0.95
"""OpenCost gives every GPU of the owned cluster one price. The rate card has what each card really costs."""
RATE_CARD = {"H100": 1.90, "L40S": 0.70, "A100": 1.10}
RESIZED_DAYS_AGO = 21


@dataclass(frozen=True)
class Node:
    cluster: str
    name: str
    host_hourly: float
    """The price of its CPUs and memory."""
    gpu_model: str | None = None
    gpus: int = 0
    removed_days_ago: int = 0
    is_off_at_weekends: bool = False

    @property
    def gpu_hourly(self) -> float:
        if not self.gpu_model:
            return 0.0
        return PLACEHOLDER_HOURLY if self.cluster == OWNED else GPU_HOURLY[self.gpu_model]

    @property
    def paid_for_gpus(self) -> float:
        """What its cards really cost for an hour."""
        if self.cluster != OWNED or not self.gpu_model:
            return self.gpus * self.gpu_hourly
        return (1 if self.gpu_model == A100_SLICE else self.gpus) * RATE_CARD[self.gpu_model.split()[1]]

    def end(self, period: Period) -> int:
        return period.days_ago(self.removed_days_ago)

    def hours(self, period: Period) -> Numbers:
        """The numbers of the hours in which it was paid for."""
        hours = np.arange(self.end(period) // HOUR)
        return hours[period.is_weekday(hours * HOUR)] if self.is_off_at_weekends else hours


NODES = {
    node.name: node
    for node in (
        *(Node("prod-us", f"us-h100-{number}", 1.2, H100, 4) for number in (1, 2, 3, 4)),
        Node("prod-us", "us-l40s-1", 0.6, L40S, 4),
        Node("prod-us", "us-l40s-2", 0.3, L40S, 2),
        Node("prod-us", "us-l40s-3", 0.45, L40S, 3),
        Node("prod-us", "us-l4-1", 0.07, L4, 1),
        Node("prod-us", "us-system", 2.4),
        *(Node("prod-eu", f"eu-l4-{number}", 0.07, L4, 1) for number in (1, 2, 3, 5, 6)),
        Node("prod-eu", "eu-l4-4", 0.07, L4, 1, removed_days_ago=RESIZED_DAYS_AGO),
        Node("prod-eu", "eu-system", 0.06),
        Node("research", "lab-h100-1", 1.2, H100, 4, is_off_at_weekends=True),
        Node("research", "lab-l4-1", 0.56, L4, 8),
        Node("research", "lab-system", 0.3),
        *(Node(OWNED, f"dc-h100-{number}", 0.2, H100, 2) for number in (1, 2)),
        Node(OWNED, "dc-l40s-1", 0.2, L40S, 4),
        Node(OWNED, "dc-a100-1", 0.1, A100_SLICE, 3),
        Node(OWNED, "dc-system", 0.15),
    )
}
