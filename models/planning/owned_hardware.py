"""An hourly rate for a GPU that the company owns."""

from typing import NamedTuple

HOURS_A_YEAR = 8766
"""With leap years."""


class Server(NamedTuple):
    price: float
    gpus: int
    life_years: float
    watts: float = 0
    """Its average draw."""
    pue: float = 1
    """What the site draws for each watt of the server's, cooling included."""
    price_per_kwh: float = 0
    hosting_a_month: float = 0


class OwnedRate(NamedTuple):
    """For one GPU and hour."""

    depreciation: float
    power: float
    hosting: float

    @property
    def hourly(self) -> float:
        return round(sum(self), 6)


def owned_rate(server: Server) -> OwnedRate:
    """Over all the hours of its life, used or not: the ledger charges the unused ones as idle."""
    return OwnedRate(
        server.price / (server.life_years * HOURS_A_YEAR) / server.gpus,
        server.watts / 1000 * server.pue * server.price_per_kwh / server.gpus,
        server.hosting_a_month * 12 / HOURS_A_YEAR / server.gpus,
    )
