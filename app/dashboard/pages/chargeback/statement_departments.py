"""The statement by department, with each department's own to download."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.pages.chargeback import statement_bar
from app.dashboard.pages.chargeback.statement_table import LABELS
from app.dashboard.viewer import Viewer
from models.statements.departments import by_department, visible_departments
from models.statements.statement import NO_DEPARTMENT, Statement


def show(viewer: Viewer, statement: Statement) -> None:
    parts = {part.only_department or "": part for part in visible_departments(viewer.snapshot, statement)}
    if not parts.keys() - {NO_DEPARTMENT}:
        return
    with kit.card("By department", "The sums of each department's teams."):
        rows = [{"department": name, "total": part.total} | part.by_heading() for name, part in parts.items()]
        used = [heading for heading in statement.terms.headings if any(row[heading] for row in rows)]
        money = [Column(heading, LABELS[heading], "money") for heading in ("total", *used)]
        kit.table(rows, [Column("department", "Department"), *money])
        with st.container(horizontal=True, vertical_alignment="bottom"):
            part = parts[kit.url.choose("Department", "department", list(parts), width=260)]
            statement_bar.download(part, "html", "Its printable statement")
            statement_bar.download(part, "xlsx", "Its workbook")
            statement_bar.download(part, "csv", "Its teams (CSV)")
            if viewer.is_admin:
                statement_bar.download(by_department(viewer.snapshot, statement), "csv", "All departments (CSV)")
