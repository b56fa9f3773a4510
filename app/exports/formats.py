"""A statement as a file. The command and the page both come here, so they give the same bytes."""

import re

from app.exports.plain import as_csv, as_json
from models.core.home import Progress
from models.statements import focus, journal
from models.statements.statement import Statement

_MEDIA_TYPES = {
    "csv": "text/csv",
    "json": "application/json",
    "html": "text/html",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def export(statement: Statement, form: str, *, detail: bool = False, progress: Progress = lambda *_: None) -> bytes:
    match form:
        case "xlsx":
            from app.exports.workbook import as_workbook

            return as_workbook(statement, progress)
        case "html":
            from app.exports.html import as_html

            return as_html(statement).encode()
        case "focus":
            return as_csv(focus.focus_rows(statement), focus.columns_of(statement)).encode()
        case "journal":
            return as_csv(journal.journal_of(statement), journal.COLUMNS).encode()
    rows = statement.detail() if detail else statement.summary()
    columns = statement.detail_columns if detail else statement.summary_columns
    return (as_json(rows) if form == "json" else as_csv(rows, columns)).encode()


def file_type(statement: Statement, form: str, *, detail: bool = False) -> tuple[str, str]:
    """The file's name and media type."""
    suffix = form if form in _MEDIA_TYPES else "csv"
    words = (
        "chargeback" if form == suffix else form,
        statement.month,
        re.sub(r"\W+", "-", statement.only_team or statement.only_department or "").strip("-"),
        "by-department" * statement.is_by_department,
        re.sub(r"\W+", "-", f"by-{statement.label}") if statement.label else "",
        "detail" * detail,
        "" if statement.status == "closed" else statement.status,
    )
    return f"{'-'.join(filter(None, words))}.{suffix}", media_type(form)


def media_type(form: str) -> str:
    return _MEDIA_TYPES.get(form, "text/csv")
