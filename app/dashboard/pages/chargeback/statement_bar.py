"""The row above each billing page: which month, whether it is closed, and its downloads."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.viewer import Viewer
from app.exports.formats import export, file_type
from models.statements import months
from models.statements.reading import known_months, month_to_bill, statement_of
from models.statements.statement import Statement


def choose_month(viewer: Viewer, default: str | None = None) -> str:
    known = kit.cached(known_months, viewer.snapshot)
    if not known:
        kit.nothing("No month has a bill yet.")
        st.stop()
    default = default or kit.cached(month_to_bill, viewer.snapshot)
    return kit.url.choose(
        "Month",
        "month",
        list(known),
        default,
        label_visibility="collapsed",
        icon=":material/calendar_month:",
        width=150,
    )


def choose_statement(viewer: Viewer, default: str | None = None) -> Statement:
    """From here on, the page shows money in that statement's currency."""
    snapshot = viewer.snapshot
    statement = kit.cached(statement_of, snapshot, choose_month(viewer, default))
    kit.formats.use_settings(snapshot.settings.model_copy(update={"currency": statement.terms.currency}))
    standing(statement.month, statement.closure is not None, statement.status_text)
    return statement


def standing(month: str, is_closed: bool, explanation: str | None = None) -> None:
    st.badge(
        f"{months.in_words(month)}: {'closed' if is_closed else 'provisional'}",
        icon=":material/lock:" if is_closed else ":material/lock_open:",
        color="green" if is_closed else "orange",
        help=explanation and kit.escape(explanation),
    )


def download(statement: Statement, form: str, label: str, *, detail: bool = False, quiet: bool = False) -> None:
    name, media_type = file_type(statement, form, detail=detail)
    st.download_button(
        kit.escape(label),
        lambda: export(statement, form, detail=detail),
        name,
        media_type,
        key=f"{label} {statement.reference} {name}",
        on_click="ignore",
        icon=":material/download:",
        type="tertiary" if quiet else "secondary",
    )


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
