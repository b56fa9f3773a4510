"""Tariffs and reservations."""

from typing import TYPE_CHECKING, Any

from app.reports.declaration import Result, report
from models.core.filters import Filters
from models.core.rows import columns_of

if TYPE_CHECKING:
    from models.published.snapshot import Snapshot


@report("report tariffs", "/reports/tariffs")
def tariffs(snapshot: "Snapshot", filters: Filters) -> Result[Any]:
    """What each team paid for its tokens on a pool, and what the owner recovered against the cost."""
    from models.reports import pools

    return Result(pools.tariff_use(snapshot, filters), columns_of(pools.TariffUse))


@report("report reservations", "/reports/reservations")
def reservations(snapshot: "Snapshot", filters: Filters) -> Result[Any]:
    """Each team's reserved, held and working GPU-hours, and what the unused ones cost it."""
    from models.reports import pools

    return Result(pools.reserved_use(snapshot, filters), columns_of(pools.ReservedUse))
