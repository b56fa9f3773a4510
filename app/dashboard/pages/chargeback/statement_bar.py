"""The row above each billing page: which month, whether it is closed, and its downloads."""

from typing import Any

import streamlit as st

from app.dashboard import kit
from app.dashboard.viewer import Viewer
from app.exports import audit_pack
from app.exports.formats import export, file_type
from app.reports.statements import chargeback
from models.operations.audit_pack import pack_of
from models.statements import months
from models.statements.reading import known_months, month_to_bill
from models.statements.statement import Statement


def choose_statement(viewer: Viewer, default: str | None = None) -> Statement:
    """From here on, the page shows money in that statement's currency."""
    snapshot = viewer.snapshot
    if not (known := kit.cached(known_months, snapshot)):
        kit.nothing("No month has a bill yet.")
        st.stop()
    look: dict[str, Any] = {"label_visibility": "collapsed", "icon": ":material/calendar_month:", "width": 150}
    month = kit.url.choose("Month", "month", list(known), default or kit.cached(month_to_bill, snapshot), **look)
    statement = kit.cached(chargeback, snapshot, month).statement
    kit.formats.use_settings(snapshot.settings.model_copy(update={"currency": statement.terms.currency}))
    st.badge(
        f"{months.in_words(month)}: {'closed' if statement.closure else 'provisional'}",
        icon=":material/lock:" if statement.closure else ":material/lock_open:",
        color="green" if statement.closure else "orange",
        help=kit.escape(statement.status_text),
    )
    return statement


def download(statement: Statement, form: str, label: str, *, detail: bool = False, quiet: bool = False) -> None:
    name, media_type = file_type(statement, form, detail=detail)
    look = {"key": f"{label} {statement.reference} {name}", "type": "tertiary" if quiet else "secondary"}
    kit.download(label, lambda: export(statement, form, detail=detail), name, media_type, **look)


def downloads(viewer: Viewer, statement: Statement) -> None:
    st.space("stretch")
    download(statement, "csv", "Download CSV")
    download(statement, "xlsx", "Excel")
    with st.popover("More exports"):
        download(statement, "csv", "Every line (CSV)", detail=True, quiet=True)
        download(statement, "html", "Printable statements (HTML)", quiet=True)
        if viewer.is_admin:  # a balanced journal and a whole split need every team
            download(statement, "journal", "Journal (CSV)", quiet=True)
            download(statement, "focus", "FOCUS (CSV)", quiet=True)
        if viewer.is_admin and statement.closure:
            kit.download(
                "Auditor's pack (ZIP)",
                lambda: audit_pack.as_zip(pack_of(viewer.home, statement.month)),
                audit_pack.file_name(statement),
                "application/zip",
                type="tertiary",
            )
