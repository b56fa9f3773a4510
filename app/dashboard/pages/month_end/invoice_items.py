"""A month's invoice items, and a form to add, replace or delete one."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import fields
from app.dashboard.kit.entries import typed_batch
from app.dashboard.viewer import Viewer
from models.core.settings import name_key
from models.operations import writer
from models.operations.invoice_items import delete_item
from models.statements.invoices import Item, invoice_items
from models.statements.statement import Statement

_COLUMNS = ("cluster", "item", "amount", "load_id")


def show(viewer: Viewer, statement: Statement) -> None:
    late = " This month is closed, so a change becomes a correction." * bool(statement.closure)
    about = f"A cluster's items must add up to its whole cost, and credits are negative.{late}"
    items = kit.cached(invoice_items, viewer.snapshot, statement.month)
    with kit.card("Invoice items", about):
        kit.show_flashes("invoices")
        if items:
            kit.short_table([{**one, "amount": _money(viewer, one)} for one in items], _COLUMNS)
        with kit.refusals():
            _form(viewer, statement, items)


def _form(viewer: Viewer, statement: Statement, items: list[Item]) -> None:
    settings, month = viewer.snapshot.settings, statement.month
    # The cluster stays chosen all through a month. The other fields reset after each item.
    form = fields.Form(f"invoice {month}")
    key = form.key()
    clusters = sorted({name_key(row["cluster"]): row["cluster"] for row in (*items, *statement.bridge)}.values())
    with st.grid(4, min_column_width=170):
        only = clusters[0] if len(clusters) == 1 else None
        cluster = fields.name("Cluster", clusters, f"invoice {month} cluster", only, placeholder="Choose one")
        item = st.text_input("Item", key=f"{key} item", placeholder="cloud bill, credits, power…").strip()
        amount = fields.number("Amount", f"{key} amount")
        currency = fields.currency("Currency", settings.currency, f"{key} currency")
    amount = amount._replace(currency=currency)
    stored = next((one for one in items if _same(one["cluster"], cluster) and _same(one["item"], item)), None)
    stored = stored if item or amount.text else None
    if stored:
        st.warning(kit.escape(f"{_named(stored)} is already {_money(viewer, stored)}. Saving replaces that."))
    with st.container(horizontal=True):
        # Each has its own key, so that a click on Save that was made before the warning showed replaces nothing.
        wants_saving = st.button("Replace item" if stored else "Save item", key=f"{key} save {stored}")
        to_delete = _chosen_to_delete(items, key)
    if to_delete:
        with st.spinner("Deleting…"):
            delete_item(viewer.home, month, to_delete["cluster"], to_delete["item"])
        _done(f"Deleted {_named(to_delete)}.")
    if wants_saving:
        exact = amount.exact()
        fields.require({"Cluster": cluster, "Amount": exact})
        record = {"month": month, "cluster": cluster, "item": item, "amount": exact, "currency": currency}
        with st.spinner("Saving…"):
            writer.load(viewer.home, [typed_batch("invoices", [record], settings)])
        form.reset()
        _done(f"Saved {', '.join(filter(None, [cluster, item]))}: {exact:,.2f} {currency}.")


def _chosen_to_delete(items: list[Item], key: str) -> Item | None:
    if not items:
        return None
    with st.popover("Delete an item", key=f"{key} delete {len(items)}"):
        pressed = [one for one in items if st.button(kit.escape(f"Delete {_named(one)}"), key=f"{key} delete {one}")]
    return next(iter(pressed), None)


def _same(stored: str | None, typed: str | None) -> bool:
    return name_key(stored or "") == name_key(typed or "")


def _named(item: Item) -> str:
    return ", ".join(filter(None, [item["cluster"], item["item"]]))


def _money(viewer: Viewer, item: Item) -> str:
    """With its code, since a closed statement on the same page may be in another currency."""
    return f"{item['amount']:,.2f} {viewer.snapshot.settings.currency}"


def _done(message: str) -> None:
    kit.flash(f"{message} The Data page can undo it.", "invoices")
    st.rerun()
