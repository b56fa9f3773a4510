"""What to say, at a load or a close, of invoices that are far from the ledger."""

import logging
from collections.abc import Iterable
from itertools import product

from models.published.snapshot import Snapshot
from models.reports.findings import Case
from models.statements import months

_FINDINGS = ("invoice_far_from_ledger", "invoice_without_bill")


def warn_of_invoices(snapshot: Snapshot, some_months: Iterable[str]) -> None:
    for month, code in product(some_months, _FINDINGS):
        for case in snapshot.read(Case, f"reports/findings/{code}", months.period(month)):
            logging.getLogger("goodspend").warning(f"Warning: {case['message']} {case['fix']}")
