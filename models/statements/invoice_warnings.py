"""What to say, at a load or a close, of invoices that are far from the ledger."""

import logging
from collections.abc import Iterable

from models.published.snapshot import Snapshot
from models.reports.findings import Case
from models.statements import months

_FINDINGS = ("invoice_far_from_ledger", "invoice_without_bill")


def invoice_warnings(snapshot: Snapshot, month: str) -> list[str]:
    cases = [snapshot.read(Case, f"reports/findings/{code}", months.period(month)) for code in _FINDINGS]
    return [f"{case['message']} {case['fix']}" for some in cases for case in some]


def warn_of_invoices(snapshot: Snapshot, some_months: Iterable[str]) -> None:
    for month in some_months:
        for warning in invoice_warnings(snapshot, month):
            logging.getLogger("goodspend").warning(f"Warning: {warning}")
