"""The bridge from OpenCost's figure to the invoices."""

from typing import Literal

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.viewer import Viewer
from app.reports import statements
from models.statements.bridge import has_price_steps, price_steps
from models.statements.invoice_warnings import invoice_warnings
from models.statements.statement import Statement

_TO_THE_INVOICE = [
    Column("adjustment", "+ Adjustment", "money", "Divided by the teams' cost in the cluster."),
    Column("rounding", "+ Rounding", "money", "The cents that rounding team by team put in other columns."),
    Column("charged", "= Charged", "money"),
    Column("invoiced", "Invoiced", "money"),
    Column("items", "Invoice items"),
]


def show(viewer: Viewer, statement: Statement) -> None:
    with kit.card("From OpenCost to the invoice", "A cluster with an invoice is charged exactly that."):
        rows = kit.cached(statements.invoices, viewer.snapshot, statement.month).rows
        kit.table(rows, ["cluster", *_to_the_ledger(statement), *_TO_THE_INVOICE])
        for warning in kit.cached(invoice_warnings, viewer.snapshot, statement.month):
            st.warning(kit.prose(warning))
        kit.download_csv(rows, f"invoices-{statement.month}")


def _to_the_ledger(statement: Statement) -> list[Column]:
    if not has_price_steps(statement.bridge):
        return [Column("ledger", "OpenCost", "money")]
    is_mixed = any(row["billed_in"] != statement.terms.currency for row in statement.bridge)
    has_time = "time" in price_steps(statement.bridge)
    kind: Literal["exact", "money"] = "exact" if is_mixed else "money"
    return [
        *[Column("billed_in", "In", help="The currency of OpenCost's figure and the steps after it.")] * is_mixed,
        Column("opencost", "OpenCost", kind, "For a hosted API, the cost of its calls."),
        *[Column("time", "+ Time", kind, "Pods and nodes for the time that they were held.")] * has_time,
        Column("shared_gpus", "+ Shared GPUs", kind, "MIG slices and time slices, as parts of a card."),
        Column("rates", "+ Rates", kind, "The company's own GPU prices."),
        *[Column("currency", "+ Currency", kind, f"The conversion into {statement.terms.currency}.")] * is_mixed,
        Column("ledger", "= Ledger", "money"),
    ]
