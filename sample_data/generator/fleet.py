"""The demo's nodes. The prices are made up."""

from dataclasses import dataclass

import numpy as np

from sample_data.generator.period import HOUR, Numbers, Period

H100, L40S, L4 = "NVIDIA H100 80GB HBM3", "NVIDIA L40S", "NVIDIA L4"
GPU_HOURLY = {H100: 3.20, L40S: 1.35, L4: 0.42}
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
        return GPU_HOURLY[self.gpu_model] if self.gpu_model else 0.0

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
    )
}
