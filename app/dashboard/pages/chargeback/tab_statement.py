"""What each team owes for a month, and why."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, Figure, charts
from app.dashboard.kit.filter_bar import stop_if_unknown
from app.dashboard.pages.chargeback import (
    statement_bar,
    statement_groups,
    statement_lines,
    statement_since_close,
    statement_table,
)
from models.core.names import some_of
from models.core.states import FAMILIES
from models.statements.bridge import invoiced_total
from models.statements.headings import HEADINGS

NEEDS = {
    "warm_hold": ("requests", "metrics"),
    "wrong_prewarms": ("prewarm holds",),
    "starts": ("load holds", "preemption holds"),
}

viewer, _ = kit.page("What does each team owe, and why?", hide=kit.ALL_FILTERS)
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    statement = statement_bar.choose_statement(viewer)
    statement_bar.downloads(viewer, statement)
if not statement.lines:
    st.info("Nothing is charged for this month.")
    st.stop()
stop_if_unknown(viewer.snapshot, "team", also=[row["team"] for row in statement.by_team()])

cells, invoiced = statement.by_heading(), invoiced_total(statement.bridge)
uninvoiced = [row["cluster"] for row in statement.bridge if row["invoiced"] is None]
figures = [
    Figure("Total charged", kit.money(statement.total, 2), "The sum of the teams' bills, to the cent."),
    Figure("Adjustment", kit.money(cells["adjustment"], 2), "What ties the ledger to the invoices."),
    Figure("Corrections", kit.money(cells["correction"], 2), "Late changes to closed months, net."),
]
if viewer.is_admin:
    meaning = (
        f"The ledger stands for {some_of(uninvoiced)}." if uninvoiced else "Equal to the total, apart from corrections."
    )
    shown = None if invoiced is None else kit.money(invoiced, 2)
    figures.insert(1, Figure("Invoiced", shown, meaning, missing="No invoice yet"))
kit.headline(*figures)

with kit.card("By team", "Rows and columns add up. Click a figure to see its lines below, or a team to open its page."):
    unmeasured = [
        heading
        for heading, kinds in NEEDS.items()
        if not any(row.get(heading) for row in statement.by_team())
        and not any(kit.is_measured(viewer.snapshot, kind) for kind in kinds)
    ]
    statement_table.show(statement, unmeasured)
    for heading in unmeasured:
        label, kinds = HEADINGS[heading].label, " or ".join(NEEDS[heading])
        kit.nothing(f"{label}: not measured until {kinds} are loaded. It is in the other columns.")
statement_groups.departments(viewer, statement)
statement_groups.labels(statement)
statement_lines.show(viewer, statement)
statement_since_close.show(viewer, statement, only_if_changed=True)

with kit.side_by_side():
    with kit.card("What the bills are made of", "Before tariffs, adjustments and corrections."):
        parts = [
            {"team": row["team"], "family": family, "cost": row.get(family)}
            for row in statement.by_team()
            for family in FAMILIES
            if row.get(family)
        ]
        charts.draw(charts.ranked_bars(parts, "team", by="family", top=12))
        kit.link("bill_explained", "See why it changed from last month")
    with kit.card("Who pays for what", "The policy that made this statement."):
        policy = [{"cost": cost, "words": words} for cost, words in statement.terms.policy.items()]
        kit.short_table(policy, [Column("cost", "Cost"), Column("words", "Policy")])
