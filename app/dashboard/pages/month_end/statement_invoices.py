"""The bridge from OpenCost's figure to the invoices, and a form to type one in."""

from typing import Literal

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.viewer import Viewer
from ingest.files.records import from_records
from models.core.currencies import currency_codes
from models.operations import writer
from models.statements.bridge import bridge_in_full, has_price_steps
from models.statements.invoice_warnings import invoice_warnings
from models.statements.statement import Statement

_ITEMS = ("cloud bill", "credits", "depreciation", "power", "support")
_TO_THE_INVOICE = [
    Column("adjustment", "+ Adjustment", "money", "Divided by the teams' cost in the cluster."),
    Column("rounding", "+ Rounding", "money", "The cents that rounding team by team put in other columns."),
    Column("charged", "= Charged", "money"),
    Column("invoiced", "Invoiced", "money"),
    Column("items", "Invoice items"),
]


def show(viewer: Viewer, statement: Statement) -> None:
    with kit.card("From OpenCost to the invoice", "A cluster with an invoice is charged exactly that."):
        rows = bridge_in_full(statement)
        kit.table(rows, [Column("cluster", "Cluster"), *_to_the_ledger(statement), *_TO_THE_INVOICE])
        for warning in kit.cached(invoice_warnings, viewer.snapshot, statement.month):
            st.warning(kit.escape(warning))
        kit.download_csv(rows, f"invoices-{statement.month}")
        with st.form("invoice", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            clusters = [row["cluster"] for row in statement.bridge]
            cluster = st.selectbox("Cluster", clusters, accept_new_options=True)
            item = st.selectbox("Item", _ITEMS, accept_new_options=True)
            amount = st.number_input("Amount", value=None, format="%.2f")
            codes = [statement.terms.currency, *sorted(currency_codes() - {statement.terms.currency})]
            currency = st.selectbox("Currency", codes, width=110)
            is_saved = st.form_submit_button("Save item")
        late = " This month is closed, so a change becomes a correction." * bool(statement.seal)
        st.caption(
            "A cluster's items must add up to its whole cost. Credits are negative, and saving an item "
            f"again replaces it. Undo is on the Data page.{late}"
        )
        if is_saved:
            record = {"month": statement.month, "cluster": cluster, "item": item, "amount": amount}
            record["currency"] = currency
            with kit.refusals(), st.spinner("Saving…"):
                batch = from_records("invoices", [record], name="typed in", settings=viewer.snapshot.settings)
                writer.load(viewer.home, [batch])
                st.rerun()


def _to_the_ledger(statement: Statement) -> list[Column]:
    if not has_price_steps(statement.bridge):
        return [Column("ledger", "OpenCost", "money")]
    is_mixed = any(row["billed_in"] != statement.terms.currency for row in statement.bridge)
    kind: Literal["exact", "money"] = "exact" if is_mixed else "money"
    return [
        *[Column("billed_in", "In", help="The currency of OpenCost's figure, shared GPUs and rates.")] * is_mixed,
        Column("opencost", "OpenCost", kind, "For a hosted API, the cost of its calls."),
        Column("shared_gpus", "+ Shared GPUs", kind, "MIG slices and time slices, as parts of a card."),
        Column("rates", "+ Rates", kind, "The company's own GPU prices."),
        *[Column("currency", "+ Currency", kind, f"The conversion into {statement.terms.currency}.")] * is_mixed,
        Column("ledger", "= Ledger", "money"),
    ]
