"""One team: what it costs, what that bought, what did no work, and what to change."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.pages.outcomes import unit_costs
from app.dashboard.pages.overview import totals
from app.dashboard.pages.owners import cards, pool_cards, subject
from app.reports import statements
from models.core.settings import name_key
from models.statements import budgets, months
from models.statements.reading import latest_month

STATUS = {
    budgets.OVER: kit.Badge("Over", "red"),
    budgets.HEADING_OVER: kit.Badge("Heading over", "orange"),
    budgets.WITHIN: kit.Badge("Within", "blue"),
    budgets.INCOMPLETE: kit.Badge("Incomplete", "gray"),
}

viewer, filters, team = subject.page("team", "What does this team pay, and what does it get?")
snapshot = viewer.snapshot


def this_month() -> None:
    month = kit.cached(latest_month, snapshot) or ""
    with kit.card(months.in_words(month), "The whole month in every cluster, whatever is chosen above."):
        result = kit.cached(statements.budgets, snapshot, month)
        if rows := [row for row in result.rows if name_key(row["team"]) == name_key(team)]:
            cells = {
                "budget": "Not set" if rows[0]["budget"] is None else rows[0]["budget"],
                "status": STATUS.get(rows[0]["status"] or ""),
            }
            money = [Column(name, name.capitalize(), "money") for name in ("spent", "forecast", "budget")]
            with kit.formats.in_currency(kit.cached(budgets.currency_of, snapshot, month)):
                kit.short_table([{**rows[0], **cells}], [*money, "status"])
        else:
            kit.nothing(result.if_empty)
        with st.container(horizontal=True):
            kit.link("chargeback", "Its statement", team=team, month=month)
            kit.link("bill_explained", "Why it changed", team=team, month=month)
            kit.link("budgets", "Its budget", team=team, month=month)


totals.show(viewer, filters, *totals.SUMMARY)
with kit.side_by_side():
    unit_costs.show(viewer, filters)
    this_month()
pool_cards.show(viewer, filters)
cards.open_alerts(viewer, filters)
st.fragment(cards.what_to_change, parallel=True)(viewer, filters)
cards.paid_for(viewer, filters, "service", "What it was for")
