"""Rounding to the cent, so that the parts still add up to the whole."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from decimal import ROUND_FLOOR, ROUND_HALF_UP, Decimal
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
ZERO = Decimal("0.00")
CENT = Decimal("0.01")
_COMPARED = Decimal("0.000001")
"""Remainders are compared at 6 places, so that the ledger's last digits never settle a tie."""


def to_cents(amount: Decimal) -> Decimal:
    """Half up; a negative amount rounds as its opposite does. Adding zero drops the sign of -0.00."""
    return amount.quantize(CENT, ROUND_HALF_UP) + ZERO


def total_of(amounts: Iterable[Decimal]) -> Decimal:
    return sum(amounts, ZERO)


def totals_by(pairs: Iterable[tuple[Key, Decimal]]) -> dict[Key, Decimal]:
    totals: dict[Key, Decimal] = defaultdict(lambda: ZERO)
    for key, amount in pairs:
        totals[key] += amount
    return dict(totals)


def apportion(total: Decimal, amounts: Mapping[Key, Decimal]) -> dict[Key, Decimal]:
    """Rounds amounts down, then gives the cents that `total` still lacks to the largest remainders.

    A tie goes to the key that comes first.
    """
    compared = {key: amount.quantize(_COMPARED, ROUND_HALF_UP) for key, amount in amounts.items()}
    parts = {key: amount.quantize(CENT, ROUND_FLOOR) + ZERO for key, amount in compared.items()}
    recipients = [key for key in amounts if amounts[key]] or list(amounts)
    recipients.sort(key=lambda key: parts[key] - compared[key])
    if recipients:
        each, extra = divmod(int((total - total_of(parts.values())) / CENT), len(recipients))
        for rank, key in enumerate(recipients):
            parts[key] += CENT * (each + (rank < extra))
    return parts


def divide(amount: Decimal, weights: Mapping[Key, Decimal], places: int = 9) -> dict[Key, Decimal]:
    """Parts in proportion to the weights, which add up to the amount exactly."""
    units, whole = int(amount.scaleb(places)), int(total_of(weights.values()).scaleb(9))
    parts, running, given = {}, 0, 0
    for key, weight in weights.items():
        running += int(weight.scaleb(9))
        parts[key] = Decimal(units * running // whole - given).scaleb(-places)
        given = units * running // whole
    return parts
