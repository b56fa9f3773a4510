"""The statement by department, and by one of the pod labels that it keeps."""

from collections.abc import Iterable

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.pages.chargeback import statement_bar
from app.dashboard.pages.chargeback.statement_table import LABELS
from app.dashboard.viewer import Viewer
from models.statements.departments import by_department, visible_departments
from models.statements.statement import NO_DEPARTMENT, NO_LABEL, Statement


def departments(viewer: Viewer, statement: Statement) -> None:
    parts = {part.only_department or "": part for part in visible_departments(viewer.snapshot, statement)}
    if not parts.keys() - {NO_DEPARTMENT}:
        return
    with kit.card("By department", "The sums of each department's teams."):
        _table(statement, "Department", parts.items())
        with st.container(horizontal=True, vertical_alignment="bottom"):
            part = parts[kit.url.choose("Department", "department", list(parts), width=260)]
            statement_bar.download(part, "html", "Its printable statement")
            statement_bar.download(part, "xlsx", "Its workbook")
            statement_bar.download(part, "csv", "Its teams (CSV)")
            if viewer.is_admin:
                statement_bar.download(by_department(viewer.snapshot, statement), "csv", "All departments (CSV)")


def labels(statement: Statement) -> None:
    if not statement.terms.labels:
        return
    with kit.card("By label", "Idle, overhead, hosted APIs, adjustments and corrections have no pod, and so no label."):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            labelled = statement.with_label(st.selectbox("Label", statement.terms.labels, width=260))
            statement_bar.download(labelled, "csv", "By this label (CSV)")
            statement_bar.download(labelled, "xlsx", "By this label (workbook)")
        _table(statement, "Value", ((value or NO_LABEL, part) for value, part in labelled.by_label().items()))


def _table(statement: Statement, label: str, parts: Iterable[tuple[str, Statement]]) -> None:
    rows = [{"name": name, "total": part.total} | part.by_heading() for name, part in parts]
    headings = [Column(one, LABELS[one], "money", optional=True) for one in statement.terms.headings]
    kit.table(rows, [Column("name", label), "total", *headings])
