"""What the planners assume where the data cannot say."""

from pydantic import Field

from models.core.settings.base import Section


class HostedPrice(Section):
    input_per_million: float = Field(ge=0)
    """The price of a million input tokens."""
    output_per_million: float = Field(ge=0)
    """The price of a million output tokens."""


class Planning(Section):
    max_cold_share: float = Field(default=0.01, ge=0, le=1)
    """The share of requests that may wait for a cold start."""
    wait_worth_per_hour: float | None = Field(default=None, ge=0)
    """The cost of an hour's user waiting, for valuing pre-warms."""
    burst_allowance: float = Field(default=0.2, ge=0)
    """Headroom above the busiest minute."""
    spare_replicas: int = Field(default=1, ge=0)
    """How many replicas may fail at the peak."""
    max_error_rate: float = Field(default=0.01, ge=0, le=1)
    """The share of a load test's requests that may fail."""
    gpu_hourly_rate: float | None = Field(default=None, ge=0)
    """The price of a GPU-hour for scheduled jobs; by default the ledger's mean."""
    alternatives: list[list[str]] = []
    """Groups of interchangeable services, such as `[["large", "small"]]`."""
    hosted: dict[str, HostedPrice] = {}
    """API prices to compare self-hosting with."""
