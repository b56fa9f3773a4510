"""The ledger summed by any of its columns."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import TypedDict, cast

from models.core.errors import Refused, Setting
from models.core.filters import EVERYTHING, Filters
from models.core.names import some_of
from models.core.rows import columns_of
from models.core.settings.base import label_key, name_key
from models.core.states import FAMILIES, STATES
from models.published.snapshot import Snapshot


class _Groups(TypedDict, total=False):
    day: date
    hour: datetime
    cluster: str
    node: str | None
    gpu_model: str | None
    namespace: str | None
    workload: str | None
    pod: str | None
    owner: str | None
    team: str
    department: str | None
    service: str
    family: str
    state: str
    evidence: str | None
    rule: str | None


class _Measures(TypedDict):
    cost: float
    gpu_cost: float
    gpu_hours: float


class LedgerRow(_Groups, _Measures):
    """It has only the groups that were asked for."""


class _Labelled(LedgerRow, total=False):
    labels: list[str | None] | None


LABEL = "label:"
GROUPS, MEASURES = columns_of(_Groups), columns_of(_Measures)
_NOT_IN_ROLLUP = {"hour", "node", "pod"}
_POSITIONS = {"family": list(FAMILIES), "state": list(STATES)}


def ledger(
    snapshot: Snapshot,
    filters: Filters = EVERYTHING,
    by: Sequence[str] = ("family", "state"),
    states: Sequence[str] = (),
) -> list[LedgerRow]:
    """A row for each combination of the `by` columns, in their order. `states` keeps only those.

    `label:NAME` is a pod's label. Idle, overhead and hosted APIs have no pod, and so no label.
    """
    by = list(dict.fromkeys(by))
    labels = {column: _listed_label(snapshot, column) for column in by if column.startswith(LABEL)}
    plain = [column for column in by if column not in labels]
    table = "ledger" if _NOT_IN_ROLLUP & set(by) else "ledger_daily"
    groups = [*plain, "labels"] if labels else plain
    found = snapshot.read(
        _Labelled, "reports/ledger", filters, table=table, by=groups, labels=[*labels.values()], only=list(states)
    )
    rows = [{**row, **dict(zip(labels, row.get("labels") or (), strict=False))} for row in found]
    rows.sort(key=lambda row: [_rank(column, row.get(column)) for column in by])
    return [cast(LedgerRow, {column: row.get(column) for column in (*by, *MEASURES)}) for row in rows]


def _listed_label(snapshot: Snapshot, column: str) -> str:
    name, listed = column.removeprefix(LABEL), snapshot.settings.owners.report_labels
    keys = [label_key(one) for one in listed if name_key(label_key(one)) == name_key(label_key(name))]
    if not keys:
        raise Refused(
            f"The ledger has no label {name!r}.",
            Setting("owners", f"Add it to `report_labels` <how>, which lists {some_of(listed) or 'none'}."),
        )
    return label_key(name) if label_key(name) in keys else keys[0]


def _rank(column: str, value: object) -> tuple[bool, object]:
    if column in _POSITIONS:
        return False, _POSITIONS[column].index(str(value))
    return value is None, value.casefold() if isinstance(value, str) else value or ""
