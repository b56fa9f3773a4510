"""Warnings for a load or a close: invoices that are far from the ledger, and doubtful prices."""

from models.core.errors import Message
from models.published.snapshot import Snapshot
from models.reports.findings import Case, findings, fix_of
from models.statements import months

_FINDINGS = ("invoice_far_from_ledger", "invoice_without_bill")
_WRONG_TOTAL = {
    *("unpriced_requests", "gpu_without_cost", "replaced_bill"),
    *("odd_gpu_price", "odd_token_price", "odd_exchange_rate"),
}


def invoice_warnings(snapshot: Snapshot, month: str) -> list[str]:
    cases = [snapshot.read(Case, f"reports/findings/{code}", months.period(month)) for code in _FINDINGS]
    return [Message(case["message"], fix_of(case)) for some in cases for case in some]


def total_warnings(snapshot: Snapshot, month: str) -> list[str]:
    """The findings by which the month's total, and not only its division, may be wrong."""
    found = (one for one in findings(snapshot, months.period(month)) if one["code"] in _WRONG_TOTAL)
    others = (Message(one["message"], one["fix"]) for one in found if one["severity"] != "info")
    return [*invoice_warnings(snapshot, month), *others]
