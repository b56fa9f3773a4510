"""A statement's columns of money. A statement stores its own, so a later release cannot change its exports."""

from models.core.states import FAMILIES, Term

HEADINGS = FAMILIES | {
    "tariff": Term("Tariff", "A pool's price for the team's tokens, less the cost that it replaces."),
    "adjustment": Term("Adjustment", "The team's part of the gap between the invoices and the ledger."),
    "correction": Term("Correction", "What late data changed in a month that was already closed."),
}

FIRST_HEADINGS = {
    "working": Term("Working", "A request was in flight, or a training or batch job used the GPU."),
    "warm_hold": Term("Warm hold", "A model was loaded and ready, with nothing to do."),
    "wrong_prewarms": Term("Wrong pre-warms", "A pod was warmed for work that never came."),
    "starts": Term("Starts", "Loading weights, or recovering from a preemption."),
    "unused": Term("Unused", "Capacity that no pod reserved, or that a job reserved and left inactive."),
    "other": Term("Other", "Pods without GPUs, cluster overhead, and GPU pods without telemetry."),
    "adjustment": Term("Adjustment", "The team's part of the gap between the invoices and the ledger."),
    "correction": Term("Correction", "What late data changed in a month that was already closed."),
}
"""The headings of statements closed in format 1, which did not store them. Their exports depend on every word."""
