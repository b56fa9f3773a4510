"""The bridge from OpenCost's figure to the invoices, and a form to type one in."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.viewer import Viewer
from ingest.files.records import from_records
from models.operations import writer
from models.statements.bridge import with_items_in_words
from models.statements.statement import Statement

_ITEMS = ("cloud bill", "credits", "depreciation", "power", "support")
_COLUMNS = [
    Column("cluster", "Cluster"),
    Column("ledger", "OpenCost", "money"),
    Column("adjustment", "+ Adjustment", "money", "Divided by the teams' cost in the cluster."),
    Column("rounding", "+ Rounding", "money", "The cents that rounding team by team put in other columns."),
    Column("charged", "= Charged", "money"),
    Column("invoiced", "Invoiced", "money"),
    Column("items", "Invoice items"),
]


def show(viewer: Viewer, statement: Statement) -> None:
    with kit.card("From OpenCost to the invoice", "A cluster with an invoice is charged exactly that."):
        rows = with_items_in_words(statement.bridge)
        kit.table(rows, _COLUMNS)
        kit.download_csv(rows, f"invoices-{statement.month}")
        with st.form("invoice", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            clusters = [row["cluster"] for row in statement.bridge]
            cluster = st.selectbox("Cluster", clusters, accept_new_options=True)
            item = st.selectbox("Item", _ITEMS, accept_new_options=True)
            amount = st.number_input(f"Amount, {statement.terms.currency}", value=None, format="%.2f")
            is_saved = st.form_submit_button("Save item")
        late = " This month is closed, so a change becomes a correction." * bool(statement.seal)
        st.caption(
            "A cluster's items must add up to its whole cost. Credits are negative, and saving an item "
            f"again replaces it. Undo is on the Data page.{late}"
        )
        if is_saved:
            record = {"month": statement.month, "cluster": cluster, "item": item, "amount": amount}
            with kit.refusals(), st.spinner("Saving…"):
                batch = from_records("invoices", [record], name="typed in", settings=viewer.snapshot.settings)
                writer.load(viewer.home, [batch])
                st.rerun()
