"""Tariffs and reservations."""

from typing import TYPE_CHECKING, Any

from app.reports.declaration import Result, report
from models.core.filters import Filters
from models.core.rows import columns_of

if TYPE_CHECKING:
    from models.published.snapshot import Snapshot


@report("report tariffs", "/reports/tariffs")
def tariffs(snapshot: "Snapshot", filters: Filters) -> Result[Any]:
    """Teams' tariff charges, against each pool's cost."""
    from models.reports import pools

    return Result(pools.tariff_use(snapshot, filters), columns_of(pools.TariffUse))


@report("report reservations", "/reports/reservations", needs_prices=False)
def reservations(snapshot: "Snapshot", filters: Filters) -> Result[Any]:
    """Reserved, held and working GPU-hours per team."""
    from models.reports import pools
    from models.reports.prices.unset import blank_unpriced

    rows = pools.reserved_use(snapshot, filters)
    rows, why = blank_unpriced(snapshot, filters.period, rows, ["unused_cost"], ["team"])
    return Result(rows, columns_of(pools.ReservedUse), [why])
