"""Each team's month so far, and where it is heading, against its budget."""

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, Figure, charts, colors
from app.dashboard.kit.filter_bar import stop_if_unknown
from app.dashboard.pages.chargeback import statement_bar
from app.reports import statements
from models.statements import budgets, months
from models.statements.reading import latest_month

FORECAST = Column("forecast", "Forecast", "money")
COLUMNS = (
    "team",
    "status",
    Column("budget", "Budget", "money"),
    Column("spent", "Spent", "money"),
    Column("invoice_ratio", "Invoiced lately", "percent", "Recent invoices as a share of the ledger.", optional=True),
    FORECAST,
    Column("headroom", "Headroom", "money", "The budget less the forecast."),
)


def against_budgets(rows: list[budgets.Budget]) -> go.Figure:
    figure, places = go.Figure(layout={"barmode": "overlay", "bargap": 0.35}), list(range(len(rows)))
    hover = {"hovertemplate": "%{x:,.2f}"}
    charts.add_row_bars(figure, [row["forecast"] for row in rows], "Forecast", colors.SKY, **hover)
    charts.add_row_bars(figure, [row["spent"] for row in rows], "Spent", colors.BLUE, **hover)
    charts.add_points(figure, [row["budget"] for row in rows], places, "Budget", colors.RED, "tick", **hover)
    figure.update_xaxes(**charts.value_axis("money"))
    return charts.label_rows(figure, [row["team"] for row in rows], row_height=28, margin=70)


def month_so_far(days: list[budgets.RunningTotal], row: budgets.Budget, month: str) -> go.Figure:
    figure = charts.daily_lines(days).update_traces(name="Spent")
    ends = [months.first_day(month), months.last_day(month)]
    if days and row["billed_until"] and row["forecast"] is not None:
        last = days[-1]
        charts.add_line(figure, [last["day"], ends[1]], [last["cost"], row["forecast"]], "Forecast", colors.BLUE, "dot")
    if row["budget"] is not None:
        charts.add_line(figure, ends, [row["budget"]] * 2, "Budget", colors.RED)
    return figure.update_layout(showlegend=True).update_xaxes(dtick=None)


viewer, _ = kit.page("Will each team end the month inside its budget?", hide=kit.ALL_FILTERS)
snapshot = viewer.snapshot
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    statement = statement_bar.choose_statement(viewer, kit.cached(latest_month, snapshot))
month = statement.month
result = kit.cached(statements.budgets, snapshot, month)
if not (rows := list(result.rows)):
    st.info("This month has no bill yet.")
    st.stop()
stop_if_unknown(snapshot, "team", also=[row["team"] for row in rows])

totals = budgets.budget_totals(rows)
until = totals["billed_until"] and kit.formats.local(totals["billed_until"])
unknown = "Incomplete" if any(row["forecast"] for row in rows) else "Too early"
has_forecast = any(row["forecast"] != row["spent"] for row in rows)
at_risk = f"{totals['at_risk']} of {totals['budgeted']}" if totals["budgeted"] else None
kit.headline(
    Figure(
        "Spent",
        kit.money(totals["spent"], 2),
        f"Billed up to {kit.formats.day(until)}, {until:%H:%M}." if until else "The whole month.",
    ),
    *[Figure("Forecast", totals["forecast"], "The month's total at the last 7 days' pace.", missing=unknown)]
    * has_forecast,
    Figure(
        "Budget",
        totals["budget"],
        f"Teams that have one: {totals['budgeted']} of {len(rows)}.",
        missing="Not set",
    ),
    Figure("Over or heading over", at_risk, "Of the teams with a budget.", missing="No budgets"),
)
st.caption(kit.prose(*result.notes))
if not totals["budgeted"]:
    st.info("No team here has a monthly budget.")
    kit.link("team_settings", "Set budgets")

rows.sort(key=lambda row: (row["headroom"] is None, row["headroom"] or 0))
with kit.side_by_side():
    with kit.card("Against the budget", "The least headroom first."):
        charts.draw(against_budgets(rows[:15]))
    with kit.card("Through the month", "One team's cost in today's ledger, added up day by day, before invoices."):
        teams, key = [row["team"] for row in rows], snapshot.settings.team_key
        team = kit.url.choose("Team", "team", teams, key_of=key, label_visibility="collapsed")
        days = [row for row in kit.cached(budgets.running_totals, snapshot, month) if row["team"] == team]
        if statement.terms.currency == snapshot.settings.currency:
            charts.draw(month_so_far(days, next(row for row in rows if row["team"] == team), month), height=330)
        else:
            kit.nothing("Today's ledger is in another currency than this statement.")
with kit.card("By team"):
    kit.table(
        [{**row, "status": row["status"] and row["status"].capitalize()} for row in rows],
        [column for column in COLUMNS if has_forecast or column != FORECAST],
        download=f"budgets-{month}",
        max_rows=15,
    )
