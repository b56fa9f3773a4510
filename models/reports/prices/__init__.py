"""The rates and exchange rates in force. Only admins see them."""

from datetime import date
from typing import TypedDict

from models.published.snapshot import Snapshot


class _Dated(TypedDict):
    starts: date
    ends: date | None


class GpuRate(_Dated):
    cluster: str | None
    gpu_model: str | None
    node_label: str | None
    gpu_hourly: float
    currency: str


class TokenRate(_Dated):
    model: str
    service_tier: str | None
    above_input_tokens: int | None
    input_per_million: float | None
    cached_input_per_million: float | None
    cache_write_per_million: float | None
    output_per_million: float | None
    currency: str


class ExchangeRate(TypedDict):
    month: str
    currency: str
    rate: float
    load_id: int


class BilledGpu(TypedDict):
    cluster: str
    gpu_model: str | None
    gpu_hours: float
    cost_per_gpu_hour: float


def gpu_rates(snapshot: Snapshot) -> list[GpuRate]:
    return snapshot.read(GpuRate, "reports/prices/gpu_rates")


def token_rates(snapshot: Snapshot) -> list[TokenRate]:
    return snapshot.read(TokenRate, "reports/prices/token_rates")


def exchange_rates(snapshot: Snapshot) -> list[ExchangeRate]:
    return snapshot.read(ExchangeRate, "reports/prices/exchange_rates")


def billed_gpus(snapshot: Snapshot) -> list[BilledGpu]:
    """Each on the last day that it was billed."""
    return snapshot.read(BilledGpu, "reports/prices/gpus")
