"""Sweeps a window's requests once: the latest days' results are published, for the next build to reuse."""

from dataclasses import replace
from datetime import date

from models.builder.draft import Draft
from models.core import sql
from models.ledger.steps import Step

SWEEPS = "sweeps"
_DIGEST_COLUMNS = {"day": "date", "part": "varchar"} | dict.fromkeys(
    ("workload_window", "digest", "segments_digest"), "ubigint"
)


def prepare(draft: Draft) -> None:
    """Drops the older days, and lets the steps read the table before any has written it."""
    files = draft.manifest.tables.setdefault(SWEEPS, {})
    for day in sorted(files)[:-2]:
        del files[day]
    if not files:
        draft.manifest.columns[SWEEPS] = _DIGEST_COLUMNS


def with_stored_rows(draft: Draft, step: Step) -> Step:
    """A `sweep` step with the rows of the windows that it does not read."""
    if not step.part or draft.has_no_rows("stored_sweeps"):
        return step
    columns = f"columns(lambda name: name in {sql.literal([*draft.columns(step, step.select)])})"
    stored = f"select {columns} from stored_sweeps where part = '{step.part}'"
    return replace(step, select=f"from ({step.select}\n) union all by name {stored}", needs=())


def forget(draft: Draft, days: list[date]) -> None:
    for day in days:
        draft.manifest.tables[SWEEPS].pop(str(day), None)
