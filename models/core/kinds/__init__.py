"""Every kind of input: its columns and its key."""

from models.core.kinds.accounting import ALLOCATIONS, ASSETS, HOLDS, INVOICES, METRICS, OUTCOMES, REQUESTS
from models.core.kinds.base import Column, Kind
from models.core.kinds.planning import PLANNING_KINDS
from models.core.kinds.pools import RESERVATIONS, TARIFFS
from models.core.kinds.prices import EXCHANGE_RATES, RATES
from models.core.kinds.recharges import RECHARGES

__all__ = ["KINDS", "Column", "Kind"]

KINDS = {
    kind.name: kind
    for kind in (
        ALLOCATIONS,
        ASSETS,
        REQUESTS,
        HOLDS,
        METRICS,
        OUTCOMES,
        INVOICES,
        RATES,
        EXCHANGE_RATES,
        RECHARGES,
        TARIFFS,
        RESERVATIONS,
        *PLANNING_KINDS,
    )
}
