"""Which services to show where there is room for only a few."""

from collections.abc import Iterable

from models.reports.outcomes import Outcome


def misses_first(rows: Iterable[Outcome]) -> list[Outcome]:
    """Those that miss their requirement, however cheap, and then the rest. Each group keeps its order."""
    return sorted(rows, key=lambda row: row["meets_requirement"] is not False)
