"""An hourly rate for a GPU that the company owns."""

from typing import NamedTuple

HOURS_A_YEAR = 8766
"""With leap years."""


class OwnedRate(NamedTuple):
    """For one GPU and hour."""

    depreciation: float
    power: float
    hosting: float

    @property
    def hourly(self) -> float:
        return round(sum(self), 6)


def owned_rate(
    price: float, gpus: int, life_years: float, watts: float, pue: float, price_per_kwh: float, hosting_a_month: float
) -> OwnedRate:
    """Over all the hours of a server's life, used or not: the ledger charges the unused ones as idle.

    `watts` is its average draw, and `pue` what the site draws for each of those, cooling included.
    """
    depreciation, power = price / (life_years * HOURS_A_YEAR), watts / 1000 * pue * price_per_kwh
    return OwnedRate(depreciation / gpus, power / gpus, hosting_a_month * 12 / HOURS_A_YEAR / gpus)
