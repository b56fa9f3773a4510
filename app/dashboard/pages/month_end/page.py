"""Check a month's data, tie it to the invoices, and close it."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Badge, Column, Figure
from app.dashboard.pages.chargeback import statement_bar, statement_since_close
from app.dashboard.pages.month_end import invoice_items, statement_delivery, statement_invoices
from app.reports import statements
from models.core.errors import Refused
from models.operations import closing
from models.statements import months, readiness
from models.statements.journal import missing_accounts

RESULTS = {
    readiness.READY: Badge("Ready", "blue"),
    readiness.REVIEW: Badge("Review", "orange"),
    readiness.BLOCKS: Badge("Blocks", "red"),
}
RECORD = (
    Column("id", "Statement", "count"),
    "status",
    "total",
    Column("closed_at", "Closed", "time"),
    Column("closed_by", "By"),
    Column("is_forced", "Forced", "flag"),
    Column("reopened_at", "Reopened", "time"),
    "reopened_by",
    Column("reopened_because", "Because"),
    Column("digest", "SHA-256"),
)

viewer, _ = kit.page("Is the month complete, reconciled and closed?", hide=kit.ALL_FILTERS)
if not viewer.is_admin:
    st.stop()
snapshot = viewer.snapshot
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    statement = statement_bar.choose_statement(viewer)
    statement_bar.downloads(viewer, statement)
month, name = statement.month, months.in_words(statement.month)
ready = statements.ready(snapshot, month)  # not cached: the pushes change while a snapshot does not
amounts, is_blocked = {row["check"]: row["amount"] or 0 for row in ready.rows}, ready.failed

kit.headline(
    Figure("Total charged", kit.money(statement.total, 2), "The sum of the teams' bills, to the cent."),
    Figure(
        "Hours billed",
        kit.cached(readiness.billed_share, snapshot, month),
        "Of every cluster's hours in the month.",
        "percent",
    ),
    Figure("Unmeasured spend", amounts["Measured"], "GPU pods with no telemetry; still charged."),
    Figure("Spend with no owner", amounts["Owners"], "Pods with no team label; the fallback pays."),
)

if statement.closure:
    about = f"{statement.status_text} Late data becomes a correction."
    with kit.card(f"{name} is closed", about), st.popover("Reopen…"):
        st.caption("It is recomputed under today's settings. The old statement stays on record.")
        reason = st.text_input("Why is it reopened?", key=f"reason {statement.reference}").strip()
        if st.button(f"Reopen {name}", type="primary"):
            with kit.saving("Reopening…"):
                if not reason:
                    raise Refused("Say why it is reopened. The reason stays on record with the old statement.")
                closing.reopen(viewer.home, month, reason)
    statement_delivery.show(viewer, statement)
    statement_since_close.show(viewer, statement)
else:
    with kit.card(
        "Ready to close?", "Only an unfinished month, unbilled hours or unpublished pushes stand in the way."
    ):
        columns = ("check", "result", Column("amount", "At stake", "money"))
        rows = [row | {"result": RESULTS[row["result"]]} for row in ready.rows]
        kit.short_table(rows, [*columns, Column("detail", "Detail", "message")])
        blanks = missing_accounts(statement)
        kit.notes(blanks)
        # The click starts a new run, by when the figures on the screen may be out of date.
        approved_digest = st.session_state.get(f"seen {month}")
        st.session_state[f"seen {month}"] = statement.digest()
        with st.container(horizontal=True, vertical_alignment="center"):
            force = is_blocked and st.checkbox("Close it anyway", key=f"force {month}")
            wants_closing = st.button(
                f"Close {name}", type="primary", icon=":material/lock:", disabled=is_blocked and not force
            )
            kit.link("data", "See the findings")
            if amounts["Owners"]:
                kit.link("owners", "Name the owners")
            if amounts["Cost centres"] or blanks:
                kit.link("team_settings", "Give cost centres and accounts")
        if wants_closing:
            with kit.saving("Closing…"):
                closing.close(viewer.home, month, force=force, approved_digest=approved_digest)

statement_invoices.show(viewer, statement)
invoice_items.show(viewer, statement)

if record := kit.cached(statements.statements, snapshot, month).rows:
    with kit.card("On record", "Every statement of this month, with who closed it and its hash."):
        kit.table(record, RECORD)
        for row in record:
            if row["reopened_at"]:
                old = kit.cached(statements.chargeback, snapshot, month, number=row["id"]).statement
                statement_bar.download(old, "xlsx", f"Superseded statement {row['id']}", quiet=True)
