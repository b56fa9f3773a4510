"""The ledger summed by any of its columns."""

from collections.abc import Sequence

from models.core.errors import Refused
from models.core.filters import EVERYTHING, Filters
from models.core.sql import Row
from models.core.states import FAMILIES, STATES
from models.published.snapshot import Snapshot

GROUPS = (
    *("day", "hour", "cluster", "node", "gpu_model", "namespace", "workload", "pod"),
    *("owner", "team", "service", "family", "state", "evidence", "rule"),
)
MEASURES = ("cost", "gpu_cost", "gpu_hours")
_NOT_IN_ROLLUP = {"hour", "node", "pod"}
_POSITIONS = {"family": list(FAMILIES), "state": list(STATES)}


def ledger(
    snapshot: Snapshot,
    filters: Filters = EVERYTHING,
    by: Sequence[str] = ("family", "state"),
    states: Sequence[str] = (),
) -> list[Row]:
    """A row for each combination of the `by` columns, in their order. `states` keeps only those."""
    by = list(dict.fromkeys(by))
    if unknown := [column for column in by if column not in GROUPS]:
        raise Refused(f"The ledger cannot be grouped by {unknown[0]!r}. Choose from {', '.join(GROUPS)}.")
    query = "reports/ledger_lines" if _NOT_IN_ROLLUP & set(by) else "reports/ledger_days"
    rows = snapshot.rows(query, filters, by=by, only=list(states))
    rows.sort(key=lambda row: [_rank(column, row[column]) for column in by])
    return [{column: row[column] for column in (*by, *MEASURES)} for row in rows]


def _rank(column: str, value: object) -> tuple[bool, object]:
    if column in _POSITIONS:
        return False, _POSITIONS[column].index(str(value))
    return value is None, value.casefold() if isinstance(value, str) else value or ""
