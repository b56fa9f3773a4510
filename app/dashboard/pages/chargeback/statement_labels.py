"""The statement by one of the pod labels that it keeps."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.pages.chargeback import statement_bar
from app.dashboard.pages.chargeback.statement_table import LABELS
from models.statements.statement import NO_LABEL, Statement


def show(statement: Statement) -> None:
    if not statement.terms.labels:
        return
    with kit.card("By label", "Idle, overhead, hosted APIs, adjustments and corrections have no pod, and so no label."):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            labelled = statement.with_label(st.selectbox("Label", statement.terms.labels, width=260))
            statement_bar.download(labelled, "csv", "By this label (CSV)")
            statement_bar.download(labelled, "xlsx", "By this label (workbook)")
        parts = labelled.by_label()
        rows = [{"value": value or NO_LABEL, "total": part.total} | part.by_heading() for value, part in parts.items()]
        used = [heading for heading in statement.terms.headings if any(row[heading] for row in rows)]
        money = [Column(heading, LABELS[heading], "money") for heading in ("total", *used)]
        kit.table(rows, [Column("value", "Value"), *money])
